#include "ui/explore/point_plane.h"

#include "core/base/containers.h"
#include "ui/theme.h"
#include "ui/widgets/figure.h"

#include <QMouseEvent>
#include <QPainter>

namespace ef::ui {

namespace {

/// Both coordinates of a point lie within this of 0.
constexpr int planeExtent = 5;

} // namespace

PointPlane::PointPlane()
{
    setObjectName("pointPlane");
    setAccessibleName(tr("PCA of points in the plane"));
    setToolTip(tr("Drag a point. By keyboard, Space selects the next point and the arrow keys move it."));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 240);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    addFigureExportActions(
        this, [this] { return Figure{accessibleName(), size(), [this](QPainter& painter) { paintPlane(painter); }}; });
    resetPoints();
}

void PointPlane::resetPoints()
{
    m_points = Matrix{{-3.5F, -2.5F}, {-2.5F, -0.5F}, {-1.5F, -2}, {-1, 0.5F}, {0, -1},
                      {0.5F, 1.5F},   {1.5F, 0},      {2, 2.5F},   {3, 0.5F},  {3.5F, 3}};
    m_pca = fitPlanarPca(m_points);
    update();
    emit pcaChanged();
}

QTransform PointPlane::getViewTransform() const
{
    const double scale = std::min(width(), height()) / (2 * planeExtent + 0.8);
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0).scale(scale, -scale);
}

void PointPlane::paintGrid(QPainter& painter) const
{
    const QTransform transform = getViewTransform();
    for (int value = -planeExtent; value <= planeExtent; ++value) {
        painter.setPen(value == 0 ? getColours().edge : getColours().line);
        painter.drawLine(transform.map(QLineF(value, -planeExtent, value, planeExtent)));
        painter.drawLine(transform.map(QLineF(-planeExtent, value, planeExtent, value)));
        if (value % 2 == 0 && value != 0) {
            painter.setPen(getColours().muted);
            painter.drawText(transform.map(QPointF(value, -planeExtent)) + QPointF(3, -4), QString::number(value));
            painter.drawText(transform.map(QPointF(-planeExtent, value)) + QPointF(3, -4), QString::number(value));
        }
    }
}

void PointPlane::paintPlane(QPainter& painter) const
{
    constexpr float deviations = 2;
    paintGrid(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const Matrix ellipse = m_pca.sampleEllipse(deviations, 96);
    QPolygonF outline;
    for (int index = 0; index < ellipse.rows(); ++index)
        outline << toWidget(ellipse.row(index));
    QColor fill = getSeriesColour(0);
    fill.setAlpha(28);
    painter.setPen(QPen(getColours().faint, 1));
    painter.setBrush(fill);
    painter.drawPolygon(outline);
    for (int axis = 0; axis < 2; ++axis) {
        const auto getEnd = [&](float offset) {
            return toWidget(m_pca.getPointAt(axis == 0 ? offset : 0, axis == 0 ? 0 : offset));
        };
        painter.setPen(QPen(getSeriesColour(1 + axis), 2.5));
        painter.drawLine(getEnd(-deviations), getEnd(deviations));
        painter.drawText(getEnd(deviations) + QPointF(6, -4), axis == 0 ? "u₁" : "u₂");
    }
    for (int index = 0; index < m_points.rows(); ++index) {
        painter.setPen(QPen(getColours().muted, 1, Qt::DashLine));
        painter.drawLine(getPointPosition(index), toWidget(m_pca.projections.row(index)));
        painter.setPen(Qt::NoPen);
        painter.setBrush(getSeriesColour(1));
        painter.drawEllipse(toWidget(m_pca.projections.row(index)), 4, 4);
        painter.setPen(QPen(hasFocus() && index == m_selectedIndex ? getColours().text : getColours().card, 2));
        painter.setBrush(getSeriesColour(0));
        painter.drawEllipse(getPointPosition(index), 7, 7);
    }
    painter.setPen(QPen(getColours().text, 2));
    painter.setBrush(getColours().card);
    painter.drawEllipse(toWidget(m_pca.mean), 4, 4);
    painter.drawText(toWidget(m_pca.mean) + QPointF(7, 16), "μ");
}

void PointPlane::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintPlane(painter);
}

void PointPlane::moveSelectedPoint(QPointF position)
{
    const QPointF point = getViewTransform().inverted().map(position);
    m_points.row(m_selectedIndex) = RowVector{{static_cast<float>(point.x()), static_cast<float>(point.y())}}
                                        .cwiseMax(-planeExtent)
                                        .cwiseMin(planeExtent);
    m_pca = fitPlanarPca(m_points);
    update();
    emit pcaChanged();
}

void PointPlane::mousePressEvent(QMouseEvent* event)
{
    m_selectedIndex = std::ranges::min(makeIndices(getRowCount(m_points)), {}, [&](int index) {
        return QLineF(getPointPosition(index), event->position()).length();
    });
    update();
}

void PointPlane::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        moveSelectedPoint(event->position());
}

void PointPlane::keyPressEvent(QKeyEvent* event)
{
    const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-8, 0}}, {Qt::Key_Right, {8, 0}}, {Qt::Key_Up, {0, -8}}, {Qt::Key_Down, {0, 8}}};
    if (moves.contains(event->key())) {
        moveSelectedPoint(getPointPosition(m_selectedIndex) + moves.at(event->key()));
    } else if (event->key() == Qt::Key_Space) {
        m_selectedIndex = (m_selectedIndex + 1) % getRowCount(m_points);
        update();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace ef::ui
