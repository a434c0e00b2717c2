#include "core/workflows/import.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/workflows/face_quality.h"

#include <QFileInfo>

#include <ranges>

namespace ef {
namespace {

struct PhotoOutcome {
    FacePtr face;
    QString failure;
    QByteArray knownHash;
    bool wasRemoved = false;
};

Framing detectPrecroppedFraming(const std::vector<LabelledFile>& files, const TaskContext& task)
{
    const std::vector<LabelledFile> sampledFiles = subsampleEvenly(files, 16);
    std::vector<cv::Mat> photos;
    for (const LabelledFile& file : sampledFiles) {
        task.throwIfCancelled();
        const Expected<Photo> photo = loadPhoto({file.path}, portraitSide);
        if (!photo)
            continue; // The import proper reports it.
        photos.push_back(photo->pixels);
        if (photos.back().cols >= portraitSide / 2)
            return {};
    }
    return estimateFraming(photos, task);
}

PhotoOutcome readPhoto(const QString& path, const QHash<QByteArray, QString>& known, const Library* removedFrom,
                       const Framing& framing, const Framing& precropped, FaceDetails details, const TaskContext& task)
{
    const Expected<PhotoFile> file = PhotoFile::open({QFileInfo(path).absoluteFilePath()});
    if (!file)
        return {nullptr, getErrorMessage(file.error()), {}};
    const QByteArray& hash = file->getHash();
    if (known.contains(hash))
        return {nullptr, {}, hash};
    if (removedFrom != nullptr && removedFrom->wasRemoved(hash))
        return {nullptr, {}, {}, true};
    const Expected<FacePtr> face = extractMainFace(*file, framing, precropped, details, task);
    return {face.value_or(nullptr), face ? QString() : getErrorMessage(face.error()), {}};
}

QHash<QString, int> countPhotosByName(const DirectoryScan& scan)
{
    QHash<QString, int> counts;
    for (const LabelledFile& file : scan.files)
        ++counts[file.person];
    return counts;
}

} // namespace

Settings getDefaultSettings(const Framing& framing)
{
    return {.method = getDefaultMethod(framing), .pixels = {}};
}

QString ImportResult::formatSummary() const
{
    QSet<QString> people;
    for (const FaceRecord& record : records)
        people.insert(record.person);
    QStringList sentences{QObject::tr("Added %1 of %2.")
                              .arg(formatCount(getElementCount(records), Noun::Face),
                                   formatCount(getElementCount(people), Noun::Person))};
    if (knownCount > 0)
        sentences << QObject::tr("The library had %1 already.").arg(formatCount(knownCount, Noun::Photo));
    if (!skipped.empty())
        sentences << QObject::tr("Skipped %1.").arg(formatCount(getElementCount(skipped), Noun::File));
    if (precroppedCount > 0)
        sentences << QObject::tr("The photos came cropped and aligned, so they were used whole.");
    return sentences.join(' ');
}

ImportResult importPhotos(const DirectoryScan& scan, const Library* into, const ImportOptions& options,
                          const TaskContext& task)
{
    const QString stage = QObject::tr("Reading %1 of %2")
                              .arg(formatCount(getElementCount(scan.files), Noun::Photo),
                                   formatCount(getElementCount(scan.getPersonNames()), Noun::Person));
    task.reportProgress(stage, 0, getElementCount(scan.files));
    ImportResult import;
    import.skipped = scan.skipped;
    const bool hasOwnFraming = into != nullptr && !into->getFraming().isStandard();
    const Framing precropped = hasOwnFraming ? into->getFraming() : detectPrecroppedFraming(scan.files, task);
    import.framing = into != nullptr ? into->getFraming() : options.detectsPrecropped ? precropped : Framing();

    QHash<QByteArray, QString> known; // The person in each photo.
    if (into != nullptr && options.deduplicate) {
        for (const FaceRecord& record : into->getRecords())
            known.insert(record.face->photoHash, record.person);
    }
    const bool computesEmbeddings =
        options.getMethod && options.getMethod(import.framing)->input == MethodInput::Embedding;
    const QHash<QString, int> photoCounts = countPhotosByName(scan);
    std::vector<PhotoOutcome> outcomes(scan.files.size());
    const auto importPhoto = [&](int index) {
        const LabelledFile& file = scan.files[index];
        FaceDetails details = options.region;
        if (computesEmbeddings)
            details.embedding =
                options.isProbeSet ? MirrorAveraging::On : chooseMirrorAveraging(photoCounts[file.person]);
        outcomes[index] = readPhoto(file.path, known, options.skipRemoved ? into : nullptr, import.framing, precropped,
                                    details, task);
        if (options.checksQuality && !options.isProbeSet && outcomes[index].face) {
            if (const Expected<void> quality = checkEnrolmentQuality(*outcomes[index].face); !quality)
                outcomes[index] = {nullptr, getErrorMessage(quality.error()), {}};
        }
    };
    parallelFor(getElementCount(scan.files), importPhoto, task, stage);

    // A removed person's new photos stay out too. Someone with a known photo was only renamed.
    QSet<QString> removedPeople;
    QSet<QString> presentPeople;
    for (const auto& [file, outcome] : std::views::zip(scan.files, outcomes)) {
        if (outcome.wasRemoved && into->findPersonIndex(file.person) < 0)
            removedPeople.insert(file.person);
        if (!outcome.knownHash.isEmpty())
            presentPeople.insert(file.person);
    }
    removedPeople -= presentPeople;

    QHash<QByteArray, QString> firstPaths;
    for (size_t index = 0; index < outcomes.size(); ++index) {
        const LabelledFile& file = scan.files[index];
        const PhotoOutcome& outcome = outcomes[index];
        if (!outcome.knownHash.isEmpty() && known[outcome.knownHash] == normaliseName(file.person)) {
            ++import.knownCount;
        } else if (!outcome.knownHash.isEmpty()) {
            import.skipped.push_back(
                {file.path, QObject::tr("it is in the library already, as %1").arg(known[outcome.knownHash])});
        } else if (outcome.wasRemoved || removedPeople.contains(file.person)) {
            import.skipped.push_back({file.path, QObject::tr("it, or its person, was removed from the library; add it "
                                                             "on People or with enroll to bring it back")});
            ++import.removedCount;
        } else if (!outcome.failure.isEmpty()) {
            import.skipped.push_back({file.path, outcome.failure});
        } else if (!outcome.face) {
            import.skipped.push_back({file.path, QObject::tr("no face was found in it")});
            import.filesWithoutFace.push_back(file);
        } else if (options.deduplicate && firstPaths.contains(outcome.face->photoHash)) {
            import.skipped.push_back(
                {file.path, QObject::tr("it is the same photo as %1").arg(firstPaths[outcome.face->photoHash]), true});
        } else {
            firstPaths.insert(outcome.face->photoHash, file.path);
            import.records.push_back({0, normaliseName(file.person), outcome.face});
            import.precroppedCount += outcome.face->detector ? 0 : 1;
        }
    }
    return import;
}

void ImportResult::requireFaces(const QString& sourceName) const
{
    if (!records.empty() || knownCount > 0 || removedCount > 0)
        return;
    if (skipped.empty())
        throw Error(ErrorCode::NoPhotos, QObject::tr("There are no photos in %1.").arg(sourceName));
    throw Error(ErrorCode::NoFace,
                QObject::tr("No faces were found in %1. For example, %2: %3.")
                    .arg(sourceName, QFileInfo(skipped.back().path).fileName(), skipped.back().reason));
}

LibraryPtr createLibraryFromImport(const ImportResult& import, const Settings& settings, const QString& directory)
{
    import.requireFaces(directory);
    return applyEdit(Library({settings, import.framing}), {.added = import.records}).library;
}

void checkScanFits(const DirectoryScan& scan, Method method)
{
    const QHash<QString, int> photos = countPhotosByName(scan);
    checkLibrarySize(getElementCount(scan.files), getElementCount(photos));
    getValueOrThrow(checkGalleryLimits(method, {photos.begin(), photos.end()}));
}

DirectoryScan listPersonPhotos(const QStringList& paths, const QString& person, const TaskContext& task)
{
    DirectoryScan scan;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            scan.files.push_back({path, person});
            continue;
        }
        const DirectoryScan contents = listPhotos(path, task);
        for (const LabelledFile& file : contents.files)
            scan.files.push_back({file.path, person});
        scan.skipped.insert(scan.skipped.end(), contents.skipped.begin(), contents.skipped.end());
    }
    return scan;
}

} // namespace ef
