#pragma once

#include "core/storage/model_cache.h"

namespace ef {

struct Suggestion {
    QString person;
    float confidence = 0;
};

/// The probable person of each unnamed face that has one.
using Suggestions = std::map<FaceId, Suggestion>;

/// It uses the most accurate method, whichever
/// the library identifies by. Nobody is suggested twice in one photo, or for a face that was rejected as theirs.
Suggestions suggestNames(const ModelCache& models, const TaskContext& task = {});

/// Pairs of names whose faces look like one person's, and who share no photo. The most similar pair is first.
std::vector<std::pair<QString, QString>> suggestMerges(const ModelCache& models, const TaskContext& task = {});

} // namespace ef
