#pragma once

#include "core/storage/model_cache.h"
#include "core/workflows/import.h"
#include "core/workflows/library_list.h"

namespace ef {

/// What the window needs to know of the open library.
struct DocumentState {
    QString path;
    LibraryPtr library = std::make_shared<Library>();
    QString undoText; ///< Empty if there is nothing to undo.
    QString redoText;
    int generation = 0;     ///< Changes whenever another library replaces the open one.
    bool isMissing = false; ///< Its file has been deleted or moved, so it exists in memory alone.

    [[nodiscard]] bool isSample() const;
    /// Kept in the program's data directory until the user saves it.
    [[nodiscard]] bool isUntitled() const;
    [[nodiscard]] QString getTitle() const;
};

/// The open library file and its undo history. Every change is in the file before its function returns; one that
/// throws or is cancelled leaves the document as it was. It is used from one thread.
class Document {
public:
    Document() = default;
    ~Document() { discardIfEmpty(); }
    Q_DISABLE_COPY_MOVE(Document)

    [[nodiscard]] DocumentState getState() const;

    /// Throws Error unless the open library still has that generation.
    void requireGeneration(int generation) const;

    void open(const QString& path, const TaskContext& task);
    /// The same directory leads to the same untitled library, so that only its new photos are read.
    ImportResult openDirectory(const QString& directory, const TaskContext& task,
                               std::optional<PhotoLayout> layout = {});
    /// The untitled library of that album, which is empty until it is scanned.
    void openAlbum(const QString& directory, const TaskContext& task);
    void startEmpty();
    void saveAs(const QString& path, const TaskContext& task);
    /// Of any library, the open one included. The sample takes the place of a deleted one.
    void renameFile(const QString& path, const QString& title);
    void deleteFile(const QString& path);
    /// Picks up what another program has changed. Throws Error when it first finds the file missing.
    void refresh(const TaskContext& task);

    /// With `extendsLastStep`, it is undone together with the last step if that has the same text.
    void edit(const QString& text, const EditPlan& plan, const TaskContext& task = {}, bool extendsLastStep = false);
    ImportResult add(const QString& text, const DirectoryScan& scan, const TaskContext& task);
    void undo();
    void redo();

private:
    struct Step {
        QString text;
        Edit edit;
    };

    void resetDocument(const QString& path, LibraryPtr library);
    void discardIfEmpty() const;
    /// Takes over what the file holds now. Returns false if that is another library.
    bool adoptFileContents(LibraryPtr library);
    Edit commit(const EditPlan& plan, const TaskContext& task);
    void replay(std::vector<Step>& from, std::vector<Step>& to);

    QString m_path;
    int m_generation = 0;
    bool m_isMissing = false;
    LibraryPtr m_library = std::make_shared<Library>();
    std::vector<Step> m_undo;
    std::vector<Step> m_redo;
};

/// Stored models only save time, so a read-only library or a full disk is no reason to trouble the user.
void storeIfPossible(const ModelCache& models);

} // namespace ef
