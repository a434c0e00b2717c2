#pragma once

#include "core/base/task_context.h"
#include "core/subspace/finder/finder_options.h"

namespace ef {

/// Slides a window over a BGR or grey image at many scales, and keeps what lies nearer to face space than to the
/// spaces of other things. Scores are 0 to 1; from 0.5 a window looks like a face. Large images are not searched at
/// the scales that would exceed 3 megapixels. Throws Error if the fitted model is missing.
FinderResult findByEigenfaces(const cv::Mat& image, const FinderOptions& options = {}, const TaskContext& task = {});

} // namespace ef
