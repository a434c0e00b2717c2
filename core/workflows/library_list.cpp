#include "core/workflows/library_list.h"

#include "core/base/text.h"
#include "core/storage/library_file.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>
#include <QStandardPaths>

namespace ef {
namespace {

Expected<LibraryPtr> tryReadLibrary(const QString& path, const TaskContext& task)
{
    try {
        return readLibrary(path, task.copyWithoutProgress(), ImageLoadPolicy::Lazy);
    } catch (const Error& error) {
        return std::unexpected(error);
    }
}

} // namespace

QString getUntitledDirectory()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/libraries";
}

QString getLibraryTitle(const QString& path)
{
    static const QRegularExpression directoryHashSuffix(R"( \[[0-9a-f]{8}\]$)");
    return QFileInfo(path).completeBaseName().remove(directoryHashSuffix);
}

QStringList listLibraryPaths(const QStringList& recentPaths)
{
    QStringList paths = recentPaths;
    for (const QFileInfo& file : QDir(getUntitledDirectory()).entryInfoList({"*.eigenfaces"}, QDir::Files, QDir::Time))
        paths << file.filePath();
    paths.removeDuplicates();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

std::vector<LibrarySummary> summariseLibraries(const QStringList& paths, const TaskContext& task)
{
    std::vector<LibrarySummary> summaries;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        LibrarySummary& summary = summaries.emplace_back(path, file.lastModified(), file.size());
        if (const Expected<LibraryPtr> library = tryReadLibrary(path, task)) {
            summary.personCount = (*library)->getGallery().personCount;
            summary.faceCount = (*library)->getTotalFaceCount();
        } else {
            summary.error = getErrorMessage(library.error());
        }
    }
    return summaries;
}

QStringList findLibrariesHolding(const QStringList& paths, const std::vector<FaceRecord>& records,
                                 const TaskContext& task)
{
    QStringList holders = paths;
    holders.removeIf([&](const QString& path) {
        const Expected<LibraryPtr> library = tryReadLibrary(path, task);
        return !library || std::ranges::none_of(records, [&](const FaceRecord& record) {
            return (*library)->findPersonIndex(record.person) >= 0 || (*library)->findRecord(*record.face) != nullptr;
        });
    });
    return holders;
}

QString getRenamedPath(const QString& path, const QString& title)
{
    const QFileInfo file(path);
    return file.dir().filePath(sanitiseFileName(title) + file.fileName().sliced(getLibraryTitle(path).size()));
}

QString renameLibraryFile(const QString& path, const QString& title)
{
    // Reading rolls back a crashed edit, whose journal would not follow the file.
    std::ignore = readRevision(path);
    QString newPath = getRenamedPath(path, title);
    if (QFile renamed(path); newPath != path && !renamed.rename(newPath))
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot rename %1: %2.").arg(path, renamed.errorString().toLower()));
    return newPath;
}

void deleteLibraryFile(const QString& path)
{
    checkLibraryOutputPath(path);
    if (QFile file(path); !file.remove())
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot delete %1: %2.").arg(path, file.errorString().toLower()));
    QFile::remove(path + "-journal");
}

} // namespace ef
