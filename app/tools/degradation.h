#pragma once

#include "core/face/geometry.h"

namespace ef {

enum class Degradation { None, Sunglasses, Mask, Blur };

inline constexpr std::array allDegradations{Degradation::None, Degradation::Sunglasses, Degradation::Mask,
                                            Degradation::Blur};

/// A copy of an 8-bit BGR image in which the face at `landmarks` is degraded. `seed` selects the shape, the colour and
/// the strength.
cv::Mat degradeFace(const cv::Mat& image, const Landmarks& landmarks, Degradation degradation, std::uint64_t seed);

} // namespace ef
