#include "ui/explore/scatter_view.h"

#include "core/base/containers.h"
#include "ui/theme.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/tiles.h"

#include <QMouseEvent>
#include <QPainter>

namespace ef::ui {

ScatterView::ScatterView()
{
    setObjectName("scatterView");
    setAccessibleName(tr("Map of the library"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    addImageExportActions(this, [this] { return grab().toImage(); });
}

void ScatterView::setPoints(const QPolygonF& points, const std::vector<int>& labels, const QStringList& names)
{
    m_names = names;
    m_points = points;
    m_labels = labels;
    const QRectF bounds = points.boundingRect();
    const QPointF margin(0.06 * bounds.width() + 1e-3, 0.06 * bounds.height() + 1e-3);
    m_visibleRect = {bounds.topLeft() - margin, bounds.bottomRight() + margin};
    m_neighbours.clear();
    m_hovered = -1;
    panBy({});
}

void ScatterView::setAxisTitles(const QString& xTitle, const QString& yTitle)
{
    m_xTitle = xTitle;
    m_yTitle = yTitle;
}

void ScatterView::paintScales(QPainter& painter) const
{
    const int lineHeight = fontMetrics().height();
    painter.setPen(getColours().muted);
    const auto forEachTick = [](double first, double length, int pixelCount, const auto& draw) {
        const double step = roundUpToTickStep(length * 80 / pixelCount);
        for (int tick = qCeil(first / step); tick * step < first + length; ++tick)
            draw(tick * step, QString("%L1").arg(tick * step, 0, 'g', 6));
    };
    forEachTick(m_visibleRect.left(), m_visibleRect.width(), width(), [&](double value, const QString& text) {
        const double x = toWidget({value, 0}).x();
        painter.drawLine(QLineF(x, height() - 5, x, height()));
        if (x > 64)
            painter.drawText(QPointF(x + 3, height() - 5), text);
    });
    forEachTick(m_visibleRect.top(), m_visibleRect.height(), height(), [&](double value, const QString& text) {
        const double y = toWidget({0, value}).y();
        painter.drawLine(QLineF(0, y, 5, y));
        if (y > 2 * lineHeight)
            painter.drawText(QPointF(8, y + 4), text);
    });
    painter.drawText(rect().adjusted(8, 2, 0, 0), Qt::AlignLeft | Qt::AlignTop, m_yTitle);
    painter.drawText(rect().adjusted(0, 0, -6, -lineHeight - 4), Qt::AlignRight | Qt::AlignBottom, m_xTitle);
}

void ScatterView::paintLegend(QPainter& painter) const
{
    constexpr int colourCount = 7;
    const int lineHeight = fontMetrics().height();
    // With more people than colours, a colour names nobody, so the legend follows the mouse.
    const bool listsEveryone = m_names.size() <= colourCount;
    std::vector<int> labels = makeIndices(listsEveryone ? getElementCount(m_names) : 0);
    if (!listsEveryone && m_hovered >= 0)
        labels.push_back(m_labels[m_hovered]);
    painter.setPen(getColours().muted);
    if (labels.empty())
        painter.drawText(rect().adjusted(0, 2, -6, 0), Qt::AlignRight | Qt::AlignTop,
                         tr("One colour for each person, repeating. Point at a dot for the name."));
    QRect line(0, 4, width() - 22, lineHeight);
    for (const int label : labels) {
        painter.fillRect(line.right() + 6, line.center().y() - 4, 10, 10, getSeriesColour(label));
        painter.setPen(getColours().text);
        painter.drawText(line, Qt::AlignRight, fontMetrics().elidedText(m_names[label], Qt::ElideRight, 180));
        line.translate(0, lineHeight);
    }
}

void ScatterView::setMarker(QPointF coordinates, const std::vector<int>& neighbours)
{
    m_marker = coordinates;
    m_neighbours = neighbours;
    update();
}

QTransform ScatterView::getViewTransform() const
{
    return QTransform::fromScale(width() / m_visibleRect.width(), -height() / m_visibleRect.height())
        .translate(-m_visibleRect.left(), -m_visibleRect.bottom());
}

QPointF ScatterView::toWidget(QPointF coordinates) const
{
    return getViewTransform().map(coordinates);
}

void ScatterView::drawPoints()
{
    // QPainter takes far too long over this many dots, so they are stamped straight into the pixels.
    const qreal ratio = devicePixelRatioF();
    m_cachedPoints = QImage(size() * ratio, QImage::Format_RGB32);
    m_cachedPoints.setDevicePixelRatio(ratio);
    m_cachedPoints.fill(getColours().window);
    const int radius = qRound(ratio * (m_points.size() < 2000 ? 4 : m_points.size() < 40'000 ? 2 : 1));
    std::vector<std::pair<qsizetype, int>> kernel; // Offsets, and opacity out of 16.
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            if (const int opacity = std::min(14, qRound(16 * (radius + 0.2 - std::hypot(x, y)))); opacity > 0)
                kernel.emplace_back(qsizetype{y} * m_cachedPoints.width() + x, opacity);
        }
    }
    std::array<QRgb, 7> palette{};
    for (int index = 0; index < getElementCount(palette); ++index)
        palette[index] = getSeriesColour(index).rgb();
    const QTransform toPixels = getViewTransform() * QTransform::fromScale(ratio, ratio);
    const QRectF inside = m_cachedPoints.rect().adjusted(radius, radius, -radius - 1, -radius - 1);
    auto* pixels = reinterpret_cast<QRgb*>(m_cachedPoints.bits());
    for (int index = 0; index < m_points.size(); ++index) {
        const QPointF at = toPixels.map(std::as_const(m_points)[index]);
        if (at.x() < inside.left() || at.x() > inside.right() || at.y() < inside.top() || at.y() > inside.bottom())
            continue;
        QRgb* centre =
            pixels + static_cast<qsizetype>(at.y()) * m_cachedPoints.width() + static_cast<qsizetype>(at.x());
        const QRgb colour = palette[m_labels[index] % palette.size()];
        for (const auto& [offset, opacity] : kernel) {
            const auto blend = [&, background = centre[offset], fraction = opacity](QRgb mask) {
                return ((colour & mask) * fraction + (background & mask) * (16 - fraction)) >> 4 & mask;
            };
            centre[offset] = 0xFF000000 | blend(0xFF00FF) | blend(0x00FF00);
        }
    }
}

void ScatterView::paintEvent(QPaintEvent* /*event*/)
{
    if (m_points.isEmpty())
        return;
    if (std::exchange(m_stale, false) || m_cachedPoints.size() != size() * devicePixelRatioF() ||
        m_cachedPoints.pixelColor(m_cachedPoints.rect().bottomRight()) != getColours().window)
        drawPoints();
    QPainter painter(this);
    painter.drawImage(0, 0, m_cachedPoints);
    paintScales(painter);
    paintLegend(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(getColours().text, 1));
    for (const int neighbour : m_neighbours)
        painter.drawLine(toWidget(m_marker), toWidget(m_points[neighbour]));
    painter.setPen(QPen(getColours().text, 2.5));
    painter.setBrush(getColours().card);
    painter.drawEllipse(toWidget(m_marker), 6, 6);
    if (m_hovered < 0)
        return;
    // There are more people than colours, so the hovered person's photos are ringed.
    painter.setPen(QPen(getColours().text, 1));
    painter.setBrush(getSeriesColour(m_labels[m_hovered]));
    for (const int index :
         subsampleEvenly(findIndices(getElementCount(m_labels),
                                     [this](int other) { return m_labels[other] == m_labels[m_hovered]; }),
                         250))
        painter.drawEllipse(toWidget(m_points[index]), 4.5, 4.5);
    const QPointF at = toWidget(m_points[m_hovered]);
    drawRounded(painter, {at.x() + (at.x() < width() - 100 ? 12 : -92), std::max(2.0, at.y() - 92), 80, 80},
                m_thumbnail(m_hovered));
}

int ScatterView::findPointAt(QPointF position) const
{
    const QTransform transform = getViewTransform();
    const QPointF coordinates = transform.inverted().map(position);
    const QPointF scale(transform.m11(), transform.m22());
    int nearest = -1;
    double minimum = 7 * 7;
    for (int index = 0; index < m_points.size(); ++index) {
        const QPointF delta = m_points[index] - coordinates;
        const QPointF offset(delta.x() * scale.x(), delta.y() * scale.y());
        if (const double distance = QPointF::dotProduct(offset, offset); distance < minimum) {
            minimum = distance;
            nearest = index;
        }
    }
    return nearest;
}

void ScatterView::zoomAt(QPointF position, double factor)
{
    const QPointF anchor = getViewTransform().inverted().map(position);
    if (const double newWidth = m_visibleRect.width() / factor; newWidth > 1e-3 && newWidth < 1e6)
        m_visibleRect = {anchor + (m_visibleRect.topLeft() - anchor) / factor, m_visibleRect.size() / factor};
    panBy({});
}

void ScatterView::panBy(QPointF pixels)
{
    m_visibleRect.translate(-pixels.x() * m_visibleRect.width() / width(),
                            pixels.y() * m_visibleRect.height() / height());
    m_stale = true;
    update();
}

void ScatterView::clickAt(QPointF position)
{
    if (const int index = findPointAt(position); index >= 0)
        emit pointClicked(index);
    else if (!m_points.isEmpty())
        emit spaceClicked(getViewTransform().inverted().map(position));
}

void ScatterView::wheelEvent(QWheelEvent* event)
{
    zoomAt(event->position(), std::pow(1.0015, event->angleDelta().y()));
}

void ScatterView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Minus)
        zoomAt(rect().center(), key == Qt::Key_Plus ? 1.25 : 0.8);
    else if (key == Qt::Key_Left || key == Qt::Key_Right)
        panBy({key == Qt::Key_Left ? 40.0 : -40.0, 0});
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        panBy({0, key == Qt::Key_Up ? 40.0 : -40.0});
    else if (key == Qt::Key_Space)
        clickAt(rect().center());
    else
        QWidget::keyPressEvent(event);
}

void ScatterView::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
    m_dragged = false;
}

void ScatterView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = event->position() - m_dragFrom;
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        if (const int index = findPointAt(event->position()); std::exchange(m_hovered, index) != index)
            update();
    } else if (m_dragged || moved.manhattanLength() > 4) {
        m_dragged = true;
        m_dragFrom = event->position();
        panBy(moved);
    }
}

void ScatterView::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && !m_dragged)
        clickAt(event->position());
}

void ScatterView::leaveEvent(QEvent* /*event*/)
{
    m_hovered = -1;
    update();
}

} // namespace ef::ui
