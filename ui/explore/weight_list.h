#pragma once

#include "core/subspace/eigenspace.h"

#include <QAbstractScrollArea>

namespace ef::ui {

/// A slider for each weight, in standard deviations, beside its eigenface. Only the rows in view are drawn.
class WeightList : public QAbstractScrollArea {
    Q_OBJECT

public:
    WeightList();

    void showWeights(const EigenspacePtr& space, const RowVector& deviations);
    /// Where a slider's handle is at that value, in the viewport.
    [[nodiscard]] QPoint getHandlePosition(int component, float deviations) const;

signals:
    /// Once for each drag or key press, before its moves.
    void grabbed();
    void moved(int component, float deviations);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void updateScrollBar();

    EigenspacePtr m_space;
    RowVector m_deviations;
    int m_current = 0;
};

} // namespace ef::ui
