#include "core/workflows/album/photo_export.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/workflows/album/xmp_sidecar.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QTemporaryFile>

namespace ef {
namespace {

/// The file appears whole or not at all, and never replaces another.
void writeNewFile(const QString& path, const QByteArray& bytes, QFile::Permissions permissions)
{
    QTemporaryFile file(QFileInfo(path).dir().filePath(".eigenfaces-export-XXXXXX"));
    const bool isWritten = file.open() && file.write(bytes) == bytes.size() && file.flush();
    // File systems without permissions refuse this, and that must not stop the export.
    if (isWritten)
        file.setPermissions(permissions | QFile::WriteOwner);
    if (!isWritten || !file.rename(path))
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot write %1: %2.").arg(path, file.errorString().toLower()));
    file.setAutoRemove(false);
}

/// Whoever may read the photo may read what is made of it.
QFile::Permissions getOutputPermissions(const AlbumPhoto& photo)
{
    return QFile::permissions(photo.path) & (QFile::ReadOwner | QFile::ReadGroup | QFile::ReadOther);
}

/// Calls `write` with each photo whose file is unchanged, and its content. `write` fails with the reason to skip it.
PhotoExportReport exportEach(const std::vector<AlbumPhoto>& photos,
                             const std::function<Expected<void>(const AlbumPhoto&, const QByteArray&)>& write,
                             const TaskContext& task)
{
    PhotoExportReport report;
    for (const auto& [index, photo] : std::views::enumerate(photos)) {
        task.reportProgress(QObject::tr("Exporting"), static_cast<int>(index), getElementCount(photos));
        const Expected<void> result = tryReadFile(photo.path).and_then([&](const QByteArray& bytes) {
            return computeContentHash(bytes) == photo.hash
                       ? write(photo, bytes)
                       : makeFailure(ErrorCode::LibraryChanged, QObject::tr("the file has changed; scan it again"));
        });
        if (result)
            ++report.writtenCount;
        else
            report.skipped.push_back({photo.path, getErrorMessage(result.error())});
    }
    return report;
}

Expected<void> writeSidecar(const AlbumPhoto& photo, const QByteArray& content, const QString& photoPath)
{
    // A second sidecar would hide the first from programs that read only one.
    const QFileInfo file(photoPath);
    for (const QString& stem : {photoPath, file.dir().filePath(file.completeBaseName())}) {
        if (QFileInfo::exists(stem + ".xmp") || QFileInfo::exists(stem + ".XMP"))
            return makeFailure(ErrorCode::WouldOverwrite, QObject::tr("it has a sidecar already"));
    }
    return encodeXmpSidecar(photo.records, content).transform([&](const QByteArray& xmp) {
        writeNewFile(photoPath + ".xmp", xmp, getOutputPermissions(photo));
    });
}

} // namespace

QString PhotoExportReport::formatSummary() const
{
    const QString written = QObject::tr("Exported %1.").arg(formatCount(writtenCount, Noun::Photo));
    return skipped.empty()
               ? written
               : written + ' ' + QObject::tr("Skipped %1.").arg(formatCount(getElementCount(skipped), Noun::File));
}

PhotoExportReport exportPhotoCopies(const std::vector<AlbumPhoto>& photos, const QString& outputDirectory,
                                    bool withSidecars, const TaskContext& task)
{
    createDirectory(outputDirectory);
    const auto copy = [&](const AlbumPhoto& photo, const QByteArray& content) -> Expected<void> {
        const QFileInfo source(photo.path);
        const QString suffix = source.fileName().sliced(source.completeBaseName().size());
        QString path = QDir(outputDirectory).filePath(source.fileName());
        for (int number = 2; QFileInfo::exists(path); ++number) {
            if (QFileInfo(path).size() == content.size() && tryReadFile(path) == content)
                return makeFailure(ErrorCode::WouldOverwrite, QObject::tr("it is there already"));
            path = QDir(outputDirectory)
                       .filePath(QString("%1-%2%3").arg(source.completeBaseName(), QString::number(number), suffix));
        }
        writeNewFile(path, content, getOutputPermissions(photo));
        return withSidecars ? writeSidecar(photo, content, path) : Expected<void>();
    };
    return exportEach(photos, copy, task);
}

PhotoExportReport exportSidecars(const std::vector<AlbumPhoto>& photos, const TaskContext& task)
{
    std::vector<AlbumPhoto> named = photos;
    std::erase_if(named, [](const AlbumPhoto& photo) {
        return !std::ranges::contains(photo.records, FaceState::Confirmed, &FaceRecord::state);
    });
    return exportEach(
        named,
        [](const AlbumPhoto& photo, const QByteArray& content) { return writeSidecar(photo, content, photo.path); },
        task);
}

} // namespace ef
