#pragma once

#include "core/engine/document.h"

#include <QCoreApplication>

namespace ef {

class Engine;

struct OperationReport;
using DocumentOperation = std::function<OperationReport(Document&, const TaskContext&)>;

/// What an operation has to tell the user besides the new state.
struct OperationReport {
    std::optional<ImportResult> import{};
    QString person{};
    std::vector<Faces> choices{}; ///< The faces of each photo in which `person` must be pointed out.
    QString notice{};
    std::vector<SkippedFile> skipped{}; ///< The details of `notice`.
    /// The rest of a long operation. It queues behind the user's other edits, and models are fitted only after it.
    DocumentOperation continuation{};
};

/// Queues changes to the library that was open when the editor was made. If another library has replaced it by
/// the time that a change runs, the change fails. A dialog therefore takes its editor when it opens.
class Editor {
    Q_DECLARE_TR_FUNCTIONS(Editor)

public:
    Editor(Engine& engine, int generation) : m_engine(&engine), m_generation(generation) {}

    void saveAs(const QString& path) const;
    void addDirectory(const QString& directory, std::optional<PhotoLayout> layout = {}) const;
    /// For a few photos, Engine::faceChoiceNeeded asks about each that shows several people.
    void addPhotos(const QString& person, const std::vector<PhotoSource>& photos) const;
    void addFaces(const QString& person, const Faces& faces) const;
    void addRecords(const std::vector<FaceRecord>& records) const;
    /// These four are the edits of core/library/labelling.h.
    void nameFaces(const std::vector<FaceId>& ids, const QString& person) const;
    void rejectFaces(const std::vector<FaceId>& ids, const QString& person) const;
    void ignoreFaces(const std::vector<FaceId>& ids) const;
    void regroupFaces(const std::vector<FaceId>& ids, std::optional<int> clusterId) const;
    void removeFaces(const std::vector<FaceId>& ids) const;
    /// To a name that is taken, it merges the two.
    void renamePersons(const QStringList& oldNames, const QString& newName) const;
    /// Says afterwards which of `otherLibraries` still hold them.
    void removePersons(const QStringList& names, const QStringList& otherLibraries = {}) const;
    void changeSettings(const std::function<void(Settings&)>& change) const;
    void undo() const;
    void redo() const;

private:
    static OperationReport addFewPhotos(Document& document, const QString& person,
                                        const std::vector<PhotoSource>& photos, const TaskContext& task);
    void enqueueOperation(const DocumentOperation& operation) const;
    void edit(const QString& text, const EditPlan& plan) const;

    Engine* m_engine;
    int m_generation;
};

} // namespace ef
