#pragma once

#include "core/base/task_context.h"
#include "core/linalg/matrix.h"

#include <cstdint>

namespace ef {

/// n faces of d pixels, in grey levels.
using PixelRows = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Principal components of faces. Pixels are grey levels from 0 to 255.
struct FaceSpace {
    RowVector mean;          ///< 1 x d
    Matrix basis;            ///< k x d, orthonormal. The entry of largest magnitude in each row is positive.
    RowVector variances;     ///< 1 x k, largest first, with n - 1 as the divisor.
    float totalVariance = 0; ///< Over all d directions, stored or not.

    [[nodiscard]] int getComponentCount() const { return getRowCount(basis); }
    [[nodiscard]] int getSideLength() const;

    /// m x d faces to m x k weights.
    [[nodiscard]] Matrix project(Matrix faces) const;
    /// The face with these first weights, and zero for the rest.
    [[nodiscard]] RowVector reconstructPixels(const RowVector& weights) const;

    /// The explained variance ratio of one component, and of the first `count` together.
    [[nodiscard]] float getVarianceRatio(int component) const;
    [[nodiscard]] float getCumulativeVarianceRatio(int count) const;
    /// The fewest components that reach `targetVarianceRatio`, or -1 if the stored ones do not.
    [[nodiscard]] int findComponentCount(float targetVarianceRatio) const;
    [[nodiscard]] RowVector getStandardDeviations() const { return variances.cwiseSqrt(); }
};

struct Pca {
    FaceSpace space;
    Matrix weights; ///< n x k, of the faces that were fitted.
};

enum class Solver {
    ByShape,
    Gram,       ///< Exact, from the n x n matrix of dot products. Time grows with n cubed.
    Iterated,   ///< Subspace iteration from the exact answer for a sample. Time grows with n.
    Covariance, ///< One such iteration on the d x d covariance, which pays when K is a large fraction of d.
};

/// At most `maxComponentCount`; fewer if the faces span fewer directions. The same input always gives the same result.
Pca fitPca(const PixelRows& faces, int maxComponentCount, const TaskContext& task = {},
           Solver solver = Solver::ByShape);

} // namespace ef
