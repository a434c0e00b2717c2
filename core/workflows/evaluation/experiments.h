#pragma once

#include "core/workflows/evaluation/metrics.h"
#include "core/workflows/evaluation/split.h"

// Top-1 accuracy under varied settings.
namespace ef {

/// Accuracy at one K.
struct SweepPoint {
    int componentCount = 0;
    double training = 0;
    std::optional<double> validation; ///< Of a fit without those photos. Nothing if nobody has a photo to spare.
    double test = 0;
};

/// One configuration of the pipeline, and its accuracy.
struct ExperimentResult {
    QString name;
    Settings settings; ///< Its componentCount is the one that was used, which the rank may limit.
    double accuracy = 0;
};

/// Fits on one split's training photos and tests on the others. All results with equal pixel settings share one
/// eigenspace, so that one configuration has one accuracy throughout a report.
class Experiments {
public:
    /// `split` must outlive this. `space` is of its training faces, under their library's settings.
    Experiments(const Split& split, const EigenspacePtr& space, const TaskContext& task);

    /// For a method with a K.
    std::vector<SweepPoint> sweepComponents(Method method);
    /// The library's settings, and those with one step changed.
    std::vector<ExperimentResult> runAblations(Method method);
    /// From plain eigenfaces on whole photos to the best method, one change at a time.
    std::vector<ExperimentResult> runLadder();

private:
    EigenspacePtr getEigenspace(const Settings& settings);
    ExperimentResult measure(const QString& name, Settings settings);

    const Split& m_split;
    const TaskContext& m_task;
    std::vector<EigenspacePtr> m_spaces;
};

/// Each fold's accuracy. A person's near-copies stay in one fold, and someone with a single photo is never tested.
std::vector<AccuracyCounter> crossValidate(const Library& library, Method method, int foldCount, unsigned seed,
                                           const TaskContext& task = {});

} // namespace ef
