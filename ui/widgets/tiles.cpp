#include "ui/widgets/tiles.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/image/photo.h"
#include "ui/theme.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/widget_factory.h"

#include <QApplication>
#include <QCoreApplication>
#include <QPainter>
#include <QPainterPath>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QWheelEvent>

#include <ranges>

namespace ef::ui {
namespace {

constexpr int tilePadding = 5;

/// Any thread may call it. Cutting the corners off a scaled image is quicker than filling a rounded path with one.
QImage renderRounded(const QImage& image, QSizeF logicalSize, qreal ratio)
{
    const QSize size = (logicalSize * ratio).toSize();
    if (size.isEmpty())
        return {};
    QImage tile(size, QImage::Format_ARGB32_Premultiplied);
    if (image.isNull())
        tile.fill(getColours().line);
    else
        resizeInto(tile, image);

    const qreal radius = std::min(8.0, logicalSize.width() / 12) * ratio;
    QPainterPath corners;
    corners.addRect(tile.rect());
    corners.addRoundedRect(tile.rect(), radius, radius);
    QPainter maskPainter(&tile);
    maskPainter.setRenderHint(QPainter::Antialiasing);
    maskPainter.setCompositionMode(QPainter::CompositionMode_DestinationOut);
    maskPainter.fillPath(corners, Qt::black);
    maskPainter.end();
    tile.setDevicePixelRatio(ratio);
    return tile;
}

} // namespace

void drawRounded(QPainter& painter, const QRectF& target, const QImage& image)
{
    painter.drawImage(target.topLeft(), renderRounded(image, target.size(), painter.device()->devicePixelRatioF()));
}

QPixmap createRoundedIcon(const QImage& image, int side)
{
    QPixmap icon(QSize(side, side) * qApp->devicePixelRatio());
    icon.setDevicePixelRatio(qApp->devicePixelRatio());
    icon.fill(Qt::transparent);
    QPainter painter(&icon);
    drawRounded(painter, QRect(0, 0, side, side), image);
    painter.end();
    return icon;
}

void drawElidedText(QPainter& painter, const QRectF& target, const QString& text, const QColor& colour)
{
    painter.setPen(colour);
    painter.drawText(target, Qt::AlignCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(target.width())));
}

class TileView::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(TileView* view) : QStyledItemDelegate(view), m_view(view) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return m_view->getTileSize();
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Tile& tile = m_view->m_model->getTile(index.row());
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (isSelected || option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus)) {
            painter->setPen(isSelected ? QPen(getColours().accent, 1.5) : Qt::NoPen);
            painter->setBrush(getColours().tint);
            painter->drawRoundedRect(QRectF(option.rect).adjusted(1, 1, -1, -1), 9, 9);
        }
        const QRect imageRect(option.rect.topLeft() + QPoint(tilePadding, tilePadding),
                              QSize(m_view->m_side, m_view->m_side));
        const QImage picture = m_view->m_pictures.contains(tile.image.cacheKey())
                                   ? m_view->m_pictures.value(tile.image.cacheKey())
                                   : m_view->renderPicture(tile.image);
        painter->drawImage(
            QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, picture.deviceIndependentSize().toSize(), imageRect)
                .topLeft(),
            picture);
        if (tile.flagged) {
            painter->setPen(Qt::NoPen);
            painter->setBrush(getColours().warning);
            const QRect badge(imageRect.right() - 19, imageRect.top() + 4, 16, 16);
            painter->drawEllipse(badge);
            drawElidedText(*painter, badge, "!", getColours().card);
        }
        const QRect textRect(option.rect.x() + 2, imageRect.bottom() + 3, option.rect.width() - 4,
                             option.fontMetrics.height());
        if (m_view->m_lineCount > 0)
            drawElidedText(*painter, textRect, tile.caption, getColours().text);
        if (m_view->m_lineCount > 1)
            drawElidedText(*painter, textRect.translated(0, textRect.height()), tile.detail,
                           tile.flagged ? getColours().warning : getColours().muted);
        painter->restore();
    }

private:
    TileView* m_view;
};

