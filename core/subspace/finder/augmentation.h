#pragma once

#include "core/face/face.h"

// Data augmentation: the sample has few identities, one lighting and one background.
namespace ef {

/// The face in grey, aligned to a window with its margins at twice the size.
cv::Mat alignFinderPortrait(const Face& face);

/// One window with its margins: a random portrait in another shape, pose and light, before a part of `scene`.
cv::Mat generateAugmentedFace(cv::RNG& random, const std::vector<cv::Mat>& portraits, const cv::Mat& scene);

} // namespace ef
