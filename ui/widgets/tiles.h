#pragma once

#include "ui/models/tile_model.h"

#include <QListView>

namespace ef::ui {

/// Fills the rectangle with the image, with rounded corners; with a placeholder if the image is null.
void drawRounded(QPainter& painter, const QRectF& target, const QImage& image);
/// For the rows of lists and tables.
QPixmap createRoundedIcon(const QImage& image, int side);

/// One centred line, elided if it is too wide.
void drawElidedText(QPainter& painter, const QRectF& target, const QString& text, const QColor& colour);

/// A grid or a strip of tiles, which are made only when they scroll into view.
class TileView : public QListView {
    Q_OBJECT

public:
    TileView(const QString& name, int side, int lineCount);

    /// One row that scrolls sideways.
    TileView* makeStrip();
    void setTileSide(int side);
    /// Shown while there are no tiles.
    void setEmptyText(const QString& text) { m_emptyText = text; }

    /// Several threads may call `factory` at once.
    void showTiles(int count, const TileModel::TileFactory& factory);
    /// Without emitting `tileSelected`; -1 selects nothing.
    void select(int index);
    void selectMany(const std::vector<int>& indices);
    [[nodiscard]] int getSelectedIndex() const { return currentIndex().row(); }
    [[nodiscard]] std::vector<int> getSelectedIndices() const;

signals:
    void tileSelected(int index);
    /// These tiles are being painted.
    void tilesExposed(const std::vector<int>& indices);

protected:
    void selectionChanged(const QItemSelection& added, const QItemSelection& removed) override;
    void dataChanged(const QModelIndex& first, const QModelIndex& last, const QList<int>& roles) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    class Delegate;

    [[nodiscard]] QSize getTileSize() const;
    /// The image as it is painted: scaled and rounded.
    [[nodiscard]] QImage renderPicture(const QImage& image) const;
    /// Replaces m_pictures with those of these tiles, on all cores.
    void renderPictures(const std::vector<int>& indices);

    TileModel* m_model;
    int m_side;
    int m_lineCount;
    bool m_selecting = false;
    QString m_emptyText;
    QHash<qint64, QImage> m_pictures; ///< Of the last paint event, by the cache key of the tile's image.
};

} // namespace ef::ui
