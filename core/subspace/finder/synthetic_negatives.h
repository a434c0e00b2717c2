#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace ef {

/// A smooth random field of mean 0 and standard deviation about 1, with `knots` control points along a side.
cv::Mat generateRandomField(cv::RNG& random, int side, int knots);

/// A square 8-bit grey scene of shapes, lines, text and textures with no upright face in it.
/// Some shapes are filled with patches of the grey `portraits`: inverted, or too enlarged to show a whole face.
cv::Mat generateNegativeScene(cv::RNG& random, int side, const std::vector<cv::Mat>& portraits);

} // namespace ef
