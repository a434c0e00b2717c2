#pragma once

#include "core/face/geometry.h"

namespace ef {

/// Upright faces by the Viola-Jones cascades. Only the eyes are located; the other landmarks follow from them.
std::vector<Detection> runHaar(const cv::Mat& image, int maxSide);

} // namespace ef
