#pragma once

#include "core/base/task_context.h"
#include "core/linalg/matrix.h"

#include <span>

namespace ef {

/// Where strangers' embeddings lie, as a set of Gaussian components. It holds no individual's embedding.
struct CohortModel {
    Matrix means; ///< components x d
    /// (components * d) x d. Each covariance is multiplied by the square of its component's tail deviate.
    Matrix scaledCovariances;

    /// 1 x n, for unit `embeddings` (n x d): the distance at which the nearest component's tail begins. It is small
    /// where faces are densely packed, as under masks.
    [[nodiscard]] RowVector computeLocalScales(const MatrixView& embeddings, const TaskContext& task = {}) const;
};

/// `clean` and each of `degraded` are unit embeddings (n x d). Throws Error if one has too few rows.
CohortModel fitCohortModel(const Matrix& clean, std::span<const Matrix> degraded);

/// Unit embeddings and their local scales.
struct ScaledEmbeddings {
    Matrix embeddings; ///< n x d
    RowVector scales;  ///< 1 x n
};

/// Normalises the rows of `embeddings` (n x d) and computes their scales.
ScaledEmbeddings scaleEmbeddings(Matrix embeddings, const CohortModel& cohort, const TaskContext& task = {});

/// One entry of computeNormalisedScores. The arguments are floats, or Eigen arrays.
template <typename Cosine, typename ScaleSum>
auto computeNormalisedScore(const Cosine& cosine, const ScaleSum& scaleSum)
{
    using std::abs, std::sqrt;
    // Rounding can take a cosine just above 1.
    return 1 - 2 * sqrt(abs(2 - 2 * cosine)) / scaleSum;
}

/// probes x templates: 1 - distance / mean of the two scales. It is 1 for equal embeddings and below 0 for most
/// pairs of different people.
Matrix computeNormalisedScores(const ScaledEmbeddings& probes, const ScaledEmbeddings& templates,
                               const TaskContext& task = {});

} // namespace ef
