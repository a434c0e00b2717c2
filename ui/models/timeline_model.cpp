#include "ui/models/timeline_model.h"

#include "ui/widgets/widget_factory.h"

namespace ef::ui {

void TimelineModel::setTimeline(Timeline timeline)
{
    beginResetModel();
    m_timeline = std::move(timeline);
    endResetModel();
}

int TimelineModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : getElementCount(m_timeline.rows);
}

QVariant TimelineModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const TimelineRow& row = m_timeline.rows[index.row()];
    if (role == Qt::DisplayRole)
        return row.label;
    if (role != Qt::ToolTipRole && role != Qt::AccessibleTextRole)
        return {};
    const QString summary =
        QObject::tr("%1: in view for %2, first at %3")
            .arg(row.label, formatVideoTime(std::chrono::ceil<std::chrono::seconds>(row.computeTotalTime())),
                 formatVideoTime(row.appearances.front().startTime));
    return role == Qt::ToolTipRole ? createPlainTooltip(summary) : summary;
}

} // namespace ef::ui
