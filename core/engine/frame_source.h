#pragma once

#include "core/engine/camera_list.h"
#include "core/engine/video_player.h"

#include <QVideoFrame>

class QMediaDevices;
class QVideoSink;

namespace ef {

struct LiveFrame {
    QImage image;
    QElapsedTimer age;        ///< Since the frame arrived from the camera or was due in the video.
    bool isContinuous = true; ///< False after a seek, when faces of earlier frames mean nothing.
};

/// Its age starts now.
LiveFrame createLiveFrame(const QImage& image, bool isContinuous);

/// Decoded frames from a camera or a video file. Nothing is open unless it was started, and any error stops it.
class FrameSource : public QObject {
    Q_OBJECT

public:
    enum class SourceError {
        NoBackend,
        NoCamera,
        Busy,
        Denied,
        Unplugged,
        NoBandwidth,
        StreamFailed,
        Undecodable,
        NoFrames,
        Stalled,
    };
    Q_ENUM(SourceError)

    struct Timeouts {
        int firstFrameMs = 8000;
        int nextFrameMs = 3000; ///< Also for the first decodable frame, once undecodable ones arrive.
    };

    static QString getMessage(SourceError error);

    FrameSource();
    ~FrameSource() override;
    Q_DISABLE_COPY_MOVE(FrameSource)

    void setTimeouts(const Timeouts& timeouts) { m_timeouts = timeouts; }
    /// Starts watching for cameras that come and go. It turns none on.
    QList<CameraInfo> listCameras();
    /// Also while a video is paused.
    [[nodiscard]] bool isRunning() const { return m_stream != nullptr; }
    [[nodiscard]] bool isPaused() const { return m_player != nullptr && !m_player->isPlaying(); }
    /// Empty unless a camera is running.
    [[nodiscard]] QByteArray getCameraId() const { return m_camera.device.id(); }
    /// Null unless a video is open. It lives until the stream stops.
    [[nodiscard]] VideoPlayer* getPlayer() const { return m_player; }

    /// Starts a stream and gives the sink that its producer must feed, which lives until the stream stops.
    QVideoSink* openStream();

public slots:
    /// The first listed camera if the id is empty.
    void startCamera(const QByteArray& id);
    void startVideo(const QString& path);
    void stop();
    void fail(ef::FrameSource::SourceError error);

signals:
    /// Before decoding. Frames that arrive faster than they are decoded get no frameReady.
    void frameArrived(const QVideoFrame& frame);
    void frameReady(const ef::LiveFrame& frame);
    void runningChanged(bool running);
    void pausedChanged(bool paused);
    void camerasChanged();
    /// The message names the camera or the file.
    void errorOccurred(const QString& message);

private:
    void receiveFrame(QVideoFrame frame);
    void publishFrame(const LiveFrame& frame);
    void checkCameraIsPresent();
    /// `cause`, unless the camera's device node shows that it is unplugged or forbidden.
    void failCamera(SourceError cause);
    void reportError(const QString& sourceName, const QString& message);
    [[nodiscard]] bool requestCameraPermission(const QByteArray& id);

    Timeouts m_timeouts;
    std::unique_ptr<QMediaDevices> m_devices;
    std::unique_ptr<QObject> m_stream; ///< Owns the player, or the sink and its producer. Queued signals die with it.
    VideoPlayer* m_player = nullptr;
    CameraInfo m_camera;
    qint64 m_lastTimestamp = 0;
    int m_failedReadCount = 0; ///< Consecutive ones.
    SourceError m_timeoutCause = SourceError::NoFrames;
    QTimer m_watchdog;
    Worker m_converter{Worker::Policy::Latest};
};

} // namespace ef
