#pragma once

#include "ui/page.h"

namespace ef::ui {

/// The tools for exploring face space, one tab each. They share the selected face and K.
class ExplorePage : public Page {
    Q_OBJECT

public:
    explicit ExplorePage(Session& session);

    bool handlePhotos(const std::vector<PhotoSource>& photos) override { return selectFaceFromPhoto(photos); }
};

} // namespace ef::ui
