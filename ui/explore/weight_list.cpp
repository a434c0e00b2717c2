#include "ui/explore/weight_list.h"

#include "core/base/containers.h"
#include "core/subspace/rendering.h"
#include "ui/theme.h"
#include "ui/widgets/tiles.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace ef::ui {
namespace {

constexpr int weightRowHeight = 44;
constexpr float maxDeviations = 4;

} // namespace

WeightList::WeightList()
{
    setObjectName("weightList");
    setAccessibleName(tr("Weight sliders"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    verticalScrollBar()->setSingleStep(weightRowHeight / 2);
}

void WeightList::showWeights(const EigenspacePtr& space, const RowVector& deviations)
{
    m_space = space;
    m_deviations = deviations;
    m_current = std::clamp(m_current, 0, std::max(0, getElementCount(deviations) - 1));
    updateScrollBar();
    viewport()->update();
}

void WeightList::updateScrollBar()
{
    verticalScrollBar()->setRange(0, getElementCount(m_deviations) * weightRowHeight - viewport()->height());
    verticalScrollBar()->setPageStep(viewport()->height());
}

void WeightList::resizeEvent(QResizeEvent* /*event*/)
{
    updateScrollBar();
}

QPoint WeightList::getHandlePosition(int component, float deviations) const
{
    constexpr int left = 88;
    const int length = viewport()->width() - left - 66;
    return {left + qRound(length * (std::clamp(deviations / maxDeviations, -1.0F, 1.0F) + 1.0) / 2),
            component * weightRowHeight + weightRowHeight / 2 - verticalScrollBar()->value()};
}

void WeightList::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    const int first = verticalScrollBar()->value() / weightRowHeight;
    for (int component = first;
         component < std::min(getElementCount(m_deviations), first + height() / weightRowHeight + 2); ++component) {
        const QPoint handle = getHandlePosition(component, m_deviations[component]);
        const double top = handle.y() - 19;
        drawRounded(painter, {34, top, 38, 38},
                    renderSignedValues(m_space->basis.row(component), ColourMap::Diverging));
        drawElidedText(painter, {0, top, 32, 38}, QString::number(component + 1), getColours().muted);
        drawElidedText(painter, {viewport()->width() - 56.0, top, 56, 38},
                       tr("%L1 σ").arg(m_deviations[component], 0, 'f', 1), getColours().text);
        painter.setPen(QPen(getColours().edge, 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(getHandlePosition(component, -maxDeviations), getHandlePosition(component, maxDeviations));
        painter.setPen(QPen(getColours().accent, 4, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(getHandlePosition(component, 0), handle);
        painter.setPen(QPen(getColours().accent, 2));
        painter.setBrush(hasFocus() && component == m_current ? getColours().accent : getColours().card);
        painter.drawEllipse(handle, 7, 7);
    }
}

void WeightList::mousePressEvent(QMouseEvent* event)
{
    if (m_deviations.size() == 0 || event->button() != Qt::LeftButton)
        return;
    m_current = std::min(getElementCount(m_deviations) - 1,
                         (event->pos().y() + verticalScrollBar()->value()) / weightRowHeight);
    emit grabbed();
    mouseMoveEvent(event);
}

void WeightList::mouseMoveEvent(QMouseEvent* event)
{
    if (m_deviations.size() == 0 || !event->buttons().testFlag(Qt::LeftButton))
        return;
    const int middle = getHandlePosition(0, 0).x();
    const float fraction = static_cast<float>(event->pos().x() - middle) /
                           static_cast<float>(getHandlePosition(0, maxDeviations).x() - middle);
    emit moved(m_current, maxDeviations * std::clamp(fraction, -1.0F, 1.0F));
}

void WeightList::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (m_deviations.size() > 0 && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        emit grabbed();
        emit moved(m_current, std::clamp(m_deviations[m_current] + (key == Qt::Key_Left ? -0.25F : 0.25F),
                                         -maxDeviations, maxDeviations));
    } else if (m_deviations.size() > 0 && (key == Qt::Key_Up || key == Qt::Key_Down)) {
        m_current = std::clamp(m_current + (key == Qt::Key_Up ? -1 : 1), 0, getElementCount(m_deviations) - 1);
        verticalScrollBar()->setValue(m_current * weightRowHeight - viewport()->height() / 2);
        viewport()->update();
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace ef::ui
