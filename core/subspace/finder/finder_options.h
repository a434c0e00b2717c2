#pragma once

#include "core/face/geometry.h"

namespace ef {

/// A scale is the factor by which the photo is resized before the window slides over it.
struct FinderOptions {
    static constexpr double minScaleLimit = 0.01;
    static constexpr double maxScaleLimit = 4;
    static constexpr double minStep = 0.01;
    static constexpr double maxStep = 2;

    double minScale = minScaleLimit; ///< Finds the largest faces.
    double maxScale = 1.5;           ///< Finds the smallest.
    double step = 0.15;              ///< Each scale is 1 + step times the next.
    int faceCount = 0; ///< The number of top detections to return, whatever their score; 0 for all above the threshold.

    /// Largest first. It omits scales at which the image exceeds `maxPixelCount` or is smaller than a window.
    [[nodiscard]] std::vector<double> listScales(cv::Size imageSize, int windowSide, double maxPixelCount) const;
};

struct FinderResult {
    std::vector<Detection> faces; ///< Best first. Their landmarks are where an average face has them.
    cv::Mat heatMap; ///< 8-bit, of the photo's shape but smaller: the best window centred at each position.
};

/// The size of FinderResult::heatMap.
cv::Size computeHeatMapSize(cv::Size imageSize);

} // namespace ef
