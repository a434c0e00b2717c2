#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/image/directory_scan.h"

#include <QDir>
#include <QMimeDatabase>
#include <QRegularExpression>

#include <map>

namespace ef {
namespace {

constexpr std::array layoutNames{"folders", "names", "person", "files", "album"};

bool isSplitName(const QString& directory, const char* namePattern = "train|training|test|testing|val|valid|validation")
{
    const QString pattern = QString("^(%1)([ _-]?(data|set|images))?$").arg(namePattern);
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption).match(directory).hasMatch();
}

/// A file and the directory components of its path that label inference has not yet consumed.
struct PathComponents {
    LabelledFile* file;
    QStringList directories;
};

QString getFileStem(const QString& path)
{
    const QFileInfo file(path);
    const bool hasImageSuffix =
        QMimeDatabase().mimeTypeForFile(file, QMimeDatabase::MatchExtension).name().startsWith("image/");
    const QString stem = normaliseName(hasImageSuffix ? file.completeBaseName() : file.fileName());
    return stem.isEmpty() ? normaliseName(file.fileName()) : stem;
}

/// "Ada_Lovelace_0001", "Ada (2)" and "subject01.happy" carry a name; "01", "IMG_0001" and "Student 1" are their own.
QString extractPersonName(const QString& path)
{
    static const QRegularExpression dotted(R"(^([^.]*\p{L}[^.]*\d)\.\p{L})");
    static const QRegularExpression numbered(R"(^(.*?\p{L}.*?)(?:[ _.-]+\d+|\s*\(\d+\))$)");
    static const QRegularExpression role(
        R"(^(student|pupil|person|subject|participant|employee|member|guest|player|user|face|frame|scan)[ _.-]*\(?\d+\)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QString stem = getFileStem(path);
    QRegularExpressionMatch match = dotted.match(stem);
    if (!match.hasMatch())
        match = numbered.match(stem);
    return match.hasMatch() && !isGeneratedName(stem) && !role.match(stem).hasMatch()
               ? match.captured(1).replace('_', ' ')
               : stem;
}

void labelByFileName(const std::vector<PathComponents>& files)
{
    for (const PathComponents& components : files) {
        const QString name = normaliseName(extractPersonName(components.file->path));
        components.file->person = name.isEmpty() ? getFileStem(components.file->path) : name;
    }
}

/// Whether the file names alone sort the photos into several people, with several photos each on average.
bool fileNamesFormGroups(const std::vector<PathComponents>& files)
{
    QSet<QString> names;
    for (const PathComponents& components : files)
        names.insert(extractPersonName(components.file->path));
    return names.size() > 1 && 2 * names.size() <= getElementCount(files);
}

/// Sets `layout` to FileNames if it labels any file by its name, which `usesFileNames` allows.
void assignPeople(std::vector<PathComponents> files, bool usesFileNames, PhotoLayout& layout)
{
    std::vector<PathComponents> topLevelFiles;
    std::map<QString, std::vector<PathComponents>> byDirectory;
    for (PathComponents& components : files) {
        if (components.directories.isEmpty())
            topLevelFiles.push_back(components);
        else
            byDirectory[components.directories.takeFirst()].push_back(components);
    }
    // Top-level files beside person directories stay unlabelled, unless they are the majority.
    if (usesFileNames && 2 * topLevelFiles.size() > files.size()) {
        labelByFileName(topLevelFiles);
        layout = PhotoLayout::FileNames;
    }

    for (auto& [directory, children] : byDirectory) {
        const auto nestedCount =
            std::ranges::count_if(children, [](const PathComponents& child) { return !child.directories.isEmpty(); });
        const bool isWrapper = byDirectory.size() == 1 && (2 * nestedCount > getElementCount(children) ||
                                                           (usesFileNames && fileNamesFormGroups(children)));
        const bool isSplitDirectory =
            isSplitName(directory) && std::ranges::any_of(byDirectory, [](const auto& sibling) {
                return isSplitName(sibling.first, "train|training");
            });
        if (isWrapper || isSplitDirectory) {
            assignPeople(std::move(children), usesFileNames, layout);
            continue;
        }
        for (const PathComponents& components : children)
            components.file->person = normaliseName(directory);
    }
}

/// The innermost directory that holds every file and is not named by a date.
QString findCommonDirectoryName(const std::vector<PathComponents>& files, const QString& root)
{
    QStringList common = files.empty() ? QStringList() : files.front().directories;
    for (const PathComponents& components : files)
        common.resize(std::ranges::mismatch(common, components.directories).in1 - common.begin());
    common.removeIf(isGeneratedName);
    return normaliseName(common.isEmpty() ? QDir(QFileInfo(root).absoluteFilePath()).dirName() : common.back());
}

} // namespace

QString getLayoutName(PhotoLayout layout)
{
    return layoutNames[std::to_underlying(layout)];
}

std::optional<PhotoLayout> findLayout(const QString& name)
{
    return findEnumerator<PhotoLayout>(layoutNames, name);
}

bool isGeneratedName(const QString& name)
{
    static const QRegularExpression pattern(
        R"(^[_ ]*(img|_?mg|mvimg|fb_img|image|images|dsc[a-z]?|dji|pxl|gopr|cimg|imgp|pict|photo|pic|picture|download|untitled|unnamed|)"
        R"(received|snapchat|screen ?shot|whatsapp image)([ _.(-]|\d|$)|^(signal-|wp_|sam_|p)\d{4}|^dcim$|^\d{3}[a-z_]{5}$|)"
        R"(^(19|20)\d\d($|[ _.-]|(0[1-9]|1[0-2])[0-3]\d)|[ _-](19|20)\d\d[_.-]\d\d[_.-]\d\d)",
        QRegularExpression::CaseInsensitiveOption);
    return pattern.match(name).hasMatch();
}

DirectoryScan labelPhotos(DirectoryScan scan, const QString& directory, std::optional<PhotoLayout> layout)
{
    const qsizetype rootLength = QDir(QFileInfo(directory).filePath()).filePath("x").size() - 1;
    std::vector<PathComponents> components;
    for (LabelledFile& file : scan.files) {
        QStringList directories = file.path.mid(rootLength).split('/');
        directories.removeLast();
        components.push_back({&file, directories});
    }
    scan.layout = layout.value_or(PhotoLayout::Folders);
    if (layout == PhotoLayout::Album)
        return scan;
    if (layout == PhotoLayout::FileNames) {
        labelByFileName(components);
    } else if (layout == PhotoLayout::OnePerson) {
        const QString name = findCommonDirectoryName(components, directory);
        for (LabelledFile& file : scan.files)
            file.person = name;
    } else if (layout == PhotoLayout::EachFile) {
        for (const auto& [file, directories] : components)
            file->person = normaliseName((directories + QStringList{getFileStem(file->path)}).join('/'));
    } else {
        assignPeople(std::move(components), !layout, scan.layout);
    }

    const auto isUnlabelled = [](const LabelledFile& file) { return file.person.isEmpty(); };
    for (const LabelledFile& file : scan.files | std::views::filter(isUnlabelled))
        scan.skipped.push_back({file.path, QObject::tr("it is not in any person's folder")});
    std::erase_if(scan.files, isUnlabelled);
    return scan;
}

DirectoryScan scanDirectory(const QString& directory, const TaskContext& task, std::optional<PhotoLayout> layout)
{
    DirectoryScan scan = labelPhotos(listPhotos(directory, task), directory, layout);
    if (scan.files.empty()) {
        if (!QFileInfo(directory).isReadable())
            throw Error(ErrorCode::PermissionDenied, QObject::tr("Cannot read %1: permission denied.").arg(directory));
        throw Error(ErrorCode::NoPhotos,
                    QObject::tr("There are no photos in %1. Choose a folder with one subfolder for each person.")
                        .arg(directory));
    }
    return scan;
}

QStringList findTrainTestDirectories(const QString& directory)
{
    const QDir parent(directory);
    QStringList children = parent.entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks);
    children.removeIf(isIgnoredFile);
    if (children.size() == 1)
        return findTrainTestDirectories(parent.filePath(children.front()));
    QStringList splitDirectories;
    for (const char* namePattern : {"train|training", "test|testing"}) {
        const auto found =
            std::ranges::find_if(children, [&](const QString& name) { return isSplitName(name, namePattern); });
        if (found == children.end())
            return {};
        splitDirectories << parent.filePath(*found);
    }
    return splitDirectories;
}

} // namespace ef
