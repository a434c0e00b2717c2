#pragma once

#include "core/recognition/gallery.h"

namespace ef {

/// For each face, the first face of its group: faces of one person that are one image resized, recoloured,
/// recropped or mirrored, or frames of one capture session.
/// The default `similarity` favours grouping, which prevents leakage between training and test sets.
std::vector<int> groupNearDuplicates(const Gallery& gallery, const TaskContext& task = {}, float similarity = 0.84F);

/// Assigns each person's groups to folds of about equal size, in an order fixed by `seed`. Returns each face's fold.
/// With `staggerFolds`, people start at different folds; otherwise all start at fold 0.
std::vector<int> assignGroupedFolds(const Gallery& gallery, const std::vector<int>& groups, int foldCount,
                                    unsigned seed, bool staggerFolds);

} // namespace ef
