#pragma once

#include "core/base/task_context.h"
#include "core/face/resampling.h"

namespace ef {

struct ScanOptions {
    std::vector<float> scales; ///< Factors by which the image is resized, each for one pass.
    float minScore = 0.4F;
    int quarterTurns = 0; ///< The image is rotated clockwise by so many times 90 degrees.
    bool equalisesContrast = false;
};

/// `finestScale`, and coarser ones until a face that fills an image of `size` is small enough for YuNet.
std::vector<float> makeScanScales(cv::Size size, float finestScale);

/// YuNet's unrefined detections in the whole image, in its own coordinates.
std::vector<Detection> scanImage(const Pyramid& pyramid, const ScanOptions& options, const TaskContext& task);

} // namespace ef
