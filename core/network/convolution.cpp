#include "core/network/convolution.h"

#include "core/network/simd.h"

#include <array>
#include <cstring>
#include <functional>
#include <limits>

// Vectors are held in C arrays, because template arguments lose vector attributes.
namespace ef {
namespace {

constexpr int colourCount = 3;

float getActivationFloor(Activation activation)
{
    return activation == Activation::ReLU ? 0 : std::numeric_limits<float>::lowest();
}

FeatureMap allocateFeatureMap(cv::Size size, Eigen::Index channels)
{
    return {size, Matrix(size.area(), channels)};
}

enum class KernelKind { Dense, Depthwise };

/// A convolution of consecutive pixels.
template <KernelKind Kind>
struct ConvolutionRun {
    std::array<const float*, 3> inputRows;
    ptrdiff_t pixelCount;
    const Filter& filter;
    float floor;
    float* output;
};

/// Each pixel reads consecutive values from one input row or from three.
using DenseRun = ConvolutionRun<KernelKind::Dense>;
/// One row, from the rows above, at and below it.
using DepthwiseRun = ConvolutionRun<KernelKind::Depthwise>;

/// The inputs of a DenseRun. As constants they become address offsets, which leaves the registers to the sums.
template <int RowCount, int RunLength, int PixelStride>
struct InputLayout {
    static constexpr int rowCount = RowCount;
    static constexpr int runLength = RunLength;
    static constexpr int pixelStride = PixelStride;
};

template <int LaneCount, int VectorCount, int PixelCount, typename Layout>
[[gnu::always_inline]] inline void convolveTile(const DenseRun& run, ptrdiff_t firstPixel, ptrdiff_t firstChannel)
{
    using Vector = Simd<LaneCount>::Vector;
    const ptrdiff_t channelCount = run.filter.bias.size();
    const float* weights = run.filter.weights.data() + firstChannel;
    Vector sums[PixelCount][VectorCount];
#pragma GCC unroll 24
    for (int index = 0; index < PixelCount * VectorCount; ++index) {
        Vector bias;
        std::memcpy(&bias, run.filter.bias.data() + firstChannel + index % VectorCount * LaneCount, sizeof(Vector));
        sums[index / VectorCount][index % VectorCount] = bias;
    }
    for (int row = 0; row < Layout::rowCount; ++row) {
        const float* input = run.inputRows[row] + firstPixel * Layout::pixelStride;
#pragma GCC unroll 1
        for (int tap = 0; tap < Layout::runLength; ++tap, weights += channelCount) {
#pragma GCC unroll 24
            for (int index = 0; index < PixelCount * VectorCount; ++index) {
                Vector weight;
                std::memcpy(&weight, weights + index % VectorCount * LaneCount, sizeof(Vector));
                sums[index / VectorCount][index % VectorCount] +=
                    input[index / VectorCount * Layout::pixelStride + tap] * weight;
            }
        }
    }
    const float floor = run.floor;
    float* output = run.output + firstPixel * channelCount + firstChannel;
#pragma GCC unroll 24
    for (int index = 0; index < PixelCount * VectorCount; ++index) {
        Simd<LaneCount>::storeMaximum(output + index / VectorCount * channelCount + index % VectorCount * LaneCount,
                                      sums[index / VectorCount][index % VectorCount], floor);
    }
}

template <int LaneCount, int VectorCount, int PixelCount, typename Layout>
[[gnu::always_inline]] inline void convolveTiles(const DenseRun& run)
{
    constexpr int tailPixelCount = 4;
    for (ptrdiff_t channel = 0; channel < run.filter.bias.size(); channel += VectorCount * LaneCount) {
        ptrdiff_t pixel = 0;
        for (; pixel + PixelCount <= run.pixelCount; pixel += PixelCount)
            convolveTile<LaneCount, VectorCount, PixelCount, Layout>(run, pixel, channel);
        for (; pixel + tailPixelCount <= run.pixelCount; pixel += tailPixelCount)
            convolveTile<LaneCount, VectorCount, tailPixelCount, Layout>(run, pixel, channel);
        for (; pixel < run.pixelCount; ++pixel)
            convolveTile<LaneCount, VectorCount, 1, Layout>(run, pixel, channel);
    }
}

/// A tile has as many sums as fit in the registers.
template <int LaneCount, typename Layout>
[[gnu::always_inline]] inline void convolveInLayout(const DenseRun& run)
{
    if constexpr (LaneCount < channelGroup)
        convolveTiles<LaneCount, 2, 6, Layout>(run);
    else if (run.filter.bias.size() == channelGroup)
        convolveTiles<LaneCount, 1, 12, Layout>(run);
    else
        convolveTiles<LaneCount, 2, 12, Layout>(run);
}

template <int LaneCount>
[[gnu::always_inline]] inline void runKernel(const DenseRun& run)
{
    switch (run.filter.weights.rows()) {
    case 16:
        return convolveInLayout<LaneCount, InputLayout<1, 16, 16>>(run);
    case 32:
        return convolveInLayout<LaneCount, InputLayout<1, 32, 32>>(run);
    case 64:
        return convolveInLayout<LaneCount, InputLayout<1, 64, 64>>(run);
    default:
        return convolveInLayout<LaneCount, InputLayout<3, 3 * colourCount, 2 * colourCount>>(run);
    }
}

/// Each input column is loaded once, and added to the three outputs that it reaches.
template <int LaneCount>
[[gnu::always_inline]] inline void runKernel(const DepthwiseRun& run)
{
    using Vector = Simd<LaneCount>::Vector;
    const ptrdiff_t channelCount = run.filter.bias.size();
    const ptrdiff_t end = run.pixelCount * channelCount;
    const float floor = run.floor;
    const std::array inputRows = run.inputRows;
    float* const output = run.output;
    for (ptrdiff_t channel = 0; channel < channelCount; channel += LaneCount) {
        Vector kernel[9];
        Vector bias;
#pragma GCC unroll 9
        for (int tap = 0; tap < 9; ++tap)
            std::memcpy(&kernel[tap], run.filter.weights.data() + tap * channelCount + channel, sizeof(Vector));
        std::memcpy(&bias, run.filter.bias.data() + channel, sizeof(Vector));
        Vector left = bias;
        Vector middle = bias;
        for (ptrdiff_t offset = channel; offset < end; offset += channelCount) {
            Vector right = bias;
#pragma GCC unroll 3
            for (int row = 0; row < 3; ++row) {
                Vector value;
                std::memcpy(&value, inputRows[row] + offset, sizeof(Vector));
                right += value * kernel[3 * row];
                middle += value * kernel[3 * row + 1];
                left += value * kernel[3 * row + 2];
            }
            if (offset >= channelCount)
                Simd<LaneCount>::storeMaximum(output + offset - channelCount, left, floor);
            left = middle;
            middle = right;
        }
        Simd<LaneCount>::storeMaximum(output + end - channelCount + channel, left, floor);
    }
}

/// 2 x 2 max pooling of two consecutive rows.
struct PoolingRun {
    const float* input;
    ptrdiff_t inputWidth;
    ptrdiff_t channelCount;
    float* output;
};

template <int LaneCount>
[[gnu::always_inline]] inline void runKernel(const PoolingRun run)
{
    for (ptrdiff_t x = 0; x < run.inputWidth / 2; ++x) {
        const float* above = run.input + 2 * x * run.channelCount;
        const float* below = above + run.inputWidth * run.channelCount;
#pragma omp simd simdlen(LaneCount)
        for (ptrdiff_t channel = 0; channel < run.channelCount; ++channel) {
            const float upper =
                above[channel] > above[channel + run.channelCount] ? above[channel] : above[channel + run.channelCount];
            const float lower =
                below[channel] > below[channel + run.channelCount] ? below[channel] : below[channel + run.channelCount];
            run.output[x * run.channelCount + channel] = upper > lower ? upper : lower;
        }
    }
}

/// Returns consecutive rows of a layer's input, valid until the next call.
using RowSource = std::function<const float*(int firstRow, int rowCount)>;

/// Intermediate results are held for a few rows only, so that they stay in the cache whatever the image's size.
FeatureMap streamSeparableConvolution(cv::Size size, const RowSource& getInputRows, const SeparableConvolution& layer,
                                      InstructionSet instructionSet)
{
    constexpr int minChunkPixelCount = 48;
    const ptrdiff_t channelCount = layer.depthwise.bias.size();
    const int chunkRowCount = (minChunkPixelCount + size.width - 1) / size.width;
    const int ringRowCount = 3 * chunkRowCount;
    // A ring of pointwise results, a row of zeros, and two rows to be pooled.
    Matrix rows(ringRowCount + 3, size.width * channelCount);
    rows.row(ringRowCount).setZero();
    const auto getRingRow = [&](int y) {
        return &rows(y >= 0 && y < size.height ? y % ringRowCount : ringRowCount, 0);
    };
    const bool pools = layer.pooling == Pooling::Max;
    FeatureMap output = allocateFeatureMap(pools ? size / 2 : size, channelCount);
    int readyRowCount = 0;
    for (int y = 0; y < size.height; ++y) {
        while (readyRowCount < std::min(y + 2, size.height)) {
            const int rowCount = std::min(chunkRowCount, size.height - readyRowCount);
            dispatchKernel(DenseRun{{getInputRows(readyRowCount, rowCount)},
                                    rowCount * size.width,
                                    layer.pointwise,
                                    getActivationFloor(Activation::None),
                                    getRingRow(readyRowCount)},
                           instructionSet);
            readyRowCount += rowCount;
        }
        float* target = pools ? &rows(ringRowCount + 1 + y % 2, 0) : &output.values(y * size.width, 0);
        dispatchKernel(DepthwiseRun{{getRingRow(y - 1), getRingRow(y), getRingRow(y + 1)},
                                    size.width,
                                    layer.depthwise,
                                    getActivationFloor(layer.activation),
                                    target},
                       instructionSet);
        if (pools && y % 2 == 1)
            dispatchKernel(PoolingRun{&rows(ringRowCount + 1, 0), size.width, channelCount,
                                      &output.values(y / 2 * output.size.width, 0)},
                           instructionSet);
    }
    return output;
}

} // namespace

FeatureMap applySeparableConvolution(const FeatureMap& input, const SeparableConvolution& layer,
                                     InstructionSet instructionSet)
{
    const auto getInputRows = [&](int firstRow, int) { return &input.values(firstRow * input.size.width, 0); };
    return streamSeparableConvolution(input.size, getInputRows, layer, instructionSet);
}

FeatureMap applyInputLayers(const cv::Mat& image, cv::Size paddedSize, const Filter& stem,
                            const SeparableConvolution& layer, InstructionSet instructionSet)
{
    const cv::Size size = paddedSize / 2;
    // A ring of three image rows, with a zero pixel on the left. Row y is at (y + 1) % 3.
    Matrix imageRows = Matrix::Zero(3, (paddedSize.width + 1) * colourCount);
    const auto convertRow = [&](int y) {
        float* row = &imageRows((y + 1) % 3, 0);
        if (y < image.rows)
            std::copy_n(image.ptr(y), image.cols * colourCount, row + colourCount);
        else
            std::fill_n(row, imageRows.cols(), 0.0F);
        return row;
    };
    Matrix stemRows;
    const auto getInputRows = [&](int firstRow, int rowCount) {
        stemRows.resize(rowCount, size.width * stem.bias.size());
        for (int y = firstRow; y < firstRow + rowCount; ++y) {
            dispatchKernel(DenseRun{{&imageRows(2 * y % 3, 0), convertRow(2 * y), convertRow(2 * y + 1)},
                                    size.width,
                                    stem,
                                    getActivationFloor(Activation::ReLU),
                                    &stemRows(y - firstRow, 0)},
                           instructionSet);
        }
        return stemRows.data();
    };
    return streamSeparableConvolution(size, getInputRows, layer, instructionSet);
}

FeatureMap applyMaxPool(const FeatureMap& input)
{
    FeatureMap output = allocateFeatureMap(input.size / 2, input.values.cols());
    for (int y = 0; y < output.size.height; ++y)
        dispatchKernel(PoolingRun{&input.values(2 * y * input.size.width, 0), input.size.width, input.values.cols(),
                                  &output.values(y * output.size.width, 0)},
                       detectInstructionSet());
    return output;
}

FeatureMap upsampleAndAdd(FeatureMap fine, const FeatureMap& coarse)
{
    for (ptrdiff_t y = 0; y < fine.size.height; ++y) {
        for (ptrdiff_t x = 0; x < fine.size.width; ++x)
            fine.values.row(y * fine.size.width + x) += coarse.values.row(y / 2 * coarse.size.width + x / 2);
    }
    return fine;
}

} // namespace ef
