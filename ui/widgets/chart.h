#pragma once

#include "ui/widgets/figure.h"

#include <optional>

namespace ef::ui {

struct Series {
    enum class Shape { Line, Dotted, Bars, Area };

    QString name;
    QList<QPointF> points; ///< By rising x.
    Shape shape = Shape::Line;
};

enum class YAxis {
    Percent,     ///< Fractions from 0 to 1.
    Fraction,    ///< Fractions from 0 to the largest.
    Symmetric,   ///< About 0.
    Logarithmic, ///< The points hold base-10 logarithms.
};

struct Plot {
    QString xTitle;
    std::vector<Series> series;
    std::vector<std::pair<QPointF, QString>> marks{};
    YAxis yAxis = YAxis::Percent;
    QString yTitle{};
    bool percentX = false;
    bool rootX = false;            ///< A square-root axis, which expands small x.
    QStringList categories{};      ///< Names for x = 0, 1, 2...
    QStringList categoryDetails{}; ///< A second line under each.
};

/// The smallest of 1, 2 or 5 times a power of ten that is not below `value`.
double roundUpToTickStep(double value);

/// Lines and bars, with values under the mouse and a cursor that can be dragged. It can be saved as PNG or SVG.
class Chart : public QWidget {
    Q_OBJECT

public:
    explicit Chart(const QString& name);

    void setPlot(Plot plot);
    [[nodiscard]] const Plot& getPlot() const { return m_plot; }
    [[nodiscard]] Figure createFigure();
    void setCursorX(std::optional<double> x);
    [[nodiscard]] std::optional<double> getCursorX() const { return m_cursor; }
    [[nodiscard]] QPointF toWidget(QPointF point) const;

signals:
    void picked(double x);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] QRectF getPlotArea() const;
    [[nodiscard]] double toPlotX(double widgetX) const;
    [[nodiscard]] QString formatX(double x) const;
    [[nodiscard]] QString formatY(double y, int extraDigitCount) const;
    void paintAxes(QPainter& painter) const;
    void paintPlot(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;
    void paintCursor(QPainter& painter) const;
    void paintHover(QPainter& painter, double x) const;

    Plot m_plot;
    QRectF m_range{0, 0, 1, 1};
    std::optional<double> m_cursor;
    std::optional<double> m_hover;
    QPixmap m_cachedPlot; ///< All but the cursor and the hover, which move every frame.
};

} // namespace ef::ui
