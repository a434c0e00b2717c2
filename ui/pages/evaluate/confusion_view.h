#pragma once

#include "ui/widgets/figure.h"

#include <map>

namespace ef::ui {

/// True labels by row, predictions by column. Cells are selected by mouse or by arrow keys.
class ConfusionView : public QWidget {
    Q_OBJECT

public:
    ConfusionView();

    /// Names and cells go by label; `order` lists the labels as they are to be shown.
    void setCells(const QStringList& names, const std::vector<int>& order,
                  const std::map<std::pair<int, int>, int>& cells);
    [[nodiscard]] QRectF getCellRect(QPoint cell) const;
    [[nodiscard]] Figure createFigure() const;

signals:
    void cellSelected(int trueLabel, int predictedLabel);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintMatrix(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;
    /// The room for names beside the grid; 0 if the cells are too small for text.
    [[nodiscard]] int getNameWidth() const;
    [[nodiscard]] QRectF getGridRect() const;
    [[nodiscard]] QPoint findCell(QPointF position) const;
    void selectCell(QPoint cell);

    QStringList m_names;
    std::vector<int> m_order;
    std::map<std::pair<int, int>, int> m_cells;
    QImage m_cellColours;
    QPoint m_selectedCell{-1, -1};
};

} // namespace ef::ui
