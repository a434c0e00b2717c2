#pragma once

#include "core/face/resampling.h"

#include <optional>

// Passes of YuNet over small views of one face. Detections are in the coordinates of the pyramid's image.
namespace ef {

/// Minimum score to accept a face's orientation.
constexpr float uprightThreshold = 0.8F;

/// Fast path for portraits: three small forward passes. Returns nullopt if the result is not confident.
std::optional<Detection> detectAtLowResolution(const Pyramid& pyramid);

/// Iterates on aligned crops and their mirror images until the roll converges. Their score has weight 1/2.
Detection refineLandmarks(const Pyramid& pyramid, Detection face);

/// The score of a face in `box` once the image is rotated clockwise by `quarterTurns` x 90 degrees.
float scoreRotatedBox(const Pyramid& pyramid, const cv::Rect2f& box, int quarterTurns);

} // namespace ef
