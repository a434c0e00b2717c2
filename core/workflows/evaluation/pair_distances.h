#pragma once

#include "core/recognition/gallery.h"
#include "core/recognition/settings.h"

namespace ef {

/// The outcomes of verifying pairs at one threshold. A pair is positive if its distance is at most that.
struct PairCounts {
    float threshold = 0;
    int truePositives = 0;
    int falseNegatives = 0;
    int falsePositives = 0;
    int trueNegatives = 0;

    [[nodiscard]] double getFalseMatchRate() const
    {
        return falsePositives / std::max(1.0, 1.0 * falsePositives + trueNegatives);
    }
    [[nodiscard]] double getFalseNonMatchRate() const
    {
        return falseNegatives / std::max(1.0, 1.0 * truePositives + falseNegatives);
    }
};

/// The mean squared differences of eigenface weights between pairs of a library's faces.
struct PairDistances {
    int componentCount = 0;
    std::vector<float> samePerson{};      ///< Ascending.
    std::vector<float> differentPeople{}; ///< Ascending.

    [[nodiscard]] PairCounts countPairs(float threshold) const;
    /// At `stepCount` + 1 evenly spaced thresholds from 0 to the largest distance.
    [[nodiscard]] std::vector<PairCounts> sweepThresholds(int stepCount) const;
    /// The threshold at which the two error rates are closest.
    [[nodiscard]] PairCounts findEqualErrorPoint() const;
    [[nodiscard]] double computeEqualErrorRate() const;
};

/// Every pair of each kind, or a seeded sample of 20,000. `weights` has a row for each face of `gallery`.
PairDistances computePairDistances(const Gallery& gallery, const MatrixView& weights, const TaskContext& task = {});

} // namespace ef
