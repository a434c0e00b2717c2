#pragma once

#include "core/workflows/evaluation/error_rates.h"
#include "core/workflows/evaluation/experiments.h"
#include "core/workflows/evaluation/pair_distances.h"

namespace ef {

/// What identification does with the test photos of enrolled people.
struct VerdictCounts {
    int namedCorrectly = 0;
    int namedWrongly = 0;
    int unknown = 0; ///< Including photos in which no face was found.
};

struct MethodResult {
    Method method = getDefaultMethod();
    AccuracyCounter top1{};
    AccuracyCounter top5{};
    AccuracyCounter withoutDuplicates{}; ///< Top-1 over the test photos that have no near-copy among the training ones.
    std::vector<AccuracyCounter> perPerson{};
    std::vector<int> predictions{}; ///< The best candidate for each test photo; -1 where no face was found.
    ClassificationReport classification{};
    std::optional<VerdictCounts> verdicts{}; ///< If the method was calibrated.
    std::optional<ErrorRates> errorRates{};  ///< If there are strangers, real or simulated.
};

struct Evaluation {
    Split split;
    std::vector<int> trueLabels;  ///< The label of each test photo.
    int trainingOverlapCount = 0; ///< Test photos that are training photos too.
    EigenspacePtr space;          ///< Of the training faces.
    int componentCount = 0;
    float explainedVariance = 0;
    std::vector<MethodResult> methods;
    Method sweepMethod = getClassifierMethod();
    std::vector<SweepPoint> sweep;
    std::vector<ExperimentResult> ablations;
    std::vector<ExperimentResult> ladder;
    std::vector<AccuracyCounter> folds; ///< Of the first method, on the training photos and any held-out ones.
    std::optional<PairDistances> pairs; ///< Of the training faces.

    [[nodiscard]] double getChanceAccuracy() const { return 1.0 / split.train->getGallery().personCount; }
    /// The smallest K that does best on the validation photos; 0 without those.
    [[nodiscard]] int findBestComponentCount() const;
};

struct EvaluationOptions {
    std::vector<Method> methods;
    /// Also the verdicts, the sweep over K and the ablations, and error rates even if strangers must be simulated.
    bool isFull = false;
    bool runsLadder = false;
    bool measuresPairs = false;
};

Evaluation evaluate(Split split, const EvaluationOptions& options, const TaskContext& task = {});

} // namespace ef
