#pragma once

#include "core/engine/request.h"
#include "core/workflows/timeline.h"

namespace ef {

struct LiveProjection {
    QImage reconstruction;
    RowVector deviations; ///< Every weight, in standard deviations.
};

Query<LiveProjection> createLiveProjectionQuery(const EigenspacePtr& space, const FacePtr& face, int componentCount);
Query<Timeline> createTimelineQuery(const ModelCachePtr& models, const QString& videoPath);

} // namespace ef
