#include "core/engine/live_queries.h"

#include "core/engine/video_decoder.h"
#include "core/subspace/reconstruction.h"
#include "core/subspace/rendering.h"
#include "core/subspace/subspace_operations.h"

namespace ef {

Query<LiveProjection> createLiveProjectionQuery(const EigenspacePtr& space, const FacePtr& face, int componentCount)
{
    return [=](const TaskContext&) {
        const ProjectedFace projected = projectFace(*space, space->computePixels(*face));
        return LiveProjection{renderFace(reconstruct(*space, projected, componentCount).pixels),
                              standardiseWeights(*space, projected.weights)};
    };
}

Query<Timeline> createTimelineQuery(const ModelCachePtr& models, const QString& videoPath)
{
    return [=](const TaskContext& task) {
        VideoDecoder decoder(videoPath);
        return computeTimeline(std::bind_front(&VideoDecoder::readFrameAt, &decoder), models, task);
    };
}

} // namespace ef
