#include "ui/pages/live/coefficient_bars.h"

#include "core/base/containers.h"
#include "ui/theme.h"
#include "ui/widgets/tiles.h"

#include <QPainter>

namespace ef::ui {
namespace {

constexpr int maxBarCount = 30;
constexpr float barRangeDeviations = 3;

} // namespace

CoefficientBars::CoefficientBars()
{
    setObjectName("coefficientBars");
    setAccessibleName(tr("Coefficients"));
    setToolTip(tr("The face's weight on each of the first %1 eigenfaces, from −%2 to +%2 standard deviations.")
                   .arg(maxBarCount)
                   .arg(barRangeDeviations));
    setMinimumHeight(32 + fontMetrics().height());
    setMaximumHeight(180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void CoefficientBars::setDeviations(const RowVector& deviations, int usedCount)
{
    m_deviations = deviations.head(std::min(maxBarCount, getElementCount(deviations)));
    m_usedCount = usedCount;
    update();
}

void CoefficientBars::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int captionHeight = fontMetrics().height();
    const int axisY = (height() - captionHeight) / 2;
    painter.fillRect(0, axisY, width(), 1, getColours().edge);
    const double pitch = static_cast<double>(width()) / maxBarCount;
    for (int index = 0; index < getElementCount(m_deviations); ++index) {
        const double length = std::clamp(m_deviations[index] / barRangeDeviations, -1.0F, 1.0F) * (axisY - 1.0);
        painter.fillRect(QRectF((index + 0.15) * pitch, axisY + 0.5, 0.7 * pitch, -length).normalized(),
                         index < m_usedCount ? getColours().accent : getColours().edge);
    }
    drawElidedText(painter, QRect(0, height() - captionHeight, width(), captionHeight), accessibleName(),
                   getColours().text);
}

} // namespace ef::ui
