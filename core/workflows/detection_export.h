#pragma once

#include "core/face/geometry.h"

#include <QString>

// `image` is 8-bit BGR, and the detections are in its pixels. Both functions throw Error.
namespace ef {

/// Writes a copy of the image with a box around each detection.
void saveWithBoxes(const cv::Mat& image, const std::vector<Detection>& detections, const QString& path);

/// Writes each detection's part of the image as NAME-face-1.png, NAME-face-2.png and so on. An empty `name` omits
/// the prefix.
void saveCrops(const cv::Mat& image, const std::vector<Detection>& detections, const QString& directory,
               const QString& name);

} // namespace ef
