#pragma once

#include "core/subspace/pca.h"

namespace ef {

/// A face and all its weights, so that any K costs one product.
struct ProjectedFace {
    RowVector pixels;
    RowVector weights;
};

ProjectedFace projectFace(const FaceSpace& space, const RowVector& pixels);

struct ReconstructionError {
    float mse = 0;  ///< In grey levels squared.
    float psnr = 0; ///< In decibels, at most 99.
};

ReconstructionError computeReconstructionError(const RowVector& original, const RowVector& approximation);

struct Reconstruction {
    int componentCount = 0;
    RowVector pixels;
    RowVector difference; ///< Original minus reconstruction.
    ReconstructionError error;
    float compression = 0; ///< Pixels for each weight; 0 when there are no weights.
};

/// K is clamped to the component count of `space`.
Reconstruction reconstruct(const FaceSpace& space, const ProjectedFace& face, int requestedCount);

/// Up to `count` values of K from 0 to `last`, closer together at the start, where the face changes most.
std::vector<int> makeComponentSchedule(int last, int count);

/// 0, then up to `count` - 2 values of 1, 2 or 5 times a power of ten below `last`, then `last`.
std::vector<int> makeRoundComponentSchedule(int last, int count);

} // namespace ef
