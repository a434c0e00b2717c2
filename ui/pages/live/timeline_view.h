#pragma once

#include "ui/models/timeline_model.h"

#include <QListView>

namespace ef::ui {

/// A bar for each appearance of each person, under a time axis, with the playback position across them.
class TimelineView : public QListView {
    Q_OBJECT

public:
    TimelineView();

    void setTimeline(const Timeline& timeline);
    [[nodiscard]] const Timeline& getTimeline() const { return m_model->getTimeline(); }
    void setPosition(VideoTime position);
    /// In the viewport.
    [[nodiscard]] double toX(VideoTime time) const;
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// A click on a track asks for that time. A click on a name, or Enter, asks for the person's next appearance.
    void seekRequested(ef::VideoTime time);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override { mousePressEvent(event); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Delegate;
    class Ruler;

    [[nodiscard]] int getTrackWidth() const;
    void seekToNextAppearance(const QModelIndex& index);

    TimelineModel* m_model = new TimelineModel(this);
    QWidget* m_ruler;
    VideoTime m_position{};
};

} // namespace ef::ui
