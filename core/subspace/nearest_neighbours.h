#pragma once

#include "core/linalg/matrix.h"

namespace ef {

/// The rows nearest to a face, on as many components as it has, nearest first.
std::vector<int> findNearestRows(const Matrix& weights, const RowVector& face, int count);

} // namespace ef
