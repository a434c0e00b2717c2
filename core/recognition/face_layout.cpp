#include "core/recognition/face_layout.h"

#include "core/recognition/texture_features.h"

namespace ef {

RowVector computeFaceLayout(const Gallery& cohort, const Gallery& gallery, const TaskContext& task)
{
    constexpr int sampleSize = 72;
    const Gallery& source = cohort.getFaceCount() > 0 ? cohort : gallery;
    const RowVector layout =
        centreHistograms(extractTextureMatrix(subsampleEvenly(source.faces, sampleSize), task).colwise().mean());
    // Real faces match the layout of synthetic ones less well.
    return (source.isSynthetic ? 1.5F : 1) * layout / std::max(1e-6F, layout.squaredNorm());
}

} // namespace ef
