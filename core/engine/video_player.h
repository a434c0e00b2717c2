#pragma once

#include "core/engine/video_decoder.h"
#include "core/engine/worker.h"

#include <QElapsedTimer>
#include <QTimer>

namespace ef {

/// Presents the frames of one video file at their times, without sound. It starts by playing, and pauses at the end.
class VideoPlayer : public QObject {
    Q_OBJECT

public:
    explicit VideoPlayer(const QString& path);

    [[nodiscard]] bool isPlaying() const { return m_isPlaying; }
    [[nodiscard]] bool isAtEnd() const { return m_frame.duration > VideoTime() && m_position >= m_frame.duration; }
    [[nodiscard]] VideoTime getPosition() const;
    /// 0 until the first frame.
    [[nodiscard]] VideoTime getDuration() const { return m_frame.duration; }

public slots:
    /// From the start, if the position is the end.
    void play();
    void pause();
    void seek(ef::VideoTime time);
    /// These two also pause. They are ignored while an earlier step or seek is being decoded.
    void stepForward();
    void stepBackward();

signals:
    /// `isContinuous` is false for the first frame after a seek.
    void framePresented(const QImage& image, bool isContinuous);
    void playingChanged(bool playing);
    void positionChanged();
    void failed(const QString& message);

private:
    void setPlaying(bool playing);
    /// Presents the frame at `time` as soon as it is decoded.
    void jumpTo(VideoTime time, bool isContinuous);
    /// Decodes the frame after the current one, and presents it when it is due.
    void scheduleNextFrame();
    void presentFrame(const VideoFrame& frame, bool isContinuous);
    void presentNextFrame();
    void readFrame(VideoTime time, const std::function<void(const VideoFrame&, bool isLatestRequest)>& handler);

    std::shared_ptr<VideoDecoder> m_decoder; ///< Used only by m_worker's thread.
    VideoFrame m_frame;
    std::optional<VideoFrame> m_nextFrame; ///< Nothing if the end is due next.
    VideoTime m_position{};                ///< While m_clock is valid, the position at which it was started.
    QElapsedTimer m_clock;
    bool m_isPlaying = true;
    bool m_isJumping = false;
    int m_requestCount = 0;
    QTimer m_frameTimer;
    QTimer m_positionTimer; ///< The position also moves while one frame is held.
    Worker m_worker{Worker::Policy::Latest};
};

} // namespace ef