TileView::TileView(const QString& name, int side, int lineCount)
    : m_model(new TileModel(this)), m_side(side), m_lineCount(lineCount)
{
    setAccessibleName(name);

    setModel(m_model);
    setItemDelegate(new Delegate(this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setLayoutMode(Batched);
    setBatchSize(4000);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalScrollBar()->setSingleStep(24);
    viewport()->setAttribute(Qt::WA_Hover);
    addImageExportActions(
        this, [this] { return getSelectedIndex() < 0 ? QImage() : m_model->getTile(getSelectedIndex()).image; });
}

QSize TileView::getTileSize() const
{
    return {m_side + 2 * tilePadding, m_side + 2 * tilePadding + m_lineCount * fontMetrics().height()};
}

TileView* TileView::makeStrip()
{
    setWrapping(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalScrollBar()->setSingleStep(30);
    setFixedHeight(getTileSize().height() + 10);
    return this;
}

void TileView::setTileSide(int side)
{
    m_side = side;
    m_pictures.clear();
    setGridSize(getTileSize());
    doItemsLayout();
}

void TileView::showTiles(int count, const TileModel::TileFactory& factory)
{
    m_model->setTiles(count, factory);
    viewport()->update();
}

void TileView::dataChanged(const QModelIndex& /*first*/, const QModelIndex& /*last*/, const QList<int>& /*roles*/)
{
    // QListView would compute the rectangle of every row in the range, which may be the whole library.
    viewport()->update();
}

void TileView::select(int index)
{
    const QScopedValueRollback guard(m_selecting, true);
    selectionModel()->setCurrentIndex(m_model->index(index), QItemSelectionModel::ClearAndSelect);
    if (index < 0)
        clearSelection();
}

void TileView::selectMany(const std::vector<int>& indices)
{
    const QScopedValueRollback guard(m_selecting, true);
    QItemSelection selection;
    for (const auto run : indices | std::views::chunk_by([](int previous, int next) { return next == previous + 1; }))
        selection.select(m_model->index(run.front()), m_model->index(run.back()));
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

std::vector<int> TileView::getSelectedIndices() const
{
    std::vector<int> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        rows.append_range(std::views::iota(range.top(), range.bottom() + 1));
    return rows;
}

void TileView::selectionChanged(const QItemSelection& added, const QItemSelection& removed)
{
    QListView::selectionChanged(added, removed);
    if (!m_selecting && !added.isEmpty())
        emit tileSelected(added.back().bottom());
}

QImage TileView::renderPicture(const QImage& image) const
{
    const QSize square(m_side, m_side);
    return renderRounded(image, image.isNull() ? square : image.size().scaled(square, Qt::KeepAspectRatio),
                         devicePixelRatioF());
}

void TileView::renderPictures(const std::vector<int>& indices)
{
    std::vector images(std::from_range,
                       indices | std::views::transform([this](int index) { return m_model->getTile(index).image; }));
    std::erase_if(images, std::mem_fn(&QImage::isNull));
    std::vector<QImage> pictures(images.size());
    parallelFor(getElementCount(images), [&](int offset) {
        const QImage previous = std::as_const(m_pictures).value(images[offset].cacheKey());
        pictures[offset] = !previous.isNull() && previous.devicePixelRatio() == devicePixelRatioF()
                               ? previous
                               : renderPicture(images[offset]);
    });
    m_pictures.clear();
    for (const auto& [image, picture] : std::views::zip(images, pictures))
        m_pictures.insert(image.cacheKey(), picture);
}

void TileView::paintEvent(QPaintEvent* event)
{
    std::vector<int> exposed;
    for (QModelIndex index = indexAt(event->rect().topLeft()); visualRect(index).intersects(event->rect());
         index = index.siblingAtRow(index.row() + 1))
        exposed.push_back(index.row());
    m_model->prefetchTiles(exposed);
    renderPictures(exposed);
    emit tilesExposed(exposed);
    QListView::paintEvent(event);
    if (m_model->rowCount({}) > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(getColours().muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
}

void TileView::wheelEvent(QWheelEvent* event)
{
    if (isWrapping())
        QListView::wheelEvent(event);
    else
        QCoreApplication::sendEvent(horizontalScrollBar(), event);
}

} // namespace ef::ui
