#pragma once

#include "core/base/task_context.h"
#include "core/linalg/matrix.h"

#include <vector>

namespace ef {

struct ClusterConstraints {
    /// Empty, or one for each row. Rows with the same value from 0 on form a group that never merges with another such.
    std::vector<int> fixedGroups{};
    /// Empty, or one for each row. These rows may join a group, but never start one or move its mean.
    std::vector<bool> isUnreliable{};
};

/// Groups unit embeddings (n x d) by person: average linkage on the normalised score (see docs/methods.md).
/// Returns each row's group, numbered from 0 in descending order of size, or -1 for a row in none.
/// Rows with the same photo index share a group only if `constraints` fixes them there. Memory is linear in n.
std::vector<int> clusterEmbeddings(const Matrix& embeddings, const std::vector<int>& photoIndices,
                                   const TaskContext& task = {}, const ClusterConstraints& constraints = {});

} // namespace ef
