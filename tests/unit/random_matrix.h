#pragma once

#include "core/linalg/matrix.h"

#include <opencv2/core.hpp>

namespace ef::test {

/// Independent standard normal entries.
inline Matrix generateNormalMatrix(int rowCount, int columnCount, cv::RNG& random)
{
    return Matrix::NullaryExpr(rowCount, columnCount, [&] { return static_cast<float>(random.gaussian(1)); });
}

} // namespace ef::test
