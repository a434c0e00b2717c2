#pragma once

#include "core/face/face.h"
#include "core/linalg/matrix.h"

namespace ef {

int getTextureFeatureCount();

/// Histograms of local patterns and edges over a grid on a working crop (see docs/methods.md).
/// `yaw` is as Face::getYaw returns it.
RowVector extractTextureFeatures(const cv::Mat& crop, float yaw);

/// One row for each face.
Matrix extractTextureMatrix(const Faces& faces, const TaskContext& task = {});

/// The features after a small random rotation, shift, blur or noise. Variant 0 is unaugmented.
RowVector extractAugmentedFeatures(const Face& face, int variant);

/// The spatial layout of a feature row: each bin minus its mean over the grid.
RowVector centreHistograms(RowVector features);

} // namespace ef
