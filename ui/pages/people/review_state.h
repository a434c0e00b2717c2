#pragma once

#include "core/engine/album_queries.h"
#include "core/workflows/label_audit.h"

namespace ef::ui {

/// What the tabs of People show. The advice and the audit arrive later than the library that they are about.
struct ReviewState {
    LibraryPtr library = std::make_shared<Library>();
    /// Possibly of an earlier state of the library, so that suggestions do not vanish after every edit.
    std::shared_ptr<const NamingAdvice> advice = std::make_shared<NamingAdvice>();
    std::shared_ptr<const LabelAudit> audit = std::make_shared<LabelAudit>();

    /// Null unless the face has a suggestion that still applies.
    [[nodiscard]] const Suggestion* findSuggestion(const FaceRecord& record) const
    {
        const auto found = advice->suggestions.find(record.id);
        const bool applies = found != advice->suggestions.end() && record.state == FaceState::Unnamed &&
                             !record.rejectedNames.contains(found->second.person);
        return applies ? &found->second : nullptr;
    }
};

} // namespace ef::ui
