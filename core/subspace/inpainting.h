#pragma once

#include "core/subspace/pca.h"

namespace ef {

/// `pixels` (1 x d) with the entries where `occlusionMask` > 0 estimated by least squares from the others.
RowVector inpaintFace(const FaceSpace& space, const RowVector& pixels, const RowVector& occlusionMask,
                      int componentCount);

/// The baseline for inpaintFace: occluded entries are taken from the mean face.
RowVector fillWithMean(const FaceSpace& space, const RowVector& pixels, const RowVector& occlusionMask);

} // namespace ef
