#pragma once

#include "core/network/convolution.h"

#include <QString>

#include <array>

namespace ef {

inline constexpr std::array yuNetStrides{8, 16, 32};

/// The first of each output's channels in a head's feature map.
enum YuNetChannel { ClassChannel = 0, BoxChannel = 1, ObjectChannel = 5, LandmarkChannel = 6 };

QString getYuNetPath();

/// Whether this build ships YuNet's weights.
bool isYuNetAvailable();

/// The heads' outputs for a BGR image, one map for each stride. Throws Error if the weights are missing.
std::array<FeatureMap, yuNetStrides.size()> runYuNetForwardPass(const cv::Mat& image,
                                                                InstructionSet instructionSet = detectInstructionSet());

} // namespace ef
