#pragma once

#include "core/face/geometry.h"
#include "core/network/yunet.h"

namespace ef {

/// One pass of the network over a BGR image, without non-maximum suppression. It detects faces of about 10 to 300
/// pixels.
std::vector<Detection> runYuNet(const cv::Mat& image, float minScore);

} // namespace ef
