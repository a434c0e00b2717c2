#include "core/subspace/planar_pca.h"

#include "core/linalg/linear_algebra.h"

#include <numbers>

namespace ef {

RowVector PlanarPca::getPointAt(float first, float second) const
{
    return mean + first * std::sqrt(variances[0]) * axes.row(0) + second * std::sqrt(variances[1]) * axes.row(1);
}

Matrix PlanarPca::sampleEllipse(float deviations, int pointCount) const
{
    Matrix points(pointCount, 2);
    for (int index = 0; index < pointCount; ++index) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / static_cast<float>(pointCount);
        points.row(index) = getPointAt(deviations * std::cos(angle), deviations * std::sin(angle));
    }
    return points;
}

PlanarPca fitPlanarPca(const Matrix& points)
{
    PlanarPca pca{points.colwise().mean(), Matrix::Zero(2, 2), {}, {}, {}, {}};
    const Matrix centred = points.rowwise() - pca.mean;
    addTransposedProduct(pca.covariance, centred, centred);
    pca.covariance /= static_cast<float>(points.rows() - 1);
    const Eigendecomposition decomposition = computeEigendecomposition(pca.covariance);
    pca.variances = decomposition.values.cwiseMax(0.0F);
    pca.singularValues = (pca.variances * static_cast<float>(points.rows() - 1)).cwiseSqrt();
    pca.axes = decomposition.vectors;
    // An eigenvector's sign is arbitrary. Fixing it keeps an axis from flipping while a point is dragged.
    for (int axis = 0; axis < 2; ++axis)
        pca.axes.row(axis) *= pca.axes(axis, axis) < 0 ? -1.0F : 1.0F;
    pca.projections =
        multiplyMatrices(computeDotProducts(centred, pca.axes.topRows(1)), pca.axes.topRows(1)).rowwise() + pca.mean;
    return pca;
}

} // namespace ef
