#pragma once

#include "core/engine/video_player.h"
#include "ui/widgets/widget_factory.h"

#include <QPointer>
#include <QSlider>

namespace ef::ui {

/// Play, step and seek for a video.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    TransportBar();

    /// Hidden while `player` is null.
    void setPlayer(VideoPlayer* player);
    /// Returns false if no video is open, or the key is none of the player's.
    bool handleKey(const QKeyEvent& event);

private:
    QPushButton* createKeyButton(const QString& iconName, const QString& name, Qt::Key key);
    bool runKeyCommand(int key);
    void seekToSlider();
    void showState();

    QPointer<VideoPlayer> m_player;
    QPushButton* m_playButton = assignObjectName(createKeyButton("play", tr("Play"), Qt::Key_Space), "playButton");
    QSlider* m_slider;
    QLabel* m_time = assignObjectName(createLabel({}, TextStyle::Muted), "videoTimeLabel");
};

} // namespace ef::ui
