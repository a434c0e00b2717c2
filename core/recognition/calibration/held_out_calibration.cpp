#include "core/recognition/calibration/held_out_calibration.h"

#include "core/recognition/near_duplicates.h"

#include <QObject>

namespace ef {

namespace {

constexpr int maxCalibrationFoldCount = 5;

/// One fit's gallery, and the faces that it has not seen.
struct CalibrationFold {
    Gallery gallery;
    std::vector<int> galleryIndices;
    Faces probes;
    std::vector<int> probeLabels; ///< -1 for strangers.
    int strangerCount = 0;
};

CalibrationFold createCalibrationFold(const Gallery& gallery, const std::vector<int>& photoFolds, int fold)
{
    constexpr int maxProbeCount = 4000;
    const auto isStranger = [&](int person) { return person % maxCalibrationFoldCount == fold; };
    // Everyone has a photo in fold 0, which is never held out.
    const auto isProbe = [&](int face) {
        return isStranger(gallery.labels[face]) || photoFolds[face] == 1 + fold % (maxCalibrationFoldCount - 1);
    };
    CalibrationFold result;
    std::vector<int> labels(gallery.personCount, -1);
    for (int person = 0; person < gallery.personCount; ++person) {
        if (isStranger(person))
            ++result.strangerCount;
        else
            labels[person] = result.gallery.personCount++;
    }
    result.galleryIndices = findIndices(gallery.getFaceCount(), std::not_fn(isProbe));
    result.gallery.faces = gatherElements(gallery.faces, result.galleryIndices);
    result.gallery.labels = gatherElements(labels, gatherElements(gallery.labels, result.galleryIndices));
    const std::vector<int> probeIndices = subsampleEvenly(findIndices(gallery.getFaceCount(), isProbe), maxProbeCount);
    result.probes = gatherElements(gallery.faces, probeIndices);
    result.probeLabels = gatherElements(labels, gatherElements(gallery.labels, probeIndices));
    return result;
}

EigenspacePtr createFoldEigenspace(const Eigenspace& space, const CalibrationFold& fold, int componentCount,
                                   const TaskContext& task)
{
    // A fitted face lies nearer to face space than an unseen one, unless there are many faces for each eigenface.
    constexpr int minFacesPerComponent = 8;
    constexpr int minFaceCount = 1200;
    if (space.weights.rows() < std::max(minFaceCount, minFacesPerComponent * componentCount))
        return std::make_shared<Eigenspace>(
            fitEigenspace(fold.gallery.faces, space.settings, space.framing, componentCount, task));
    return std::make_shared<Eigenspace>(Eigenspace{
        {space.mean, space.basis.topRows(componentCount), space.variances.head(componentCount), space.totalVariance},
        space.settings,
        space.framing,
        gatherRows(space.weights.leftCols(componentCount), fold.galleryIndices)});
}

} // namespace

HeldOutCalibration calibrateOnHeldOutPeople(const FitContext& context, decltype(MethodDescriptor::fit) fit,
                                            int minPersonCount, int componentCount, const TaskContext& task)
{
    constexpr int sufficientStrangerCount = 30;
    constexpr int sufficientTrialCount = 400;
    const Gallery& gallery = context.gallery;
    if (gallery.personCount <= minPersonCount)
        return {};
    const TaskContext foldTask = task.copyWithoutProgress();
    const std::vector<int> photoFolds =
        assignGroupedFolds(gallery, groupNearDuplicates(gallery, foldTask), maxCalibrationFoldCount, 0, false);
    OpenSetTrials trials{.personCount = 0};
    std::vector<float> distances;
    float galleryFraction = 1;
    const int foldCount = std::min(maxCalibrationFoldCount, gallery.personCount);
    for (int index = 0; index < foldCount; ++index) {
        if (trials.personCount >= sufficientStrangerCount &&
            getElementCount(trials.impostorScores) >= sufficientTrialCount)
            break;
        task.reportProgress(QObject::tr("Calibrating on held-out people"), index, foldCount);
        const CalibrationFold fold = createCalibrationFold(gallery, photoFolds, index);
        EigenspacePtr space = createFoldEigenspace(*context.getEigenspace(), fold, componentCount, foldTask);
        const ProbeScores result =
            fit({fold.gallery, context.settings, FitPurpose::Ranking, [&] { return space; }}, foldTask)
                ->assess(fold.probes, foldTask);
        trials.addProbes(result.scores, result.normalisedScores, fold.probeLabels);
        trials.personCount += fold.strangerCount;
        distances.append_range(result.faceSpaceDistances);
        galleryFraction = std::min(galleryFraction, static_cast<float>(fold.gallery.getFaceCount()) /
                                                        static_cast<float>(gallery.getFaceCount()));
    }
    // The margin covers faces that are less typical than any in a small library.
    const float margin = 1.1F + 1 / std::sqrt(static_cast<float>(distances.size()));
    return {{std::move(trials), galleryFraction},
            std::min(HeldOutCalibration::maxFaceThreshold, margin * computeQuantile(distances, 0.99))};
}

} // namespace ef
