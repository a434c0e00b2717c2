#include "ui/pages/evaluate/confusion_view.h"

#include "core/base/containers.h"
#include "core/base/text.h"
#include "ui/theme.h"
#include "ui/widgets/tiles.h"
#include "ui/widgets/widget_factory.h"

#include <QMouseEvent>
#include <QPainter>

namespace ef::ui {

ConfusionView::ConfusionView()
{
    setAccessibleName(tr("Confusion matrix"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 240);
    addFigureExportActions(this, [this] { return createFigure(); });
}

Figure ConfusionView::createFigure() const
{
    // A copy that is large enough for names and counts, up to about a hundred people.
    const auto view = std::make_shared<ConfusionView>();
    const int side = std::clamp(160 + 24 * getElementCount(m_names), 480, 2400);
    view->resize(side, side);
    view->setCells(m_names, m_order, m_cells);
    return {accessibleName(), view->size(), [view](QPainter& painter) { view->paintMatrix(painter); }};
}

void ConfusionView::setCells(const QStringList& names, const std::vector<int>& order,
                             const std::map<std::pair<int, int>, int>& cells)
{
    m_names = names;
    m_order = order;
    m_cells = cells;
    m_selectedCell = {-1, -1};
    std::vector<int> displayIndices(order.size());
    std::vector<int> probeCounts(order.size());
    for (int index = 0; index < names.size(); ++index)
        displayIndices[order[index]] = index;
    for (const auto& [pair, photoCount] : cells)
        probeCounts[pair.first] += photoCount;
    m_cellColours = QImage(static_cast<int>(names.size()), static_cast<int>(names.size()), QImage::Format_ARGB32);
    m_cellColours.fill(Qt::transparent);
    for (const auto& [pair, photoCount] : cells) {
        QColor colour = getSeriesColour(pair.first == pair.second ? 0 : 4);
        colour.setAlpha(70 + 110 * photoCount / probeCounts[pair.first]);
        m_cellColours.setPixelColor(displayIndices[pair.second], displayIndices[pair.first], colour);
    }
    update();
}

int ConfusionView::getNameWidth() const
{
    constexpr int nameWidth = 76;
    constexpr int minCellSide = 9;
    const int gridSide = std::min(width(), height()) - nameWidth - fontMetrics().height();
    return gridSide >= minCellSide * m_names.size() ? nameWidth : 0;
}

void ConfusionView::paintLabels(QPainter& painter) const
{
    const QRectF grid = getGridRect();
    const double cellSide = getCellRect({}).width();
    QFont labelFont = font();
    labelFont.setPixelSize(std::min(fontInfo().pixelSize(), qRound(0.5 * cellSide) + 3));
    painter.save();
    painter.setFont(labelFont);
    painter.setPen(getColours().text);
    for (int y = 0; y < m_names.size(); ++y) {
        for (int x = 0; x < m_names.size(); ++x) {
            if (const auto cell = m_cells.find({m_order[y], m_order[x]}); cell != m_cells.end())
                painter.drawText(getCellRect({x, y}), Qt::AlignCenter | Qt::TextDontClip,
                                 QString::number(cell->second));
        }
        const QString name = painter.fontMetrics().elidedText(m_names[m_order[y]], Qt::ElideRight, getNameWidth() - 6);
        painter.drawText(QRectF(0, grid.y() + y * cellSide, grid.x() - 4, cellSide),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, name);
        painter.rotate(-90);
        painter.drawText(QRectF(4 - grid.y(), grid.x() + y * cellSide, getNameWidth(), cellSide),
                         Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip, name);
        painter.rotate(90);
    }
    painter.restore();
}

QRectF ConfusionView::getGridRect() const
{
    const int margin = fontMetrics().height() + 4 + getNameWidth();
    const int side = std::min(width(), height()) - margin - 1;
    return QRect(margin, margin, side, side);
}

QRectF ConfusionView::getCellRect(QPoint cell) const
{
    const double side = getGridRect().width() / std::max(1, m_cellColours.width());
    return {getGridRect().topLeft() + side * QPointF(cell), QSizeF(side, side)};
}

QPoint ConfusionView::findCell(QPointF position) const
{
    const QPointF cell = (position - getGridRect().topLeft()) / getCellRect({}).width();
    return {qFloor(cell.x()), qFloor(cell.y())};
}

void ConfusionView::paintMatrix(QPainter& painter) const
{
    painter.fillRect(getGridRect(), getColours().window);
    for (int y = 0; y < m_cellColours.height(); ++y) {
        for (int x = 0; x < m_cellColours.width(); ++x) {
            if (qAlpha(m_cellColours.pixel(x, y)) > 0)
                painter.fillRect(getCellRect({x, y}), m_cellColours.pixelColor(x, y));
        }
    }
    if (getNameWidth() > 0)
        paintLabels(painter);
    const QRectF title(getGridRect().x(), 0, getGridRect().width(), fontMetrics().height());
    drawElidedText(painter, title, tr("Taken for"), getColours().muted);
    painter.save();
    painter.rotate(-90);
    drawElidedText(painter, title.translated(-getGridRect().bottom() - getGridRect().x(), 0), tr("Really"),
                   getColours().muted);
    painter.restore();
}

void ConfusionView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintMatrix(painter);
    painter.setPen(QPen(getColours().text, 2));
    if (m_cellColours.valid(m_selectedCell))
        painter.drawRect(getCellRect(m_selectedCell));
}

void ConfusionView::selectCell(QPoint cell)
{
    if (!m_cellColours.valid(cell))
        return;
    m_selectedCell = cell;
    update();
    emit cellSelected(m_order[cell.y()], m_order[cell.x()]);
}

void ConfusionView::mousePressEvent(QMouseEvent* event)
{
    selectCell(findCell(event->position()));
}

void ConfusionView::mouseMoveEvent(QMouseEvent* event)
{
    const QPoint cell = findCell(event->position());
    const auto found = m_cellColours.valid(cell) ? m_cells.find({m_order[cell.y()], m_order[cell.x()]}) : m_cells.end();
    setToolTip(found == m_cells.end()
                   ? QString()
                   : createPlainTooltip(tr("%1 taken for %2: %3")
                                            .arg(m_names[found->first.first], m_names[found->first.second],
                                                 formatCount(found->second, Noun::Photo))));
}

void ConfusionView::keyPressEvent(QKeyEvent* event)
{
    const std::map<int, QPoint> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    if (moves.contains(event->key()))
        selectCell(m_cellColours.valid(m_selectedCell) ? m_selectedCell + moves.at(event->key()) : QPoint());
    else
        QWidget::keyPressEvent(event);
}

} // namespace ef::ui
