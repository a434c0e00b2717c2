#pragma once

#include <QAbstractListModel>
#include <QCache>
#include <QImage>

#include <functional>

namespace ef::ui {

/// An image with up to two lines of text under it.
struct Tile {
    QImage image;
    QString caption{};
    QString detail{};
    QString tooltip{};
    bool flagged = false; ///< The detail is a warning.
};

/// Tiles that are created on demand, of which the most recently used are cached.
class TileModel : public QAbstractListModel {
public:
    using TileFactory = std::function<Tile(int row)>;
    using QAbstractListModel::QAbstractListModel;

    /// Several threads may call `factory` at once. If `count` is unchanged, views keep their scroll position and
    /// selection.
    void setTiles(int count, const TileFactory& factory);
    /// Creates the uncached tiles among `rows` in parallel.
    void prefetchTiles(std::vector<int> rows) const;
    /// The reference is valid until the next call on this model.
    [[nodiscard]] const Tile& getTile(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    int m_count = 0;
    TileFactory m_factory;
    mutable QCache<int, Tile> m_cache{600};
};

} // namespace ef::ui
