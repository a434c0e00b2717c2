#pragma once

#include "core/linalg/matrix.h"

// Turk and Pentland's distance between two faces: the mean squared difference of their eigenface weights.
namespace ef {

/// 1 x n: from `weights` (1 x K) to each row of `others` (n x K).
inline RowVector computeWeightDistances(const RowVector& weights, const MatrixView& others)
{
    return (others.rowwise() - weights).rowwise().squaredNorm().transpose() / std::max(1, getColumnCount(others));
}

/// The classic method's normalised score, and its inverse.
inline float convertDistanceToScore(float distance)
{
    return -std::log1p(std::max(0.0F, distance));
}

inline float convertScoreToDistance(float score)
{
    return std::max(0.0F, std::expm1(-score));
}

} // namespace ef
