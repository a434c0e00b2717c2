#pragma once

#include "core/subspace/pca.h"

// Operations in face space. Arguments and results are rows of weights unless they say otherwise.
namespace ef {

/// Weights in standard deviations, and back. Rows may be shorter than the space has components.
RowVector standardiseWeights(const FaceSpace& space, const RowVector& weights);
RowVector unstandardiseWeights(const FaceSpace& space, const RowVector& deviations);

/// The pixels of the mean face displaced along one eigenface.
RowVector displaceMeanFace(const FaceSpace& space, int component, float deviations);

/// The factors that give weights with these variances unit variance. The last components of a library of `faceCount`
/// faces are noise, which a variance floor keeps from being amplified.
RowVector computeWhiteningScales(const RowVector& variances, int faceCount);

/// The rows with the lowest and the highest weight on a component, the most extreme first.
std::pair<std::vector<int>, std::vector<int>> findExtremeFaces(const Matrix& weights, int component, int count);

/// The components that add most to a face, largest first.
std::vector<int> findLargestTerms(const RowVector& weights, int count);

/// Linear interpolation: `from` at `fraction` 0 and `to` at 1. It extrapolates outside that range.
RowVector interpolateWeights(const RowVector& from, const RowVector& to, float fraction);

/// The root mean square difference, in grey levels, between two faces, both as pixels or both as weights.
float computeRmsDistance(const FaceSpace& space, const RowVector& a, const RowVector& b);

/// Draws from the normal distribution with the fitted variances, times `deviationScale`.
Matrix sampleRandomWeights(const FaceSpace& space, int faceCount, int componentCount, unsigned seed,
                           float deviationScale);

/// The average of some faces, `strength` times as far from the mean face.
RowVector computeCaricature(const Matrix& weights, const std::vector<int>& rows, int componentCount, float strength);

} // namespace ef
