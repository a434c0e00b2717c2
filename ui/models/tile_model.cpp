#include "ui/models/tile_model.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "ui/widgets/widget_factory.h"

#include <ranges>

namespace ef::ui {

void TileModel::setTiles(int count, const TileFactory& factory)
{
    const bool isResized = count != m_count;
    if (isResized)
        beginResetModel();
    m_count = count;
    m_factory = factory;
    m_cache.clear();
    if (isResized)
        endResetModel();
    else if (count > 0)
        emit dataChanged(index(0), index(count - 1));
}

void TileModel::prefetchTiles(std::vector<int> rows) const
{
    std::erase_if(rows, [this](int row) { return m_cache.contains(row); });
    std::vector<Tile> tiles(rows.size());
    parallelFor(getElementCount(rows), [&](int offset) { tiles[offset] = m_factory(rows[offset]); });
    for (auto&& [row, tile] : std::views::zip(rows, tiles))
        m_cache.insert(row, new Tile(std::move(tile)));
}

const Tile& TileModel::getTile(int row) const
{
    if (!m_cache.contains(row))
        m_cache.insert(row, new Tile(m_factory(row)));
    return *m_cache.object(row);
}

int TileModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_count;
}

QVariant TileModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Tile& tile = getTile(index.row());
    const QString text = (tile.caption + '\n' + tile.detail).trimmed();
    return role == Qt::DisplayRole ? text : createPlainTooltip((text + '\n' + tile.tooltip).trimmed());
}

} // namespace ef::ui
