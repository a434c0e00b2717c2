#include "ui/pages/live/timeline_view.h"

#include "ui/theme.h"
#include "ui/widgets/tiles.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace ef::ui {
namespace {

constexpr int timelineRowHeight = 30;
constexpr int timelineNameWidth = 176;

} // namespace

class TimelineView::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(TimelineView* view) : QStyledItemDelegate(view), m_view(view) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {timelineNameWidth, timelineRowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const TimelineRow& row = m_view->getTimeline().rows[index.row()];
        const QRect cell = option.rect;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(getColours().tint);
        if (option.state.testFlag(QStyle::State_HasFocus))
            painter->drawRoundedRect(QRect(0, cell.y(), timelineNameWidth - 6, cell.height()), 5, 5);
        drawRounded(*painter, QRect(2, cell.y() + 2, cell.height() - 4, cell.height() - 4), row.thumbnail);
        const auto drawBar = [&](const Appearance& span, const QColor& colour) {
            const double left = m_view->toX(span.startTime);
            painter->setBrush(colour);
            painter->drawRoundedRect(
                QRectF(left, cell.y() + 7, std::max(3.0, m_view->toX(span.endTime) - left), cell.height() - 14), 3, 3);
        };
        drawBar({{}, m_view->getTimeline().duration}, getColours().window);
        for (const Appearance& appearance : row.appearances)
            drawBar(appearance, getSeriesColour(row.isKnown ? 0 : 1));
        painter->fillRect(QRectF(m_view->toX(m_view->m_position) - 1, cell.y(), 2, cell.height()), getColours().text);
        const QRect nameRect(cell.height() + 6, cell.y(), timelineNameWidth - cell.height() - 16, cell.height());
        painter->setPen(row.isKnown ? getColours().text : getColours().muted);
        painter->drawText(nameRect, Qt::AlignVCenter,
                          option.fontMetrics.elidedText(row.label, Qt::ElideRight, nameRect.width()));
        painter->restore();
    }

private:
    const TimelineView* m_view;
};

class TimelineView::Ruler : public QWidget {
public:
    explicit Ruler(TimelineView* view) : QWidget(view), m_view(view) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        constexpr int minTickSpacing = 64;
        const VideoTime duration = m_view->getTimeline().duration;
        VideoTime step = duration;
        for (const int seconds : {3600, 1800, 600, 300, 120, 60, 30, 10, 5, 2, 1}) {
            if (m_view->toX(std::chrono::seconds(seconds)) - timelineNameWidth >= minTickSpacing)
                step = std::chrono::seconds(seconds);
        }
        QPainter painter(this);
        painter.setPen(getColours().muted);
        for (VideoTime time{}; time < duration; time += step) {
            const int x = qRound(m_view->toX(time));
            const QString label = formatVideoTime(time);
            painter.fillRect(x, 3, 1, height() - 3, getColours().edge);
            if (x + 4 + fontMetrics().horizontalAdvance(label) <= width())
                painter.drawText(x + 4, fontMetrics().ascent(), label);
        }
    }

private:
    const TimelineView* m_view;
};

TimelineView::TimelineView() : m_ruler(new Ruler(this))
{
    setObjectName("timelineView");
    setAccessibleName(tr("Who appears when"));
    setModel(m_model);
    setItemDelegate(new Delegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
    setViewportMargins(0, fontMetrics().height() + 2, 0, 0);
    viewport()->setCursor(Qt::PointingHandCursor);
}

void TimelineView::setTimeline(const Timeline& timeline)
{
    m_model->setTimeline(timeline);
    updateGeometry();
    m_ruler->update();
}

void TimelineView::setPosition(VideoTime position)
{
    m_position = position;
    viewport()->update();
}

int TimelineView::getTrackWidth() const
{
    return std::max(1, viewport()->width() - timelineNameWidth - 2);
}

double TimelineView::toX(VideoTime time) const
{
    const std::chrono::duration<double> duration = std::max(getTimeline().duration, VideoTime(1));
    return timelineNameWidth + getTrackWidth() * (time / duration);
}

QSize TimelineView::sizeHint() const
{
    // The picture keeps most of the window.
    const int maxRowCount = std::max(2, window()->height() / (5 * timelineRowHeight));
    return {2 * timelineNameWidth,
            viewportMargins().top() + timelineRowHeight * std::min(m_model->rowCount(), maxRowCount)};
}

QSize TimelineView::minimumSizeHint() const
{
    return {2 * timelineNameWidth, viewportMargins().top() + timelineRowHeight};
}

void TimelineView::resizeEvent(QResizeEvent* event)
{
    QListView::resizeEvent(event);
    m_ruler->setGeometry(0, 0, viewport()->width(), viewportMargins().top());
    updateGeometry();
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    QListView::mousePressEvent(event);
    const double fraction = (event->position().x() - timelineNameWidth) / getTrackWidth();
    if (event->button() != Qt::LeftButton)
        return;
    if (fraction < 0)
        seekToNextAppearance(indexAt(event->pos()));
    else
        emit seekRequested(std::chrono::round<VideoTime>(fraction * getTimeline().duration));
}

void TimelineView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        seekToNextAppearance(currentIndex());
    else if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown)
        QListView::keyPressEvent(event);
    else
        event->ignore(); // The page passes it to the video's controls.
}

void TimelineView::seekToNextAppearance(const QModelIndex& index)
{
    if (!index.isValid())
        return;
    const std::vector<Appearance>& appearances = getTimeline().rows[index.row()].appearances;
    const auto next = std::ranges::upper_bound(appearances, m_position, {}, &Appearance::startTime);
    emit seekRequested((next == appearances.end() ? appearances.front() : *next).startTime);
}

} // namespace ef::ui
