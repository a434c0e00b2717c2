#include "core/network/dense_convolution.h"

#include "core/network/resnet_format.h"
#include "core/network/simd.h"

#include <cstring>
#include <limits>

namespace ef {
namespace {

/// A layer, and the top left input and the output of each of its output pixels.
struct DirectRun {
    const DenseConvolution& layer;
    std::vector<const float*> inputs;
    std::vector<float*> outputs;
    std::ptrdiff_t inputRowStride;
};

/// Two vectors of output channels for PixelCount pixels, summed in registers.
template <int LaneCount, int PixelCount>
[[gnu::always_inline]] inline void accumulateTile(const DirectRun& run, int firstPixel, int firstChannel)
{
    const DenseConvolution& layer = run.layer;
    using Vector = Simd<LaneCount>::Vector;
    const float* filters = layer.parameters + getPackedFilterOffset(firstChannel, 0, layer.getTapCount());
    const float* const* inputs = run.inputs.data() + firstPixel;
    const std::ptrdiff_t rowLength = std::ptrdiff_t{layer.kernelSize} * layer.inputChannelCount;
    Vector sums[PixelCount][2] = {}; // A template argument would lose the vector attribute.
    for (std::ptrdiff_t row = 0; row < layer.kernelSize; ++row) {
        const std::ptrdiff_t rowStart = row * run.inputRowStride;
        Simd<LaneCount>::accumulateProducts(sums, inputs, rowStart, rowStart + rowLength,
                                            filters + row * rowLength * filterGroupSize, filterGroupSize);
    }
    const float* biases = layer.getBiases();
    const float minimum = layer.hasRelu ? 0 : std::numeric_limits<float>::lowest();
#pragma GCC unroll 16
    for (int index = 0; index < 2 * PixelCount; ++index) {
        const int channel = firstChannel + index % 2 * LaneCount;
        float* output = run.outputs[firstPixel + index / 2] + channel;
        Vector bias;
        std::memcpy(&bias, biases + channel, sizeof(Vector));
        Simd<LaneCount>::accumulateMaximum(output, sums[index / 2][index % 2] + bias, minimum);
    }
}

/// Channels are the outer loop, so that their filters stay in the cache for all pixels.
template <int LaneCount>
[[gnu::always_inline]] inline void runKernel(const DirectRun& run)
{
    constexpr int tilePixelCount = LaneCount == 16 ? 8 : LaneCount == 8 ? 6 : 4;
    const auto pixelCount = static_cast<int>(run.inputs.size());
    for (int channel = 0; channel < run.layer.outputChannelCount; channel += 2 * LaneCount) {
        int pixel = 0;
        for (; pixel + tilePixelCount <= pixelCount; pixel += tilePixelCount)
            accumulateTile<LaneCount, tilePixelCount>(run, pixel, channel);
        for (; pixel + 4 <= pixelCount; pixel += 4)
            accumulateTile<LaneCount, 4>(run, pixel, channel);
        for (; pixel < pixelCount; ++pixel)
            accumulateTile<LaneCount, 1>(run, pixel, channel);
    }
}

} // namespace

PaddedTensor::PaddedTensor(int size, int channelCount)
    : m_size(size), m_values(Matrix::Zero(Eigen::Index{size + 2} * (size + 2), channelCount))
{
}

void accumulateConvolution(const DenseConvolution& layer, const PaddedTensor& input, PaddedTensor& output,
                           InstructionSet instructionSet)
{
    const int outputSize = layer.getOutputSize(input.getSize());
    DirectRun run{layer, {}, {}, std::ptrdiff_t{input.getSize() + 2} * input.getChannelCount()};
    for (int y = 0; y < outputSize; ++y) {
        for (int x = 0; x < outputSize; ++x) {
            run.inputs.push_back(
                input.getPixel(y * layer.stride - layer.padding, x * layer.stride - layer.padding).data());
            run.outputs.push_back(output.getPixel(y, x).data());
        }
    }
    dispatchKernel(run, instructionSet);
}

} // namespace ef
