#pragma once

#include "core/library/library.h"
#include "core/storage/model_cache.h"

// The faces that ship with the program: AT&T's, or drawn ones in a build that lacks those.
namespace ef {

QString getSamplePath();
bool isSampleSynthetic();

struct DemoProbe {
    QString path;
    QString person; ///< Empty for a stranger.
};

/// Photos that were kept out of the sample library: one of each of its people, and a few strangers.
std::vector<DemoProbe> listDemoProbes();

/// The sample's people, cut to match a library.
Gallery loadSampleCohort(const Framing& framing, const TaskContext& task);

/// Makes the sample from a directory per person, or from synthetic faces if `photos` is empty.
void buildSample(const QString& photos);

} // namespace ef
