#pragma once

#include "core/linalg/matrix.h"

namespace ef {

/// The row indices of each k-means cluster that has at least `minClusterSize` rows. There are at most
/// `maxClusterCount`, fewer if `rows` (n x d) is small. Throws Error if there is none.
std::vector<std::vector<int>> clusterRows(Matrix rows, int maxClusterCount, int minClusterSize, unsigned seed = 0);

} // namespace ef
