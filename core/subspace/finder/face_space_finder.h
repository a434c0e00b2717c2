#pragma once

#include "core/subspace/eigenspace.h"
#include "core/subspace/finder/finder_options.h"

namespace ef {

enum class WindowError {
    Plain,    ///< The mean squared error of the window's reconstruction. Flat areas have little of it.
    Textbook, ///< That, times the window's distance to the mean face, over the window's variance.
};

/// Turk and Pentland's finder: slides a window of the library's face size over a BGR or grey image, and returns those
/// with the least error under the first `componentCount` eigenfaces. There is no threshold, so a faceCount of 0 gives
/// one. A score is 1 for no error and 1/2 for the median error. Scales past one megapixel are not searched.
FinderResult findInFaceSpace(const cv::Mat& image, const Eigenspace& space, int componentCount, WindowError errorKind,
                             const FinderOptions& options, const TaskContext& task = {});

} // namespace ef
