#pragma once

#include "core/storage/model_cache.h"

namespace ef {

/// What deserves a second look in a library.
struct LabelAudit {
    /// With fewer photos of a person, the method misses them noticeably more often.
    static int getSufficientPhotoCount(Method method) { return method->input == MethodInput::Embedding ? 2 : 5; }

    LibraryPtr library;
    std::map<int, QString> notes; ///< Why the face in a row is doubtful.
};

LabelAudit auditLabels(const ModelCache& models, const TaskContext& task = {});

} // namespace ef
