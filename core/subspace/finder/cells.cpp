#include "core/subspace/finder/cells.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

constexpr int cellDirections = 12;
constexpr int cellStep = finderWindow / cellsPerSide / finderStride;
constexpr int marginSteps = finderMargin / finderStride;

/// For each block of 2 x 2 pixels, the mean gradient magnitude in each orientation bin, and in total.
std::pair<cv::Mat, cv::Mat> computeOrientationBlocks(const cv::Mat& pixels)
{
    cv::Mat gradientX;
    cv::Mat gradientY;
    cv::Mat magnitudes;
    cv::Mat angles;
    cv::Sobel(pixels, gradientX, CV_32F, 1, 0, 1, 0.25);
    cv::Sobel(pixels, gradientY, CV_32F, 0, 1, 1, 0.25);
    cv::cartToPolar(gradientX, gradientY, magnitudes, angles, true);
    cv::Mat blocks = cv::Mat::zeros(pixels.size() / 2, CV_32FC(cellDirections));
    for (int y = 0; y < pixels.rows; ++y) {
        const float* magnitude = magnitudes.ptr<float>(y);
        const float* angle = angles.ptr<float>(y);
        auto* row = blocks.ptr<float>(y / 2);
        for (int x = 0, width = pixels.cols; x < width; ++x) {
            const float binPosition = angle[x] * (cellDirections / 360.0F);
            const int lower = std::min(static_cast<int>(binPosition), cellDirections - 1);
            const float upperVote = magnitude[x] * (binPosition - static_cast<float>(lower));
            const int block = x / 2 * cellDirections;
            row[block + lower] += magnitude[x] - upperVote;
            row[block + (lower + 1 == cellDirections ? 0 : lower + 1)] += upperVote;
        }
    }
    cv::resize(magnitudes, magnitudes, blocks.size(), 0, 0, cv::INTER_AREA);
    return {blocks, magnitudes * 4};
}

} // namespace

CellMap::CellMap(const cv::Mat& grey) : m_size(grey.size() / 2), m_cells(m_size.area(), cellValues)
{
    cv::Mat pixels;
    grey(cv::Rect({}, m_size * 2)).convertTo(pixels, CV_32F);
    auto [directions, energy] = computeOrientationBlocks(pixels);
    const cv::Matx14f tentKernel(0.125F, 0.375F, 0.375F, 0.125F);
    cv::Mat pooled;
    cv::sepFilter2D(directions, pooled, CV_32F, tentKernel, tentKernel, {1, 1});

    // Normalising by local energy removes illumination. The floor avoids amplifying noise in flat regions.
    constexpr double energyFloor = 6;
    const cv::Matx16f energyKernel(0.1F, 0.18F, 0.22F, 0.22F, 0.18F, 0.1F);
    cv::sepFilter2D(energy, energy, CV_32F, energyKernel, energyKernel, {2, 2}, energyFloor);

    cv::Mat contrast;
    cv::Mat surround;
    cv::resize(pixels, contrast, m_size, 0, 0, cv::INTER_AREA);
    cv::GaussianBlur(contrast, surround, {9, 9}, 2);
    contrast -= surround;
    cv::copyMakeBorder(contrast, contrast, 0, 1, 0, 1, cv::BORDER_REPLICATE);

    constexpr float contrastWeight = 0.15F;
    // The square root brings the values closer to the normal distribution that a subspace assumes.
    cv::sqrt(pooled, pooled);
    for (int y = 0; y < m_size.height; ++y) {
        const float* source = pooled.ptr<float>(y);
        const float* localEnergy = energy.ptr<float>(y);
        const float* upper = contrast.ptr<float>(y);
        const float* lower = contrast.ptr<float>(y + 1);
        float* cell = m_cells.row(Eigen::Index{y} * m_size.width).data();
        for (int x = 0; x < m_size.width; ++x, cell += cellValues, source += cellDirections) {
            using Directions = Eigen::Array<float, cellDirections, 1>;
            const float gain = 1 / localEnergy[x];
            Directions::Map(cell) = Directions::Map(source) * std::sqrt(gain);
            Eigen::Array4f::Map(cell + cellDirections) =
                Eigen::Array4f(upper[x], upper[x + 1], lower[x], lower[x + 1]) * (contrastWeight * gain);
        }
    }
}

cv::Size CellMap::getGridSize() const
{
    constexpr int footprint = finderWindow / finderStride + 2 * marginSteps - 1;
    return {m_size.width - footprint, m_size.height - footprint};
}

RowVector CellMap::extractWindow(cv::Point position) const
{
    RowVector values(windowValues);
    float* next = values.data();
    for (int y = 0; y < cellsPerSide; ++y) {
        const int first = (marginSteps + position.y + y * cellStep) * m_size.width + marginSteps + position.x;
        for (int x = 0; x < cellsPerSide; ++x)
            next = std::copy_n(&m_cells(first + x * cellStep, 0), cellValues, next);
    }
    return values;
}

Matrix CellMap::correlate(const RowVector& weights) const
{
    const cv::Size count = getGridSize();
    const Matrix cellWeights = Matrix::Map(weights.data(), windowValues / cellValues, cellValues);
    Matrix sums = Matrix::Zero(count.height, count.width);
    Matrix responses(cellWeights.rows(), m_size.width);
    for (int row = 0; row < count.height + (cellsPerSide - 1) * cellStep; ++row) {
        // What each cell of this row adds to a window, for each position that it can have in one.
        const int first = (marginSteps + row) * m_size.width;
        responses.noalias() = cellWeights * m_cells.middleRows(first, m_size.width).transpose();
        for (int cellIndex = 0; cellIndex < responses.rows(); ++cellIndex) {
            const int top = row - cellIndex / cellsPerSide * cellStep;
            const int left = marginSteps + cellIndex % cellsPerSide * cellStep;
            if (top >= 0 && top < count.height)
                sums.row(top) += responses.row(cellIndex).segment(left, count.width);
        }
    }
    return sums;
}

} // namespace ef
