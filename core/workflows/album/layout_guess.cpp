#include "core/workflows/album/layout_guess.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/face/extraction.h"
#include "core/recognition/calibration/calibration_parameters.h"
#include "core/workflows/album/grouping.h"

#include <QFileInfo>

namespace ef {
namespace {

/// How many pairs of sampled faces show one person.
struct SampledPairs {
    int totalCount = 0;
    int matchCount = 0;

    /// False if there are too few pairs to tell.
    [[nodiscard]] bool isAbove(double fraction) const { return totalCount > 0 && matchCount > fraction * totalCount; }
    [[nodiscard]] bool isBelow(double fraction) const { return totalCount >= 3 && matchCount < fraction * totalCount; }
};

struct FaceEvidence {
    SampledPairs sameLabel;
    SampledPairs otherLabel;
};

/// A few photos of the labels that have most, or one each of more labels.
std::vector<LabelledFile> sampleFiles(const DirectoryScan& scan)
{
    constexpr int sampleSize = 20;
    constexpr int maxFilesPerLabel = 5;
    std::map<QString, std::vector<LabelledFile>> filesByLabel;
    for (const LabelledFile& file : scan.files)
        filesByLabel[file.person].push_back(file);
    std::vector labels(std::from_range, filesByLabel | std::views::values);
    std::ranges::stable_sort(labels, std::greater(), &std::vector<LabelledFile>::size);
    std::vector<LabelledFile> sample;
    for (const std::vector<LabelledFile>& files : labels)
        sample.append_range(subsampleEvenly(files, std::min(labels.size() == 1 ? sampleSize / 2 : maxFilesPerLabel,
                                                            sampleSize - getElementCount(sample))));
    return sample;
}

FaceEvidence compareSampledFaces(const DirectoryScan& scan, const TaskContext& task)
{
    // Below the score at which faces are grouped: a person in poor photos must not be taken for several.
    constexpr float minMatchScore = -0.1F;
    if (!isEmbeddingAvailable())
        return {};
    const std::vector<LabelledFile> files = sampleFiles(scan);
    Faces faces(files.size());
    const auto extractFace = [&](int index) {
        if (const Expected<Photo> photo = loadPhoto({files[index].path}, workingSide / 2))
            faces[index] = extractMainFace(*photo, {}, {}, {RegionPolicy::Skip, MirrorAveraging::Off}, task);
    };
    parallelFor(getElementCount(files), extractFace, task);
    const std::vector<int> usable = findIndices(
        getElementCount(files), [&](int index) { return faces[index] && !isUnreliableFace(*faces[index]); });
    if (usable.empty())
        return {};
    const ScaledEmbeddings embeddings =
        scaleEmbeddings(computeEmbeddings(gatherElements(faces, usable), {}), getNeuralParameters().cohort);
    const Matrix scores = computeNormalisedScores(embeddings, embeddings);

    FaceEvidence evidence;
    for (int first = 0; first < scores.rows(); ++first) {
        for (int second = 0; second < first; ++second) {
            const bool isSameLabel = files[usable[first]].person == files[usable[second]].person;
            SampledPairs& counts = isSameLabel ? evidence.sameLabel : evidence.otherLabel;
            ++counts.totalCount;
            counts.matchCount += scores(first, second) > (isSameLabel ? minMatchScore : 0) ? 1 : 0;
        }
    }
    return evidence;
}

} // namespace

LayoutGuess guessLayout(const DirectoryScan& inferred, bool alwaysComparesFaces, const TaskContext& task)
{
    const QStringList names = inferred.getPersonNames();
    QStringList generatedNames = names;
    generatedNames.removeIf(std::not_fn(isGeneratedName));
    const bool areNamesGenerated = 2 * generatedNames.size() > names.size();
    const bool isByFolder = inferred.layout == PhotoLayout::Folders;
    const bool hasOneFileEach = getElementCount(names) == getElementCount(inferred.files);
    if (inferred.files.size() < 2 || (isByFolder && hasOneFileEach && !areNamesGenerated))
        return {inferred.layout};

    const auto [sameLabel, otherLabel] =
        alwaysComparesFaces || areNamesGenerated ? compareSampledFaces(inferred, task) : FaceEvidence();
    // Files that are only numbered are people of their own, whatever they show.
    const bool areNamesNumbers = std::ranges::all_of(names, [](const QString& name) {
        return std::ranges::all_of(name, [](QChar character) { return character.isDigit(); });
    });
    if (((!isByFolder && !areNamesNumbers) || areNamesGenerated) && otherLabel.isAbove(0.6) && !sameLabel.isBelow(0.6))
        return {PhotoLayout::OnePerson, QObject::tr("The photos seem to show one person.")};
    if (areNamesGenerated && !(isByFolder && sameLabel.isAbove(0.8)))
        return {PhotoLayout::Album,
                QObject::tr("Names such as %1 come from a camera, a download or a date, not from a person.")
                    .arg(generatedNames.front())};
    if (sameLabel.isBelow(0.45)) {
        const bool areAllDifferent = !isByFolder && sameLabel.isBelow(0.1) && names.size() == 1;
        return {areAllDifferent ? PhotoLayout::EachFile : PhotoLayout::Album,
                QObject::tr("The photos under one name (%1) show several people.").arg(formatList(names, 3))};
    }
    const auto isOwnName = [](const LabelledFile& file) {
        return file.person == QFileInfo(file.path).completeBaseName();
    };
    return {!isByFolder && std::ranges::all_of(inferred.files, isOwnName) ? PhotoLayout::EachFile : inferred.layout};
}

QImage loadPhotoThumbnail(const QString& path, int side)
{
    const Expected<Photo> photo = loadPhoto({path}, side);
    return photo ? toImage(photo->pixels).scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation) : QImage();
}

ImportPreview previewImport(const QString& directory, const TaskContext& task)
{
    constexpr int sampleSize = 12;
    constexpr int thumbnailSide = 200;
    const DirectoryScan listing = scanDirectory(directory, task, PhotoLayout::Album);
    ImportPreview preview{directory, guessLayout(labelPhotos(listing, directory, {}), true, task), {}};

    const std::vector<LabelledFile> sample = subsampleEvenly(listing.files, sampleSize);
    std::vector<QImage> thumbnails(sample.size());
    parallelFor(
        getElementCount(sample),
        [&](int index) { thumbnails[index] = loadPhotoThumbnail(sample[index].path, thumbnailSide); }, task);
    for (int index = 0; index <= std::to_underlying(PhotoLayout::Album); ++index) {
        task.throwIfCancelled();
        const auto layout = static_cast<PhotoLayout>(index);
        const DirectoryScan scan = labelPhotos(listing, directory, preview.getRequestedLayout(layout));
        LayoutPreview& result = preview.layouts[layout] = {getElementCount(scan.files), scan.getPersonNames(), {}};
        for (const auto& [file, thumbnail] : std::views::zip(sample, thumbnails)) {
            if (const auto labelled = std::ranges::find(scan.files, file.path, &LabelledFile::path);
                labelled != scan.files.end())
                result.samples.push_back({thumbnail, *labelled});
        }
    }
    return preview;
}

} // namespace ef
