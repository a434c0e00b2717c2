#pragma once

#include <opencv2/core.hpp>

#include <array>
#include <vector>

// Coordinates are continuous: the first pixel covers 0 to 1, so its centre is at 0.5.
namespace ef {

/// The eye on the image's left, the other eye, the nose, and the left and right corners of the mouth.
using Landmarks = std::array<cv::Point2f, 5>;
using Affine = cv::Matx23f;

/// Where landmarks belong in a square crop of side 1.
inline const Landmarks standardLandmarks{{{0.3F, 0.38F}, {0.7F, 0.38F}, {0.5F, 0.61F}, {0.335F, 0.8F}, {0.665F, 0.8F}}};

struct Detection {
    cv::Rect2f box;
    Landmarks landmarks;
    float score = 0;
};

Affine makeScaleTransform(float x, float y, cv::Point2f shift = {});
/// Rotates an image of `size` clockwise by 0 to 3 times 90 degrees, as cv::rotate does.
Affine makeQuarterTurnTransform(cv::Size2f size, int quarterTurns);
Affine invertTransform(const Affine& transform);
/// `first`, then `second`.
Affine composeTransforms(const Affine& first, const Affine& second);
/// The least-squares similarity transform (rotation, uniform scale, translation) between two sets of landmarks.
Affine estimateSimilarityTransform(const Landmarks& from, const Landmarks& to);

/// The angle of that rotation, in radians.
float estimateRoll(const Landmarks& from, const Landmarks& to);
/// Rotated about their centroid.
Landmarks rotateLandmarks(const Landmarks& landmarks, float radians);

cv::Point2f applyTransform(cv::Point2f point, const Affine& transform);
Landmarks applyTransform(Landmarks landmarks, const Affine& transform);
/// The bounds of the mapped corners.
cv::Rect2f applyTransform(const cv::Rect2f& box, const Affine& transform);
Detection applyTransform(const Detection& detection, const Affine& transform);
std::vector<Detection> scaleDetections(std::vector<Detection> detections, float scale);

cv::Point2f getCentre(const cv::Rect2f& box);
cv::Rect2f makeSquare(cv::Point2f centre, float side);
/// The intersection area divided by the area of the smaller box.
float computeIntersectionOverMinimum(const cv::Rect2f& a, const cv::Rect2f& b);

/// Non-maximum suppression: each cluster becomes its score-weighted mean with its maximum score. Best first.
std::vector<Detection> applyWeightedNms(std::vector<Detection> detections);

/// Ranks by size, centrality in an image of `size`, and score.
void sortByProminence(std::vector<Detection>& faces, cv::Size2f size);

/// A yaw proxy: the nose's horizontal offset from the midline, as a fraction of the crop's width.
float estimateYaw(const Landmarks& landmarks);

} // namespace ef
