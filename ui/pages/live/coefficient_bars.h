#pragma once

#include "core/linalg/matrix.h"

#include <QWidget>

namespace ef::ui {

/// A face's leading weights as bars on a fixed scale, so that a bar moves only when the face does.
class CoefficientBars : public QWidget {
    Q_OBJECT

public:
    CoefficientBars();

    /// In standard deviations. Bars from `usedCount` on are drawn faintly.
    void setDeviations(const RowVector& deviations, int usedCount);
    [[nodiscard]] const RowVector& getDeviations() const { return m_deviations; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    RowVector m_deviations;
    int m_usedCount = 0;
};

} // namespace ef::ui
