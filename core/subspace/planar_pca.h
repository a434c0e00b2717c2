#pragma once

#include "core/linalg/matrix.h"

namespace ef {

/// PCA of points in the plane, small enough to show every step.
struct PlanarPca {
    RowVector mean;           ///< 1 x 2
    Matrix covariance;        ///< 2 x 2, with n - 1 as the divisor.
    RowVector variances;      ///< 1 x 2, largest first.
    RowVector singularValues; ///< 1 x 2, of the centred points.
    Matrix axes;              ///< 2 x 2, one unit row for each variance.
    Matrix projections;       ///< n x 2: each point reconstructed from its weight on the first axis.

    /// The fraction of the variance along the first axis; 1 if there is none.
    [[nodiscard]] float getExplainedRatio() const { return variances.sum() > 0 ? variances[0] / variances.sum() : 1; }
    /// The point `first` and `second` standard deviations from the mean along the two axes.
    [[nodiscard]] RowVector getPointAt(float first, float second) const;
    /// `pointCount` x 2: the covariance ellipse at `deviations` standard deviations.
    [[nodiscard]] Matrix sampleEllipse(float deviations, int pointCount) const;
};

/// `points` is n x 2, with n at least 2.
PlanarPca fitPlanarPca(const Matrix& points);

} // namespace ef
