#pragma once

#include "core/recognition/discriminant.h"

#include <span>

namespace ef {

/// Where strangers' texture features lie, as a set of Gaussian components. Each has a full covariance inside a shared
/// basis and a diagonal one outside it. It holds no individual's features.
struct TextureCohort {
    /// Of each component, in sampleImpostors.
    static constexpr int sampleCount = 128;

    Matrix basis;              ///< r x d, orthonormal.
    Matrix means;              ///< components x d
    Matrix residualDeviations; ///< components x d
    Matrix covarianceFactors;  ///< (components * r) x r. A component's block F gives the covariance F^T F.

    /// (components * sampleCount) x k: synthetic strangers in the space of `projection`, the same on every call.
    [[nodiscard]] Matrix sampleImpostors(const Discriminant& projection, const TaskContext& task = {}) const;
};

/// `clean` and each of `degraded` are features (n x d). Throws Error if one has too few rows.
TextureCohort fitTextureCohort(const Matrix& clean, std::span<const Matrix> degraded);

/// 1 x people: the upper tail of each column of `impostorScores` in the component where it is highest. The rows are
/// those of sampleImpostors.
RowVector computeCohortTails(const Matrix& impostorScores);

} // namespace ef
