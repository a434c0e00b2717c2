#pragma once

#include "core/storage/model_cache.h"

namespace ef {

/// For each row of `probes`, whether it shows the one person of `references`. All rows are unit-length embeddings.
std::vector<MatchDecision> compareEmbeddings(const Matrix& references, const Matrix& probes,
                                             const TaskContext& task = {});

/// Whether most of `faces` are clearly not `person`. The network decides if the build has it, whatever the library's
/// method. Throws Error if the library has nobody of that name.
bool isPlainlySomeoneElse(const ModelCache& models, const QString& person, const Faces& faces,
                          const TaskContext& task = {});

} // namespace ef
