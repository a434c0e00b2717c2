#pragma once

#include "core/subspace/planar_pca.h"

#include <QWidget>

namespace ef::ui {

/// Points in the plane that can be dragged, with their mean, covariance ellipse, principal axes and projections.
class PointPlane : public QWidget {
    Q_OBJECT

public:
    PointPlane();

    [[nodiscard]] const PlanarPca& getPca() const { return m_pca; }
    [[nodiscard]] QPointF getPointPosition(int index) const { return toWidget(m_points.row(index)); }
    void resetPoints();

signals:
    void pcaChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QTransform getViewTransform() const;
    [[nodiscard]] QPointF toWidget(const RowVector& point) const
    {
        return getViewTransform().map(QPointF(point[0], point[1]));
    }
    void moveSelectedPoint(QPointF position);
    void paintGrid(QPainter& painter) const;
    void paintPlane(QPainter& painter) const;

    Matrix m_points;
    PlanarPca m_pca;
    int m_selectedIndex = 0;
};

} // namespace ef::ui
