#include "ui/widgets/chart.h"

#include "core/base/containers.h"
#include "core/base/text.h"
#include "ui/theme.h"
#include "ui/widgets/tiles.h"

#include <QMouseEvent>
#include <QPainter>

namespace ef::ui {
namespace {

/// A range of four equal steps between round values that covers `minimum` to `maximum`.
std::pair<double, double> computeYRange(YAxis axis, double minimum, double maximum)
{
    if (axis == YAxis::Symmetric) {
        const double limit = std::ceil(std::max({1.0, maximum, -minimum}));
        return {-limit, limit};
    }
    if (axis == YAxis::Logarithmic)
        return {std::ceil(maximum) - 4 * std::max(1.0, std::ceil((std::ceil(maximum) - minimum) / 4)),
                std::ceil(maximum)};
    return {0, axis == YAxis::Percent ? 1 : std::min(1.0, 4 * roundUpToTickStep(std::max(0.01, maximum / 4)))};
}

} // namespace

double roundUpToTickStep(double value)
{
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

Chart::Chart(const QString& name)
{
    setAccessibleName(name);
    setMouseTracking(true);
    setMinimumSize(200, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    addFigureExportActions(this, [this] { return createFigure(); });
}

Figure Chart::createFigure()
{
    // A copy of a fixed size, so that the figure does not depend on the window's.
    const auto chart = std::make_shared<Chart>(accessibleName());
    chart->resize(m_plot.categories.size() > 4 ? 1200 : 720, 420);
    chart->setPlot(m_plot);
    chart->setCursorX(m_cursor);
    return {accessibleName(), chart->size(), [chart](QPainter& painter) {
                chart->paintPlot(painter);
                chart->paintCursor(painter);
            }};
}

void Chart::setPlot(Plot plot)
{
    m_plot = std::move(plot);
    QPolygonF allPoints;
    for (const Series& series : m_plot.series)
        allPoints << series.points;
    const QRectF bounds = allPoints.boundingRect();
    const double margin = m_plot.categories.isEmpty() && m_plot.yAxis != YAxis::Symmetric ? 0 : 0.6;
    const auto [bottom, top] = computeYRange(m_plot.yAxis, bounds.top(), bounds.bottom());
    m_range = {bounds.left() - margin, bottom, std::max(1e-3, bounds.width()) + 2 * margin, top - bottom};
    m_cachedPlot = {};
    update();
}

void Chart::setCursorX(std::optional<double> x)
{
    m_cursor = x;
    update();
}

QRectF Chart::getPlotArea() const
{
    const int line = fontMetrics().height();
    return QRectF(rect()).adjusted(m_plot.yTitle.isEmpty() ? 44 : (m_plot.yAxis == YAxis::Logarithmic ? 84 : 52) + line,
                                   line + 14, -20,
                                   -(m_plot.xTitle.isEmpty() && m_plot.categoryDetails.isEmpty() ? 1 : 2) * line - 8);
}

QPointF Chart::toWidget(QPointF point) const
{
    const double fraction = (point.x() - m_range.left()) / m_range.width();
    const QRectF plotArea = getPlotArea();
    return {plotArea.left() + plotArea.width() * (m_plot.rootX ? std::sqrt(std::max(0.0, fraction)) : fraction),
            plotArea.bottom() - plotArea.height() * (point.y() - m_range.top()) / m_range.height()};
}

double Chart::toPlotX(double widgetX) const
{
    const double fraction = std::clamp((widgetX - getPlotArea().left()) / getPlotArea().width(), 0.0, 1.0);
    return m_range.left() + m_range.width() * (m_plot.rootX ? fraction * fraction : fraction);
}

QString Chart::formatX(double x) const
{
    const QString number = std::abs(x) >= 1000 ? QString("%L1").arg(x, 0, 'f', 0)
                                               : QString("%L1").arg(std::abs(x) < 1e-9 ? 0 : x, 0, 'g', 4);
    return m_plot.categories.value(qRound(x), m_plot.percentX ? formatPercent(x, 0) : number);
}

QString Chart::formatY(double y, int extraDigitCount) const
{
    if (m_plot.yAxis == YAxis::Logarithmic)
        return QString("%L1").arg(std::pow(10, y), 0, 'f', std::max(0, -qFloor(y)));
    if (m_plot.yAxis == YAxis::Symmetric)
        return extraDigitCount > 0 ? QString("%L1").arg(y, 0, 'f', extraDigitCount) : QString("%L1").arg(y);
    return formatPercent(y, extraDigitCount);
}

void Chart::paintAxes(QPainter& painter) const
{
    const QRectF plotArea = getPlotArea();
    const int line = fontMetrics().height();
    for (int step = 0; step <= 4; ++step) {
        const double value = m_range.top() + m_range.height() * step / 4;
        const double y = std::round(toWidget({0, value}).y()) + 0.5;
        painter.setPen(getColours().line);
        painter.drawLine(QPointF(plotArea.left(), y), QPointF(plotArea.right(), y));
        painter.setPen(getColours().muted);
        painter.drawText(QRectF(0, y - line, plotArea.left() - 6, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                         formatY(value, 0));
    }
    const bool isCategorical = !m_plot.categories.isEmpty();
    const double labelWidth = isCategorical ? plotArea.width() / m_range.width() : 90;
    const double tickSpacing = std::max(60, fontMetrics().horizontalAdvance(formatX(m_range.right())) + 12);
    const double tickStep =
        m_plot.rootX || isCategorical ? 1 : roundUpToTickStep(m_range.width() * tickSpacing / plotArea.width());
    double nextFreeX = 0;
    double next = std::ceil(m_range.left() / tickStep) * tickStep;
    while (next <= m_range.right() + 1e-9) {
        const double x =
            std::exchange(next, m_plot.rootX && next > 0 ? roundUpToTickStep(next * 1.5) : next + tickStep);
        const double half = fontMetrics().horizontalAdvance(formatX(x)) / 2.0 + 5;
        if (!isCategorical && toWidget({x, 0}).x() - half < nextFreeX)
            continue;
        nextFreeX = toWidget({x, 0}).x() + half;
        const QRectF label(toWidget({x, 0}).x() - labelWidth / 2, plotArea.bottom() + 4, labelWidth, line);
        drawElidedText(painter, label, formatX(x), isCategorical ? getColours().text : getColours().muted);
        drawElidedText(painter, label.translated(0, line), m_plot.categoryDetails.value(isCategorical ? qRound(x) : -1),
                       getColours().muted);
    }
    drawElidedText(painter,
                   {plotArea.left(), plotArea.bottom() + line + 6, plotArea.width(), static_cast<double>(line)},
                   m_plot.xTitle, getColours().muted);
    painter.save();
    painter.rotate(-90);
    drawElidedText(painter, {-plotArea.bottom(), 0, plotArea.height(), static_cast<double>(line)}, m_plot.yTitle,
                   getColours().muted);
    painter.restore();
}

void Chart::paintPlot(QPainter& painter) const
{
    painter.setRenderHint(QPainter::Antialiasing);
    paintAxes(painter);
    const int line = fontMetrics().height();
    const auto barCount = static_cast<double>(std::ranges::count(m_plot.series, Series::Shape::Bars, &Series::shape));
    double legendX = getPlotArea().left();
    double barIndex = 0;
    for (int index = 0; index < getElementCount(m_plot.series); ++index) {
        const Series& series = m_plot.series[index];
        const QColor colour = getSeriesColour(index);
        painter.fillRect(QRectF(legendX, line / 2.0 - 3, 10, 10), colour);
        painter.setPen(getColours().text);
        painter.drawText(QPointF(legendX + 15, fontMetrics().ascent() + 2), series.name);
        legendX += fontMetrics().horizontalAdvance(series.name) + 32;

        QPolygonF points;
        for (const QPointF& point : series.points) {
            points << toWidget(point);
            if (series.shape != Series::Shape::Bars)
                continue;
            const double half = m_plot.categories.isEmpty() ? 0.42 : 0.25;
            const double left = std::max(m_range.left(), point.x() - half + 2 * half * barIndex / barCount);
            painter.fillRect(
                QRectF(toWidget({left, 0}), toWidget({left + 2 * half / barCount, point.y()})).normalized(), colour);
        }
        if (series.shape == Series::Shape::Area && !points.isEmpty()) {
            const double baseline = getPlotArea().bottom();
            painter.setPen(Qt::NoPen);
            painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 70));
            painter.drawPolygon(QPolygonF(points)
                                << QPointF(points.back().x(), baseline) << QPointF(points.front().x(), baseline));
        }
        painter.setPen(QPen(colour, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(colour);
        if (series.shape == Series::Shape::Bars)
            ++barIndex;
        else
            painter.drawPolyline(points);
        for (const QPointF& point : series.shape == Series::Shape::Dotted ? points : QPolygonF())
            painter.drawEllipse(point, 2.5, 2.5);
    }
    paintMarks(painter);
}

void Chart::paintMarks(QPainter& painter) const
{
    const double line = fontMetrics().height();
    QRegion occupied;
    for (const auto& [point, text] : m_plot.marks) {
        const QPointF at = toWidget(point);
        const double labelWidth = fontMetrics().horizontalAdvance(text) + 4;
        QRectF labelRect(at.x() - labelWidth / 2, at.y() - line - 4, labelWidth, line);
        if (m_plot.categories.isEmpty()) {
            // These curves rise to the right, so there is free space below them on that side.
            labelRect.moveTo(std::min(at.x() + 2, width() - labelWidth),
                             std::min(at.y() + 12, getPlotArea().bottom() - line));
            while (occupied.intersects(labelRect.toRect()))
                labelRect.translate(0, line + 2);
            painter.setPen(getColours().edge);
            painter.drawLine(at, {at.x(), labelRect.top()});
            painter.setPen(QPen(getColours().text, 1.5));
            painter.setBrush(getColours().card);
            painter.drawEllipse(at, 3.5, 3.5);
        }
        occupied += labelRect.toRect();
        drawElidedText(painter, labelRect, text, getColours().text);
    }
}

void Chart::paintCursor(QPainter& painter) const
{
    if (!m_cursor || *m_cursor < m_range.left() || *m_cursor > m_range.right())
        return;
    const double x = toWidget({*m_cursor, 0}).x();
    painter.setPen(QPen(getColours().text, 1.5));
    painter.drawLine(QPointF(x, getPlotArea().top() - 4), QPointF(x, getPlotArea().bottom()));
}

void Chart::paintHover(QPainter& painter, double x) const
{
    QStringList lines;
    for (int index = 0; index < getElementCount(m_plot.series); ++index) {
        const Series& series = m_plot.series[index];
        if (series.points.isEmpty())
            continue;
        const QPointF point =
            std::ranges::min(series.points, {}, [x](const QPointF& each) { return std::abs(each.x() - x); });
        if (lines.isEmpty())
            lines << formatX(point.x());
        lines << tr("%1: %2").arg(series.name, formatY(point.y(), 2));
        painter.setPen(QPen(getColours().card, 1.5));
        painter.setBrush(getSeriesColour(index));
        painter.drawEllipse(toWidget(point), 4.5, 4.5);
    }
    QRectF box = fontMetrics().boundingRect(rect(), Qt::AlignLeft, lines.join('\n')).adjusted(-8, -5, 8, 5);
    const double at = toWidget({x, 0}).x();
    box.moveTo(at + box.width() + 14 < width() ? at + 12 : at - box.width() - 12,
               getPlotArea().center().y() - box.height() / 2);
    painter.setPen(getColours().edge);
    painter.setBrush(getColours().card);
    painter.drawRoundedRect(box, 6, 6);
    painter.setPen(getColours().text);
    painter.drawText(box.adjusted(8, 5, 0, 0), lines.join('\n'));
}

void Chart::paintEvent(QPaintEvent* /*event*/)
{
    if (m_plot.series.empty())
        return;
    if (m_cachedPlot.size() != size() * devicePixelRatioF()) {
        m_cachedPlot = QPixmap(size() * devicePixelRatioF());
        m_cachedPlot.setDevicePixelRatio(devicePixelRatioF());
        m_cachedPlot.fill(Qt::transparent);
        QPainter painter(&m_cachedPlot);
        painter.setFont(font());
        paintPlot(painter);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_cachedPlot);
    painter.setRenderHint(QPainter::Antialiasing);
    paintCursor(painter);
    if (m_hover)
        paintHover(painter, *m_hover);
}

void Chart::mousePressEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        emit picked(toPlotX(event->position().x()));
}

void Chart::mouseMoveEvent(QMouseEvent* event)
{
    m_hover = toPlotX(event->position().x());
    mousePressEvent(event);
    update();
}

void Chart::leaveEvent(QEvent* /*event*/)
{
    m_hover.reset();
    update();
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::StyleChange)
        m_cachedPlot = {};
}

} // namespace ef::ui
