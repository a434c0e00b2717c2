#include "core/subspace/reconstruction.h"

namespace ef {

ProjectedFace projectFace(const FaceSpace& space, const RowVector& pixels)
{
    return {pixels, space.project(pixels)};
}

ReconstructionError computeReconstructionError(const RowVector& original, const RowVector& approximation)
{
    const float mse = (original - approximation).squaredNorm() / static_cast<float>(original.size());
    return {mse, std::min(99.0F, 10 * std::log10(255 * 255 / std::max(mse, 1e-9F)))};
}

Reconstruction reconstruct(const FaceSpace& space, const ProjectedFace& face, int requestedCount)
{
    const int count = std::clamp(requestedCount, 0, space.getComponentCount());
    const RowVector pixels = space.reconstructPixels(face.weights.head(count));
    return {count, pixels, face.pixels - pixels, computeReconstructionError(face.pixels, pixels),
            count > 0 ? static_cast<float>(pixels.size()) / static_cast<float>(count) : 0};
}

std::vector<int> makeRoundComponentSchedule(int last, int count)
{
    std::vector<int> steps{0};
    for (int power = 1; power < last; power *= 10) {
        for (const int factor : {1, 2, 5}) {
            if (factor * power < last)
                steps.push_back(factor * power);
        }
    }
    steps.erase(steps.begin() + 1, steps.begin() + 1 + std::max(0, static_cast<int>(steps.size()) + 1 - count));
    if (last > 0)
        steps.push_back(last);
    return steps;
}

std::vector<int> makeComponentSchedule(int last, int count)
{
    std::vector<int> steps{0};
    for (int step = 1; step < count && steps.back() < last; ++step) {
        const double fraction = static_cast<double>(step) / (count - 1);
        steps.push_back(std::max(steps.back() + 1, static_cast<int>(std::lround(last * std::pow(fraction, 2.6)))));
    }
    return steps;
}

} // namespace ef
