#include "core/workflows/evaluation/split.h"

#include "core/base/error.h"
#include "core/recognition/near_duplicates.h"

namespace ef {

Gallery selectProbes(const std::vector<FaceRecord>& records, const Library& library)
{
    Gallery probes{{}, {}, library.getGallery().personCount};
    for (const FaceRecord& record : records) {
        if (record.face) {
            probes.faces.push_back(record.face);
            probes.labels.push_back(static_cast<int>(library.getPersonNames().indexOf(record.person)));
        }
    }
    return probes;
}

Split splitLibrary(const Library& library, const std::function<bool(int)>& isTested)
{
    const auto selectRecords = [&](const auto& predicate) {
        return library.gatherRecords(findIndices(library.getFaceCount(), predicate));
    };
    return {std::make_shared<Library>(library.getHeader(), selectRecords(std::not_fn(isTested))),
            selectRecords(isTested),
            {},
            {}};
}

ImportOptions getProbeImportOptions(const Library& library, RegionPolicy region)
{
    return {.region = region,
            .deduplicate = false,
            .getMethod = [method = library.getSettings().method](const Framing&) { return method; },
            .isProbeSet = true};
}

Expected<Split> tryCreateHoldoutSplit(const Library& library, unsigned seed, const TaskContext& task)
{
    constexpr int folds = 5;
    // Everyone's first group goes to fold 0, so testing fold 1 leaves nobody without training photos.
    constexpr int testFold = 1;
    task.reportProgress(QObject::tr("Setting test photos aside"));
    const std::vector<int> foldIndices =
        assignGroupedFolds(library.getGallery(), groupNearDuplicates(library.getGallery(), task), folds, seed, false);
    Split split = splitLibrary(library, [&](int face) { return foldIndices[face] == testFold; });
    if (split.test.empty())
        return makeFailure(
            ErrorCode::NotEnoughData,
            QObject::tr("No photo can be set aside for testing. Someone needs at least two different photos."));
    return split;
}

Split createDirectorySplit(LibraryPtr library, const QString& testDirectory, RegionPolicy region,
                           const TaskContext& task)
{
    const ImportResult import =
        importPhotos(scanDirectory(testDirectory, task), library.get(), getProbeImportOptions(*library, region), task);
    Split split{std::move(library), {}, {}, import.skipped};
    const QSet<QString> enrolled(split.train->getPersonNames().begin(), split.train->getPersonNames().end());
    for (const FaceRecord& record : import.records) {
        if (enrolled.contains(record.person))
            split.test.push_back(record);
        else
            split.impostors.push_back(record.face);
    }
    for (const LabelledFile& file : import.filesWithoutFace) {
        if (enrolled.contains(file.person))
            split.test.push_back({0, file.person, nullptr});
    }
    if (split.test.empty())
        throw Error(ErrorCode::NotEnoughData,
                    QObject::tr("Nobody in %1 is among the training people. Their folders must have the same names.")
                        .arg(testDirectory));
    return split;
}

} // namespace ef
