#include "core/network/winograd_convolution.h"

#include "core/linalg/linear_algebra.h"
#include "core/network/resnet_format.h"
#include "core/network/simd.h"

#include <cstring>

// The transforms are those of Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks" (2016).
// Vectors are held in C arrays, because template arguments lose vector attributes.

namespace ef {
namespace {

constexpr int outputTileSide = 4;
constexpr int inputTileSide = 6;
constexpr int tilePositionCount = inputTileSide * inputTileSide;
constexpr int registerTileCount = 5; ///< Tiles whose sums are in registers at once.
constexpr int batchTileCount = 25;   ///< Tiles whose transformed values stay in the level 2 cache.

struct WinogradRun {
    const DenseConvolution& layer;
    const Matrix& filters;
    const PaddedTensor& input;
    PaddedTensor& output;
};

template <typename Vector>
[[gnu::always_inline]] inline void transformInputLine(const Vector (&in)[inputTileSide], float* out, ptrdiff_t stride)
{
    const Vector evenNear = in[4] - 4 * in[2];
    const Vector oddNear = in[3] - 4 * in[1];
    const Vector evenFar = in[4] - in[2];
    const Vector oddFar = 2 * (in[3] - in[1]);
    const Vector result[] = {
        4 * in[0] - 5 * in[2] + in[4], evenNear + oddNear, evenNear - oddNear, evenFar + oddFar, evenFar - oddFar,
        4 * in[1] - 5 * in[3] + in[5]};
#pragma GCC unroll 6
    for (int index = 0; index < inputTileSide; ++index)
        std::memcpy(out + index * stride, &result[index], sizeof(Vector));
}

template <typename Vector>
[[gnu::always_inline]] inline void transformOutputLine(const Vector (&in)[inputTileSide], Vector (&out)[outputTileSide])
{
    const Vector nearSum = in[1] + in[2];
    const Vector nearDifference = in[1] - in[2];
    const Vector farSum = in[3] + in[4];
    const Vector farDifference = in[3] - in[4];
    out[0] = in[0] + nearSum + farSum;
    out[1] = nearDifference + 2 * farDifference;
    out[2] = nearSum + 4 * farSum;
    out[3] = nearDifference + 8 * farDifference + in[5];
}

template <typename Vector>
[[gnu::always_inline]] inline void loadLine(Vector (&line)[inputTileSide], const float* values, ptrdiff_t stride)
{
#pragma GCC unroll 6
    for (int index = 0; index < inputTileSide; ++index)
        std::memcpy(&line[index], values + index * stride, sizeof(Vector));
}

/// Writes the tile's channels at each of its positions, `stride` values apart.
template <int LaneCount>
[[gnu::always_inline]] inline void transformInputTile(const PaddedTensor& input, int top, int left, float* transformed,
                                                      ptrdiff_t stride)
{
    using Vector = Simd<LaneCount>::Vector;
    // A tile that overhangs the tensor repeats its border of zeros.
    const float* rows[inputTileSide];
    ptrdiff_t columnOffsets[inputTileSide];
    for (int index = 0; index < inputTileSide; ++index) {
        rows[index] = input.getPixel(std::min(top + index - 1, input.getSize()), 0).data();
        columnOffsets[index] = ptrdiff_t{std::min(left + index - 1, input.getSize())} * input.getChannelCount();
    }
    for (int channel = 0; channel < input.getChannelCount(); channel += LaneCount) {
        alignas(Vector) float columns[inputTileSide][inputTileSide * LaneCount];
        Vector line[inputTileSide];
        for (int row = 0; row < inputTileSide; ++row) {
#pragma GCC unroll 6
            for (int column = 0; column < inputTileSide; ++column)
                std::memcpy(&line[column], rows[row] + columnOffsets[column] + channel, sizeof(Vector));
            transformInputLine(line, &columns[0][0] + row * LaneCount, inputTileSide * LaneCount);
        }
        for (int column = 0; column < inputTileSide; ++column) {
            loadLine(line, columns[column], LaneCount);
            transformInputLine(line, transformed + column * stride + channel, inputTileSide * stride);
        }
    }
}

template <int LaneCount>
[[gnu::always_inline]] inline void accumulateOutputTile(const WinogradRun& run, int top, int left,
                                                        const float* products, ptrdiff_t stride)
{
    using Vector = Simd<LaneCount>::Vector;
    const ptrdiff_t channelCount = run.layer.outputChannelCount;
    const int rowCount = std::min(outputTileSide, run.input.getSize() - top);
    const int columnCount = std::min(outputTileSide, run.input.getSize() - left);
    const ptrdiff_t rowStride = (run.output.getSize() + 2) * channelCount;
    float* corner = run.output.getPixel(top, left).data();
    for (int channel = 0; channel < channelCount; channel += LaneCount) {
        Vector rows[inputTileSide][outputTileSide];
        Vector line[inputTileSide];
        for (int row = 0; row < inputTileSide; ++row) {
            loadLine(line, products + row * inputTileSide * stride + channel, stride);
            transformOutputLine(line, rows[row]);
        }
        Vector bias;
        std::memcpy(&bias, run.layer.getBiases() + channel, sizeof(Vector));
        for (int column = 0; column < columnCount; ++column) {
#pragma GCC unroll 6
            for (int row = 0; row < inputTileSide; ++row)
                line[row] = rows[row][column];
            Vector sums[outputTileSide];
            transformOutputLine(line, sums);
#pragma GCC unroll 4
            for (int row = 0; row < rowCount; ++row)
                Simd<LaneCount>::accumulateMaximum(corner + row * rowStride + column * channelCount + channel,
                                                   sums[row] + bias, 0);
        }
    }
}

/// products = inputs x filters, for the first `tileCount` tiles at one position.
template <int LaneCount>
[[gnu::always_inline]] inline void multiplyTiles(const WinogradRun& run, int position, int tileCount,
                                                 const float* inputs, float* products)
{
    using Vector = Simd<LaneCount>::Vector;
    const ptrdiff_t inputCount = run.layer.inputChannelCount;
    const ptrdiff_t outputCount = run.layer.outputChannelCount;
    for (int channel = 0; channel < outputCount; channel += 2 * LaneCount) {
        const float* filters =
            &run.filters(channel / filterGroupSize * tilePositionCount + position, channel % filterGroupSize);
        for (int first = 0; first < tileCount; first += registerTileCount) {
            const float* tiles[registerTileCount];
#pragma GCC unroll 5
            for (int tile = 0; tile < registerTileCount; ++tile)
                tiles[tile] = inputs + (first + tile) * inputCount;
            Vector sums[registerTileCount][2] = {};
            Simd<LaneCount>::accumulateProducts(sums, tiles, 0, inputCount, filters, filterGroupSize);
#pragma GCC unroll 10
            for (int index = 0; index < 2 * registerTileCount; ++index) {
                const Vector sum = sums[index / 2][index % 2];
                std::memcpy(products + (first + index / 2) * outputCount + channel + index % 2 * LaneCount, &sum,
                            sizeof(Vector));
            }
        }
    }
}

template <int LaneCount>
[[gnu::always_inline]] inline void runKernel(const WinogradRun& run)
{
    const int tilesPerRow = (run.input.getSize() + outputTileSide - 1) / outputTileSide;
    const ptrdiff_t inputCount = run.layer.inputChannelCount;
    const ptrdiff_t outputCount = run.layer.outputChannelCount;
    // One row for each position. The extra cache line keeps a tile's positions out of one cache set.
    constexpr int rowPadding = 16;
    Matrix inputs(tilePositionCount, batchTileCount * inputCount + rowPadding);
    Matrix products(tilePositionCount, batchTileCount * outputCount + rowPadding);
    for (int first = 0; first < tilesPerRow * tilesPerRow; first += batchTileCount) {
        const int tileCount = std::min(batchTileCount, tilesPerRow * tilesPerRow - first);
        const auto getCorner = [&](int tile) {
            return std::pair((first + tile) / tilesPerRow * outputTileSide,
                             (first + tile) % tilesPerRow * outputTileSide);
        };
        for (int tile = 0; tile < tileCount; ++tile) {
            const auto [top, left] = getCorner(tile);
            transformInputTile<LaneCount>(run.input, top, left, &inputs(0, tile * inputCount), inputs.cols());
        }
        // The last register tile is filled up with zeros.
        inputs.middleCols(tileCount * inputCount, (batchTileCount - tileCount) % registerTileCount * inputCount)
            .setZero();
        for (int position = 0; position < tilePositionCount; ++position)
            multiplyTiles<LaneCount>(run, position, tileCount, &inputs(position, 0), &products(position, 0));
        for (int tile = 0; tile < tileCount; ++tile) {
            const auto [top, left] = getCorner(tile);
            accumulateOutputTile<LaneCount>(run, top, left, &products(0, tile * outputCount), products.cols());
        }
    }
}

} // namespace

WinogradConvolution::WinogradConvolution(const DenseConvolution& layer)
    : m_layer(layer), m_filters(layer.outputChannelCount / filterGroupSize * tilePositionCount,
                                layer.inputChannelCount * filterGroupSize)
{
    const Matrix lineTransform = Matrix{{6, 0, 0}, {-4, -4, -4}, {-4, 4, -4}, {1, 2, 4}, {1, -2, 4}, {0, 0, 24}} / 24;
    const Matrix tileTransform =
        Matrix::NullaryExpr(tilePositionCount, 9, [&](Eigen::Index position, Eigen::Index tap) {
            return lineTransform(position / inputTileSide, tap / 3) * lineTransform(position % inputTileSide, tap % 3);
        });
    for (int channel = 0; channel < layer.outputChannelCount; channel += filterGroupSize) {
        const float* packed = layer.parameters + getPackedFilterOffset(channel, 0, layer.getTapCount());
        m_filters.middleRows(channel / filterGroupSize * tilePositionCount, tilePositionCount) =
            multiplyMatrices(tileTransform, Matrix::Map(packed, 9, m_filters.cols()));
    }
}

void WinogradConvolution::accumulate(const PaddedTensor& input, PaddedTensor& output,
                                     InstructionSet instructionSet) const
{
    dispatchKernel(WinogradRun{m_layer, m_filters, input, output}, instructionSet);
}

} // namespace ef
