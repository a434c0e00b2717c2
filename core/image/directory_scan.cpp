#include "core/image/directory_scan.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <QDir>
#include <QMimeDatabase>
#include <QSet>

#include <deque>
#include <filesystem>
#include <ranges>

namespace ef {
namespace {

/// Excludes only suffixes of known non-image types, because photos often have wrong or missing suffixes.
bool mayBePhoto(const QFileInfo& file, QHash<QString, bool>& isPhotoBySuffix)
{
    const QString suffix = file.suffix().toLower();
    if (!isPhotoBySuffix.contains(suffix)) {
        const QMimeType type = QMimeDatabase().mimeTypeForFile("x." + suffix, QMimeDatabase::MatchExtension);
        isPhotoBySuffix[suffix] = suffix != "eigenfaces" && (type.isDefault() || type.name().startsWith("image/"));
    }
    return isPhotoBySuffix[suffix];
}

/// Qt leaves out, or cannot open, names that are not UTF-8, as old archives unpack them.
void reportNonUtf8Names(const QFileInfo& directory, std::vector<SkippedFile>& skipped)
{
    std::error_code errorCode;
    for (std::filesystem::directory_iterator entry(directory.filesystemFilePath(), errorCode), end;
         !errorCode && entry != end; entry.increment(errorCode)) {
        const std::string bytes = entry->path().filename().native();
        const QString name = QString::fromStdString(bytes);
        if (name.toStdString() != bytes && !isIgnoredFile(name))
            skipped.push_back(
                {QDir(directory.filePath()).filePath(name), QObject::tr("its name is not UTF-8; rename it")});
    }
}

} // namespace

bool isIgnoredFile(const QString& name)
{
    static const QSet<QString> ignoredNames{"__macosx",
                                            "thumbs.db",
                                            "ehthumbs.db",
                                            "desktop.ini",
                                            "@eadir",
                                            "$recycle.bin",
                                            "#recycle",
                                            "#snapshot",
                                            "@recycle",
                                            "@recently-snapshot",
                                            "@__thumb",
                                            "~snapshot",
                                            "recycler",
                                            "recycled",
                                            "system volume information",
                                            "lost+found",
                                            "network trash folder",
                                            "temporary items"};
    return name.startsWith('.') || ignoredNames.contains(name.toLower());
}

QStringList DirectoryScan::getPersonNames() const
{
    QStringList names;
    for (const LabelledFile& file : files)
        names << file.person;
    names.removeDuplicates();
    return names;
}

DirectoryScan listPhotos(const QString& directory, const TaskContext& task)
{
    const QFileInfo root(directory);
    if (!root.exists())
        throw Error(ErrorCode::NotFound, QObject::tr("%1 does not exist.").arg(directory));
    if (!root.isDir())
        throw Error(ErrorCode::InvalidArgument, QObject::tr("%1 is not a folder.").arg(directory));
    DirectoryScan scan;
    QSet<QString> visited;
    QHash<QString, bool> isPhotoBySuffix;
    // Symlinks are queued last, so that a directory reachable both ways is listed under its real path.
    std::deque<QFileInfo> pending{root};
    while (!pending.empty()) {
        task.reportProgress(QObject::tr("Looking for photos"));
        const QFileInfo current = pending.front();
        pending.pop_front();
        const QString canonicalPath = current.canonicalFilePath();
        if (visited.contains(canonicalPath) || root.canonicalFilePath().startsWith(canonicalPath + '/') ||
            canonicalPath == "/")
            continue;
        visited.insert(canonicalPath);
        if (!current.isReadable())
            scan.skipped.push_back({current.filePath(), QObject::tr("permission denied")});
        reportNonUtf8Names(current, scan.skipped);
        const QDir::Filters filters = QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot;
        for (const QFileInfo& entry : QDir(current.filePath()).entryInfoList(filters, QDir::NoSort)) {
            if (isIgnoredFile(entry.fileName()) ||
                (entry.fileName().contains(QChar::ReplacementCharacter) && !entry.exists()))
                continue;
            if (entry.isDir())
                pending.insert(entry.isSymLink() ? pending.end() : pending.begin(), entry);
            else if (mayBePhoto(entry, isPhotoBySuffix))
                scan.files.push_back({entry.filePath(), {}});
            else
                scan.skipped.push_back({entry.filePath(), QObject::tr("it is not a photo")});
        }
        if (getElementCount(scan.files) > maxPhotoCount)
            throw Error(ErrorCode::LimitExceeded, QObject::tr("%1 holds more than the limit of %2 photos.")
                                                      .arg(directory, QString::number(maxPhotoCount)));
    }
    std::ranges::sort(scan.files, compareNatural, &LabelledFile::path);
    return scan;
}

} // namespace ef
