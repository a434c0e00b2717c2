#pragma once

#include "core/recognition/recogniser.h"

namespace ef {

struct OperatingPoint {
    float threshold = 0;
    double fpir = 0; ///< The fraction of strangers who get a name.
    double fnir = 0; ///< The fraction of enrolled people's photos that do not get the correct one.
};

struct ErrorRates {
    int impostorCount = 0;
    std::vector<OperatingPoint> curve; ///< By rising threshold.
    OperatingPoint current;
    double equalErrorRate = 0;
};

/// `mated` and `labels` are of enrolled people's faces. `matedCount` includes their photos without a detected face.
ErrorRates measureErrorRates(const ProbeScores& mated, const std::vector<int>& labels, int matedCount,
                             const ProbeScores& impostors, float threshold);

} // namespace ef
