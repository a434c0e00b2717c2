#pragma once

#include "core/recognition/recogniser.h"

namespace ef {

/// 1 x texture features, from the cohort or, without one, the gallery. Its dot product with a picture's texture
/// features is ProbeScores::faceLikelihood.
RowVector computeFaceLayout(const Gallery& cohort, const Gallery& gallery, const TaskContext& task);

} // namespace ef
