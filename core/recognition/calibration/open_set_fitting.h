#pragma once

#include "core/recognition/calibration/open_set_calibration.h"

#include <span>

namespace ef {

/// The best candidate's score, before any photo count offset, for the probes of simulated libraries of one shape.
struct OpenSetTrials {
    int personCount = 1;
    int photoCount = 1;
    std::vector<float> genuineScores{};       ///< Of enrolled people whose best candidate was correct.
    std::vector<float> misidentifiedScores{}; ///< Of the other enrolled people.
    std::vector<float> impostorScores{};

    /// Records the best candidate of each row of `scores` (probes x people) with its entry in `normalisedScores`.
    /// A negative label marks a stranger.
    void addProbes(const MatrixView& scores, const MatrixView& normalisedScores, std::span<const int> labels);
};

/// The thresholds come from the impostors of `thresholdTrials` by least squares, and the confidence from
/// `confidenceTrials` by logistic regression. Throws Error if there are too few trials.
OpenSetModel fitOpenSetModel(std::span<const OpenSetTrials> thresholdTrials,
                             std::span<const OpenSetTrials> confidenceTrials);

} // namespace ef
