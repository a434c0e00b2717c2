#pragma once

#include "core/workflows/timeline.h"

#include <QAbstractListModel>

namespace ef::ui {

/// A row for each person of a timeline.
class TimelineModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void setTimeline(Timeline timeline);
    [[nodiscard]] const Timeline& getTimeline() const { return m_timeline; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    Timeline m_timeline;
};

} // namespace ef::ui
