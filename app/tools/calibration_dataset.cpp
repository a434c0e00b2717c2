#include "app/tools/calibration_dataset.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/face/face_embedding.h"
#include "core/network/resnet.h"

#include <QDir>

#include <ranges>

namespace ef {
namespace {

void addSamples(CalibrationPerson& person, const QString& path)
{
    const Photo original = getValueOrThrow(loadPhoto({path}));
    const std::optional<Detection> originalDetection = findMainFace(original.pixels);
    if (!originalDetection)
        return;
    for (const Degradation degradation : allDegradations) {
        // Seeded by content, so that a photo's copies do not depend on which other people are selected.
        const std::uint64_t seed =
            original.hash.left(6).toHex().toULongLong(nullptr, 16) + std::to_underlying(degradation);
        Photo photo = original;
        photo.pixels = degradeFace(original.pixels, originalDetection->landmarks, degradation, seed);
        const auto detection = degradation == Degradation::None ? originalDetection : findMainFace(photo.pixels);
        if (!detection)
            continue;
        CalibrationSample sample{alignFace(photo, *detection, getDefaultDetector(), {}, RegionPolicy::Skip), {}};
        if (isResNetAvailable())
            sample.embedding =
                computeFaceEmbedding(createEmbeddingCrop(photo.pixels, detection->landmarks), MirrorAveraging::On);
        person.samples[std::to_underlying(degradation)].push_back(std::move(sample));
    }
}

} // namespace

CalibrationDataset loadCalibrationDataset(const QString& directory, const QStringList& names)
{
    const QDir root(directory);
    const QStringList people = names.isEmpty() ? root.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name) : names;
    CalibrationDataset dataset(people.size());
    parallelFor(getElementCount(people), [&](int index) {
        const QDir personDirectory(root.filePath(people[index]));
        if (!personDirectory.exists())
            throw Error(ErrorCode::NotFound,
                        QObject::tr("The directory %1 does not exist.").arg(personDirectory.path()));
        for (const QFileInfo& file : personDirectory.entryInfoList(QDir::Files, QDir::Name)) {
            try {
                addSamples(dataset[index], file.filePath());
            } catch (const Error& error) {
                throw Error(error.getCode(),
                            QObject::tr("Cannot use %1: %2.").arg(file.filePath(), getErrorMessage(error)));
            }
        }
    });
    std::erase_if(dataset, [](const CalibrationPerson& person) { return person.getSamples().empty(); });
    return dataset;
}

std::vector<CalibrationSample> selectCohortSamples(const CalibrationDataset& dataset, std::span<const int> people,
                                                   Degradation degradation)
{
    std::vector<CalibrationSample> samples;
    for (const int person : people)
        samples.append_range(dataset[person].getSamples(degradation) | std::views::take(3));
    return samples;
}

} // namespace ef
