#pragma once

#include "core/base/task_context.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace ef {

constexpr int maxPhotoCount = 300'000;

struct LabelledFile {
    QString path;
    QString person;
};

struct SkippedFile {
    QString path;
    QString reason;
    bool isDuplicate = false; ///< The same face was imported from another file.
};

/// What says who is in a directory's photos.
enum class PhotoLayout {
    Folders,   ///< A directory for each person.
    FileNames, ///< Names in the file names.
    OnePerson,
    EachFile, ///< Each file is a person of its own.
    Album,    ///< Nothing does.
};

/// As on the command line.
QString getLayoutName(PhotoLayout layout);
std::optional<PhotoLayout> findLayout(const QString& name);

struct DirectoryScan {
    std::vector<LabelledFile> files; ///< In natural order.
    std::vector<SkippedFile> skipped;
    PhotoLayout layout = PhotoLayout::Folders;

    [[nodiscard]] QStringList getPersonNames() const;
};

/// Every file under `directory` that may be a photo, unlabelled. Throws Error if `directory` is not one.
DirectoryScan listPhotos(const QString& directory, const TaskContext& task = {});

/// Labels what listPhotos found in `directory`. Without `layout`, it is inferred from the paths (see
/// docs/importing.md).
DirectoryScan labelPhotos(DirectoryScan scan, const QString& directory, std::optional<PhotoLayout> layout);

/// listPhotos, then labelPhotos. Throws Error if there are no photos.
DirectoryScan scanDirectory(const QString& directory, const TaskContext& task = {},
                            std::optional<PhotoLayout> layout = {});

/// Hidden files, and what operating systems and network shares keep beside a user's own.
bool isIgnoredFile(const QString& name);

/// Whether a camera, a download or a date gave a file or directory this name.
bool isGeneratedName(const QString& name);

/// The train and test subdirectories of `directory`, or of its only subdirectory; empty unless both exist.
QStringList findTrainTestDirectories(const QString& directory);

} // namespace ef
