#pragma once

#include <QImage>
#include <QWidget>

namespace ef::ui {

/// Many coloured points that can be zoomed, panned, hovered and clicked.
class ScatterView : public QWidget {
    Q_OBJECT

public:
    ScatterView();

    /// Shows them all. Points with the same label have the same colour.
    void setPoints(const QPolygonF& points, const std::vector<int>& labels, const QStringList& names);
    void setAxisTitles(const QString& xTitle, const QString& yTitle);
    /// A ring, with lines to some of the points.
    void setMarker(QPointF coordinates, const std::vector<int>& neighbours);
    void setThumbnails(const std::function<QImage(int)>& thumbnail) { m_thumbnail = thumbnail; }
    [[nodiscard]] QPointF toWidget(QPointF coordinates) const;

signals:
    void pointClicked(int index);
    void spaceClicked(QPointF coordinates);

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] QTransform getViewTransform() const;
    [[nodiscard]] int findPointAt(QPointF position) const;
    void drawPoints();
    void paintScales(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;
    void zoomAt(QPointF position, double factor);
    void panBy(QPointF pixels);
    void clickAt(QPointF position);

    QPolygonF m_points;
    std::vector<int> m_labels;
    QStringList m_names; ///< By label.
    QString m_xTitle;
    QString m_yTitle;
    std::function<QImage(int)> m_thumbnail;
    QRectF m_visibleRect; ///< The part of the plane in view.
    QPointF m_marker;
    std::vector<int> m_neighbours;
    int m_hovered = -1;
    QPointF m_dragFrom;
    bool m_dragged = false;
    QImage m_cachedPoints;
    bool m_stale = true;
};

} // namespace ef::ui
