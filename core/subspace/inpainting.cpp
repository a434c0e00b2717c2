#include "core/subspace/inpainting.h"

#include "core/base/containers.h"
#include "core/linalg/linear_algebra.h"

namespace ef {

RowVector inpaintFace(const FaceSpace& space, const RowVector& pixels, const RowVector& occlusionMask,
                      int componentCount)
{
    componentCount = std::min(componentCount, space.getComponentCount());
    if (componentCount <= 0)
        return fillWithMean(space, pixels, occlusionMask);
    const auto basis = space.basis.topRows(componentCount);
    const std::vector<int> occludedIndices =
        findIndices(getElementCount(occlusionMask), [&](int pixel) { return occlusionMask[pixel] > 0; });
    // The basis is orthonormal, so its Gram matrix over the visible pixels is I minus that over the occluded ones.
    Matrix normalMatrix = -computeGramMatrix(Matrix(basis(Eigen::all, occludedIndices)));
    // The reconstruction residual is treated as noise and each weight's variance as a Gaussian prior, which
    // regularises the weights that the visible pixels constrain poorly.
    const float noise = 8 * std::max(40.0F, (1 - space.getCumulativeVarianceRatio(componentCount)) *
                                                space.totalVariance / static_cast<float>(pixels.size()));
    normalMatrix.diagonal().array() += 1.0001F + noise / space.variances.head(componentCount).array();
    const RowVector visible = fillWithMean(space, pixels, occlusionMask) - space.mean;
    const RowVector filled = space.reconstructPixels(solveSymmetric(normalMatrix, computeDotProducts(visible, basis)));
    return (occlusionMask.array() > 0).select(filled, pixels);
}

RowVector fillWithMean(const FaceSpace& space, const RowVector& pixels, const RowVector& occlusionMask)
{
    return (occlusionMask.array() > 0).select(space.mean, pixels);
}

} // namespace ef
