#include "ui/models/table_model.h"

#include "core/base/text.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

TableModel::TableModel(QStringList headers, QObject* parent)
    : QAbstractTableModel(parent), m_headers(std::move(headers))
{
}

TableModel::Cell TableModel::createPercentCell(double fraction)
{
    return {formatPercent(fraction), fraction};
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : getRowCount();
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_headers.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != sortRole))
        return {};
    const Cell cell = getCell(index.row(), index.column());
    if (role == sortRole && cell.sortValue)
        return *cell.sortValue;
    return role == Qt::ToolTipRole ? createPlainTooltip(cell.text) : cell.text;
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
        return m_headers.value(section);
    return QAbstractTableModel::headerData(section, orientation, role);
}

} // namespace ef::ui
