#include "core/subspace/subspace_operations.h"

#include "core/base/containers.h"

#include <opencv2/core.hpp>

namespace ef {

RowVector standardiseWeights(const FaceSpace& space, const RowVector& weights)
{
    return weights.cwiseQuotient(space.getStandardDeviations().head(weights.size()));
}

RowVector unstandardiseWeights(const FaceSpace& space, const RowVector& deviations)
{
    return deviations.cwiseProduct(space.getStandardDeviations().head(deviations.size()));
}

RowVector computeWhiteningScales(const RowVector& variances, int faceCount)
{
    if (variances.size() == 0)
        return {};
    const float varianceFloor = variances[std::min(getElementCount(variances) - 1, faceCount / 5)];
    return variances.cwiseMax(varianceFloor).cwiseSqrt().cwiseInverse();
}

RowVector displaceMeanFace(const FaceSpace& space, int component, float deviations)
{
    return space.mean + deviations * std::sqrt(space.variances[component]) * space.basis.row(component);
}

std::pair<std::vector<int>, std::vector<int>> findExtremeFaces(const Matrix& weights, int component, int count)
{
    const RowVector values = weights.col(component).transpose();
    return {findTopKIndices(-values, count), findTopKIndices(values, count)};
}

std::vector<int> findLargestTerms(const RowVector& weights, int count)
{
    return findTopKIndices(weights.cwiseAbs(), count);
}

RowVector interpolateWeights(const RowVector& from, const RowVector& to, float fraction)
{
    return (1 - fraction) * from + fraction * to;
}

float computeRmsDistance(const FaceSpace& space, const RowVector& a, const RowVector& b)
{
    return (a - b).norm() / static_cast<float>(space.getSideLength());
}

Matrix sampleRandomWeights(const FaceSpace& space, int faceCount, int componentCount, unsigned seed,
                           float deviationScale)
{
    Matrix weights(faceCount, componentCount);
    const RowVector deviations = space.getStandardDeviations();
    for (int face = 0; face < faceCount; ++face) {
        // One random stream for each face keeps its leading weights fixed as K changes.
        cv::RNG random((std::uint64_t{seed} * 1'000'003 + face + 1) * 0x9E3779B97F4A7C15);
        for (int component = 0; component < componentCount; ++component)
            weights(face, component) = deviationScale * deviations[component] * static_cast<float>(random.gaussian(1));
    }
    return weights;
}

RowVector computeCaricature(const Matrix& weights, const std::vector<int>& rows, int componentCount, float strength)
{
    return strength * gatherRows(weights.leftCols(componentCount), rows).colwise().mean();
}

} // namespace ef
