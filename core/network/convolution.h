#pragma once

#include "core/linalg/matrix.h"
#include "core/network/instruction_set.h"

#include <opencv2/core.hpp>

// The layer types of YuNet. With so few channels, a channels-last (NHWC) layout makes them faster than
// cv::dnn's.
namespace ef {

/// Layers work on this many channels at once, so every one of them gives a multiple of it.
constexpr int channelGroup = 16;

struct FeatureMap {
    cv::Size size;
    Matrix values; ///< One row for each pixel, line by line, and one column for each channel.
};

struct Filter {
    Matrix weights; ///< One row for each input, and one column for each channel of the result.
    RowVector bias;
};

enum class Activation { None, ReLU };
enum class Pooling { None, Max };

/// A 1 x 1 convolution, then a 3 x 3 convolution of each channel on its own. It has 16, 32 or 64 input channels.
struct SeparableConvolution {
    Filter pointwise;
    Filter depthwise;
    Activation activation = Activation::ReLU;
    Pooling pooling = Pooling::None; ///< Max is applyMaxPool on the result.
};

FeatureMap applySeparableConvolution(const FeatureMap& input, const SeparableConvolution& layer,
                                     InstructionSet instructionSet);
/// `stem`, a 3 x 3 convolution of stride 2 with ReLU, over a BGR image that is zero-padded to `paddedSize`; then
/// `layer`.
FeatureMap applyInputLayers(const cv::Mat& image, cv::Size paddedSize, const Filter& stem,
                            const SeparableConvolution& layer, InstructionSet instructionSet);
/// 2 x 2 max pooling with stride 2.
FeatureMap applyMaxPool(const FeatureMap& input);
/// Adds `coarse`, upsampled 2x by nearest neighbour, to `fine`.
FeatureMap upsampleAndAdd(FeatureMap fine, const FeatureMap& coarse);

} // namespace ef
