#include "core/recognition/texture_features.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"

#include <opencv2/imgproc.hpp>

#include <numbers>
#include <span>

namespace ef {
namespace {

constexpr int patchSide = 72;
constexpr int patternGrid = 8;
constexpr int patternBins = 64;
constexpr int edgeGrid = 14;
constexpr int edgeBins = 12;

struct FeatureBlock {
    int grid;
    int bins;
    float weight;

    /// The face's two halves are pooled into one.
    [[nodiscard]] constexpr int cells() const { return grid * grid / 2; }
    [[nodiscard]] constexpr int size() const { return cells() * bins; }
};

constexpr std::array<FeatureBlock, 3> featureBlocks{
    {{patternGrid, patternBins, 1}, {patternGrid, patternBins, 0.9F}, {edgeGrid, edgeBins, 1.5F}}};

/// Six cosine filters, each as its vertical and horizontal frequency, the latter at most 2. Their signs make a 6-bit
/// pattern.
struct FilterBank {
    int width;
    std::array<std::array<int, 2>, 6> frequencies;
};

/// First-order gradients are excluded, because they depend on the illumination.
constexpr FilterBank coarseFilters{7, {{{1, 1}, {0, 2}, {2, 0}, {2, 1}, {1, 2}, {3, 0}}}};
constexpr FilterBank fineFilters{5, {{{0, 1}, {1, 0}, {1, 1}, {0, 2}, {2, 0}, {2, 1}}}};

using Plane = cv::Mat_<float>;

/// The displacement of each crop pixel under yaw, relative to the nose: a cylinder with a nose bump.
const Plane& getDepthMap()
{
    static const Plane depthMap = [] {
        Plane depth(cropSide, cropSide);
        depth.forEach([](float& value, const int* at) {
            const float x = (static_cast<float>(at[1]) + 0.5F) / cropSide - 0.5F;
            const float y = (static_cast<float>(at[0]) + 0.5F) / cropSide - 0.6F;
            const float nose = 0.5F * std::exp(-x * x / 0.0081F - y * y / 0.0196F);
            value = nose + 2.5F * (std::sqrt(std::max(0.01F, 1 - x * x / 0.27F)) - 0.92F);
        });
        return depth;
    }();
    return depthMap;
}

/// The frontalised centre of the crop, in log intensity so that a gain change is only an offset.
Plane frontalisePatch(const cv::Mat& crop, float yaw)
{
    static const std::array<float, 256> logarithms = [] {
        std::array<float, 256> table{};
        for (int level = 0; level < 256; ++level)
            table[level] = std::log(static_cast<float>(level) + 1.5F);
        return table;
    }();
    constexpr int left = 4;
    constexpr int top = 5;
    Plane patch(patchSide, patchSide);
    for (int y = 0; y < patchSide; ++y) {
        const uchar* line = crop.ptr(y + top);
        const float* depth = getDepthMap()[y + top] + left;
        float* out = patch[y];
        for (int x = 0; x < patchSide; ++x) {
            const float from =
                std::clamp(static_cast<float>(x + left) + depth[x] * yaw * cropSide, 0.0F, cropSide - 1.001F);
            const int whole = static_cast<int>(from);
            const float before = logarithms[line[whole]];
            out[x] = before + (from - static_cast<float>(whole)) * (logarithms[line[whole + 1]] - before);
        }
    }
    return patch;
}

/// A high-pass filter that removes shading. A smaller `sigma`, in pixels, removes more.
Plane removeShading(const Plane& patch, double sigma)
{
    Plane shading;
    cv::resize(patch, shading, {}, 0.5, 0.5, cv::INTER_AREA);
    cv::GaussianBlur(shading, shading, {13, 13}, sigma / 2, 0, cv::BORDER_REPLICATE);
    cv::resize(shading, shading, patch.size());
    return patch - shading;
}

/// Bilinear votes into a grid of histograms: along each line first, then that line into two rows of cells.
template <typename Vote>
Matrix poolHistograms(int grid, int bins, const Vote& vote)
{
    std::array<int, patchSide> cell{};
    std::array<float, patchSide> fraction{};
    for (int at = 0; at < patchSide; ++at) {
        const float position = std::clamp((static_cast<float>(at) + 0.5F) * static_cast<float>(grid) / patchSide - 0.5F,
                                          0.0F, static_cast<float>(grid) - 1.0001F);
        cell[at] = static_cast<int>(position);
        fraction[at] = position - static_cast<float>(cell[at]);
    }
    Matrix histograms = Matrix::Zero(grid, Eigen::Index{grid} * bins);
    RowVector line(histograms.cols());
    for (int y = 0; y < patchSide; ++y) {
        line.setZero();
        for (int x = 0; x < patchSide; ++x) {
            float* const first = &line[Eigen::Index{cell[x]} * bins];
            vote(y, x, [&](int bin, float amount) {
                first[bin] += amount * (1 - fraction[x]);
                first[bins + bin] += amount * fraction[x];
            });
        }
        histograms.row(cell[y]) += (1 - fraction[y]) * line;
        histograms.row(cell[y] + 1) += fraction[y] * line;
    }
    return histograms;
}

/// out[i] = the sum over t of in[i + t * stride] * cos(pi * frequency * (t + 1/2) / Width)
template <int Width>
void filterByCosine(const float* in, ptrdiff_t stride, int frequency, std::span<float> out)
{
    // The wave is even or odd about its middle, so opposite taps share a product.
    constexpr int middle = Width / 2;
    std::array<float, middle + 1> wave{};
    for (int tap = 0; tap <= middle; ++tap)
        wave[tap] = static_cast<float>(std::cos(std::numbers::pi * frequency * (tap + 0.5) / Width));
    const auto shifted = [&](int tap) { return Eigen::Map<const Eigen::ArrayXf>(in + tap * stride, std::ssize(out)); };
    Eigen::Map<Eigen::ArrayXf> result(out.data(), std::ssize(out));
    [&]<int... Tap>(std::integer_sequence<int, Tap...>) {
        if (frequency % 2 == 0)
            result = ((wave[Tap] * (shifted(Tap) + shifted(Width - 1 - Tap))) + ... + (wave[middle] * shifted(middle)));
        else
            result = ((wave[Tap] * (shifted(Tap) - shifted(Width - 1 - Tap))) + ...);
    }(std::make_integer_sequence<int, middle>());
}

template <const FilterBank& Bank>
Matrix computePatternHistograms(const Plane& patch)
{
    // The padded patch is filtered as one long line; what wraps round lands in columns that are never read.
    constexpr int margin = Bank.width / 2;
    constexpr int stride = patchSide + 2 * margin;
    Plane padded;
    cv::copyMakeBorder(patch, padded, margin, margin, margin, margin, cv::BORDER_REPLICATE);
    std::array<float, size_t{stride} * stride> across{};
    std::array<float, size_t{stride} * patchSide> response{};
    std::array<int, response.size()> patterns{};
    for (int horizontal = 0; horizontal <= 2; ++horizontal) {
        filterByCosine<Bank.width>(padded[0], 1, horizontal, std::span(across).first(across.size() - Bank.width + 1));
        for (int bit = 0; bit < 6; ++bit) {
            if (Bank.frequencies[bit][1] != horizontal)
                continue;
            filterByCosine<Bank.width>(across.data(), stride, Bank.frequencies[bit][0], response);
            // Flat areas must not turn rounding error into patterns.
            for (size_t pixel = 0; pixel < patterns.size(); ++pixel)
                patterns[pixel] |= response[pixel] > 1e-4F ? 32 >> bit : 0;
        }
    }
    return poolHistograms(patternGrid, patternBins,
                          [&](int y, int x, const auto& add) { add(patterns[y * stride + x], 1); })
        .cwiseSqrt();
}

/// The bits that a mirror flips: those of filters with an odd horizontal frequency.
int getMirrorMask(const FilterBank& bank)
{
    int mask = 0;
    for (const auto& [vertical, horizontal] : bank.frequencies)
        mask = mask << 1 | horizontal % 2;
    return mask;
}

Matrix computeEdgeHistograms(const Plane& patch)
{
    Plane across;
    Plane down;
    cv::Sobel(patch, across, CV_32F, 1, 0, 1, 1, 0, cv::BORDER_REPLICATE);
    cv::Sobel(patch, down, CV_32F, 0, 1, 1, 1, 0, cv::BORDER_REPLICATE);
    Plane strength;
    Plane angle;
    cv::cartToPolar(across, down, strength, angle, true);
    // The power 3/4 stops the edge of a shadow from dominating the histogram.
    cv::sqrt(strength, across);
    cv::sqrt(strength.mul(across), strength);
    const float* angles = angle[0];
    const float* strengths = strength[0];
    Matrix histograms = poolHistograms(edgeGrid, edgeBins, [&](int y, int x, const auto& add) {
        const int pixel = y * patchSide + x;
        const float position = std::min(angles[pixel] * (edgeBins / 360.0F), edgeBins - 1e-3F);
        const int bin = static_cast<int>(position);
        const float upperVote = strengths[pixel] * (position - static_cast<float>(bin));
        add(bin, strengths[pixel] - upperVote);
        add(bin + 1 == edgeBins ? 0 : bin + 1, upperVote);
    });

    Eigen::Map<Matrix> cells(histograms.data(), Eigen::Index{edgeGrid} * edgeGrid, edgeBins);
    Eigen::VectorXf energy = cells.rowwise().sum();
    Plane around(edgeGrid, edgeGrid, energy.data());
    cv::blur(around.clone(), around, {3, 3}, {-1, -1}, cv::BORDER_REPLICATE);
    cells.array().colwise() /= energy.array().max(0.0F) + 0.02F * energy.mean() + 1e-3F;
    return histograms.cwiseSqrt();
}

/// Adds the mirrored right half to the left one. The half that faces the camera has the larger weight.
template <typename Mirror>
RowVector poolMirroredHalves(const Matrix& histograms, const FeatureBlock& block, float yaw,
                             const Mirror& getMirroredBin)
{
    const float yawWeight = 0.6F * std::tanh(yaw / 0.08F);
    RowVector half(block.size());
    float* out = half.data();
    for (int y = 0; y < block.grid; ++y) {
        for (int x = 0; x < block.grid / 2; ++x) {
            for (int bin = 0; bin < block.bins; ++bin) {
                *out++ = (1 + yawWeight) * histograms(y, x * block.bins + bin) +
                         (1 - yawWeight) * histograms(y, (block.grid - 1 - x) * block.bins + getMirroredBin(bin));
            }
        }
    }
    return block.weight * half.normalized();
}

} // namespace

int getTextureFeatureCount()
{
    return featureBlocks[0].size() + featureBlocks[1].size() + featureBlocks[2].size();
}

RowVector extractTextureFeatures(const cv::Mat& crop, float yaw)
{
    const Plane patch = frontalisePatch(crop, yaw);
    const auto makeMirrorMapping = [](const FilterBank& bank) {
        return [mask = getMirrorMask(bank)](int bin) { return bin ^ mask; };
    };
    RowVector features(getTextureFeatureCount());
    features << poolMirroredHalves(computePatternHistograms<coarseFilters>(patch), featureBlocks[0], yaw,
                                   makeMirrorMapping(coarseFilters)),
        poolMirroredHalves(computePatternHistograms<fineFilters>(removeShading(patch, 4.6)), featureBlocks[1], yaw,
                           makeMirrorMapping(fineFilters)),
        poolMirroredHalves(computeEdgeHistograms(removeShading(patch, 3)), featureBlocks[2], yaw,
                           [](int bin) { return (edgeBins * 3 / 2 - bin) % edgeBins; });
    return features;
}

Matrix extractTextureMatrix(const Faces& faces, const TaskContext& task)
{
    Matrix rows(getElementCount(faces), getTextureFeatureCount());
    parallelFor(
        getElementCount(faces), [&](int index) { rows.row(index) = extractAugmentedFeatures(*faces[index], 0); }, task);
    return rows;
}

RowVector extractAugmentedFeatures(const Face& face, int variant)
{
    if (variant == 0)
        return extractTextureFeatures(face.getCrop(), face.getYaw());
    cv::RNG random(qHashBits(face.getCrop().ptr(), face.getCrop().total(), 0) +
                   static_cast<size_t>(variant) * 0x9E3779B97F4A7C15);
    const auto normal = [&](double deviation) { return static_cast<float>(random.gaussian(deviation)); };
    const float zoom = 1 + normal(0.03);
    const float roll = normal(0.04);
    const std::array<float, 4> displacements{normal(1.2), normal(1.2), normal(3), normal(3)};
    cv::Mat_<cv::Point2f> from(cropSide, cropSide);
    for (int y = 0; y < cropSide; ++y) {
        for (int x = 0; x < cropSide; ++x) {
            const cv::Point2f at = cv::Point(x - cropSide / 2, y - cropSide / 2);
            const float depth = getDepthMap()(y, x);
            from(y, x) = {cropSide / 2.0F + zoom * at.x - roll * at.y + displacements[0] + depth * displacements[2],
                          cropSide / 2.0F + zoom * at.y + roll * at.x + displacements[1] + depth * displacements[3]};
        }
    }
    cv::Mat crop;
    cv::remap(face.getCrop(), crop, from, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    if (variant % 3 == 2)
        cv::GaussianBlur(crop, crop, {}, random.uniform(0.8, 1.8));
    if (variant % 3 == 1) {
        cv::Mat noise(crop.size(), CV_16S);
        random.fill(noise, cv::RNG::NORMAL, 0, 4);
        cv::add(crop, noise, crop, {}, CV_8U);
    }
    return extractTextureFeatures(crop, face.getYaw());
}

RowVector centreHistograms(RowVector features)
{
    float* start = features.data();
    for (const FeatureBlock& block : featureBlocks) {
        Eigen::Map<Matrix> cells(start, block.cells(), block.bins);
        cells.rowwise() -= cells.colwise().mean().eval();
        start += block.size();
    }
    return features;
}

} // namespace ef
