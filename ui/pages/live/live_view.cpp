#include "ui/pages/live/live_view.h"

#include <QKeyEvent>

namespace ef::ui {

LiveView::LiveView() : PhotoView(tr("Live picture"), {})
{
    setObjectName("liveView");
    setFocusPolicy(Qt::StrongFocus);
}

void LiveView::mousePressEvent(QMouseEvent* event)
{
    bool isOnBox = false;
    const QObject listener;
    connect(this, &PhotoView::boxSelected, &listener, [&isOnBox] { isOnBox = true; });
    PhotoView::mousePressEvent(event);
    if (isOnBox && event->button() == Qt::LeftButton)
        emit selectionActivated();
}

void LiveView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        QKeyEvent sideways(QEvent::KeyPress, key == Qt::Key_Up ? Qt::Key_Left : Qt::Key_Right, {});
        PhotoView::keyPressEvent(&sideways);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        emit selectionActivated();
    } else {
        event->ignore();
    }
}

} // namespace ef::ui
