#pragma once

#include "core/base/task_context.h"
#include "core/face/geometry.h"

#include <optional>

// Images are 8-bit BGR. Lists of faces start with the main one: ranked by size, centrality and score.
namespace ef {

enum class Detector { YuNet, Haar };

/// YuNet if this build has it.
Detector getDefaultDetector();

/// Every face, in any of the four 90 degree rotations: from about 10 pixels in a small photo, and from 40 in any.
/// `imageScale` is the photo's pixels per pixel of `image`; above 2, the smallest faces are lost.
std::vector<Detection> findFaces(const cv::Mat& image, Detector detector = getDefaultDetector(),
                                 const TaskContext& task = {}, float imageScale = 1);

/// Like findFaces, but faster, because it leaves out doubtful faces and some of those under 40 pixels.
std::vector<Detection> findIdentifiableFaces(const cv::Mat& image, float imageScale, const TaskContext& task = {});

/// Upright faces, at one scale: quick enough for every frame of a video.
std::vector<Detection> findFacesInFrame(const cv::Mat& image);

/// Several times faster than findFaces on a portrait.
std::optional<Detection> findMainFace(const cv::Mat& image, const TaskContext& task = {});

} // namespace ef
