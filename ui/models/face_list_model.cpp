#include "ui/models/face_list_model.h"

#include "core/base/containers.h"
#include "ui/widgets/tiles.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

void FaceListModel::setRows(std::vector<Row> rows)
{
    const bool hasSameKeys = std::ranges::equal(rows, m_rows, {}, &Row::key, &Row::key);
    if (!hasSameKeys)
        beginResetModel();
    m_rows = std::move(rows);
    m_icons.clear();
    if (!hasSameKeys)
        endResetModel();
    else if (!m_rows.empty())
        emit dataChanged(index(0), index(rowCount() - 1));
}

int FaceListModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : getElementCount(m_rows);
}

QVariant FaceListModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row& row = m_rows[index.row()];
    if (role == Qt::DisplayRole)
        return row.text;
    if (role == Qt::ToolTipRole)
        return createPlainTooltip(row.text);
    if (role != Qt::DecorationRole)
        return {};
    if (!m_icons.contains(index.row()))
        m_icons.insert(index.row(),
                       new QPixmap(createRoundedIcon(row.face ? createThumbnail(*row.face) : QImage(), iconSide)));
    return *m_icons.object(index.row());
}

} // namespace ef::ui
