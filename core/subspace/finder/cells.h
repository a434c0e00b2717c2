#pragma once

#include "core/linalg/matrix.h"

#include <opencv2/core.hpp>

// The window descriptor: 8 x 8 cells of 4 x 4 pixels, each with an orientation histogram and local contrast.
namespace ef {

constexpr int finderWindow = 32; ///< The side in pixels. It frames a face as a standard crop does.
constexpr int finderStride = 2;  ///< Pixels from one window to the next.
constexpr int finderMargin = 8;  ///< How far outside a window the pixels still matter.
constexpr int cellsPerSide = 8;
constexpr int cellValues = 16;
constexpr int windowValues = cellsPerSide * cellsPerSide * cellValues;

/// A cell at every second pixel of an image. Positions are in strides.
class CellMap {
public:
    /// The image is 8-bit grey, and at least as large as a window with its margins.
    explicit CellMap(const cv::Mat& grey);

    /// How many windows fit inside the margins.
    [[nodiscard]] cv::Size getGridSize() const;
    [[nodiscard]] RowVector extractWindow(cv::Point position) const;
    /// The dot product of `weights` with the window at every position.
    [[nodiscard]] Matrix correlate(const RowVector& weights) const;

private:
    cv::Size m_size;
    Matrix m_cells; ///< One row for each cell, in row-major order.
};

} // namespace ef
