#include "core/subspace/finder/finder_options.h"

#include <utility>

namespace ef {

std::vector<double> FinderOptions::listScales(cv::Size imageSize, int windowSide, double maxPixelCount) const
{
    const double pixelLimitScale = std::sqrt(maxPixelCount / imageSize.width / imageSize.height);
    const double windowLimitScale = windowSide / static_cast<double>(std::min(imageSize.width, imageSize.height));
    const double lastScale = std::max({std::min(minScale, pixelLimitScale), minScaleLimit, windowLimitScale});
    const double factor = 1 + std::clamp(step, minStep, maxStep);
    std::vector<double> scales;
    double scale = std::min({maxScale, maxScaleLimit, pixelLimitScale});
    while (scale >= lastScale * (1 - 1e-9))
        scales.push_back(std::exchange(scale, scale / factor));
    return scales;
}

cv::Size computeHeatMapSize(cv::Size imageSize)
{
    constexpr double maxSide = 240;
    const double scale = std::min(0.5, maxSide / std::max(imageSize.width, imageSize.height));
    return {std::max(1, cvRound(imageSize.width * scale)), std::max(1, cvRound(imageSize.height * scale))};
}

} // namespace ef
