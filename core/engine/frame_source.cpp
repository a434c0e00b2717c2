#include "core/engine/frame_source.h"

#include "core/engine/frame_image.h"
#include "core/engine/v4l2_shim.h"

#include <QCamera>
#include <QCoreApplication>
#include <QDir>
#include <QMediaCaptureSession>
#include <QMediaDevices>
#include <QVideoSink>

#if QT_VERSION >= QT_VERSION_CHECK(6, 6, 0)
#include <QPermissions>
#endif

namespace ef {
namespace {

/// Qt 6.4 aborts the program if it is asked for anything without a back end, so this must look for itself.
bool isBackendPresent()
{
    // Qt 6.4 prefers GStreamer, which crashes without plugins that no package depends on.
    if (!qEnvironmentVariableIsSet("QT_MEDIA_BACKEND"))
        qputenv("QT_MEDIA_BACKEND", "ffmpeg");
    const QStringList pattern{'*' + qEnvironmentVariable("QT_MEDIA_BACKEND") + '*'};
    return std::ranges::any_of(QCoreApplication::libraryPaths(), [&](const QString& directory) {
        return !QDir(directory + "/multimedia").entryList(pattern, QDir::Files).isEmpty();
    });
}

} // namespace

LiveFrame createLiveFrame(const QImage& image, bool isContinuous)
{
    LiveFrame frame{image, {}, isContinuous};
    frame.age.start();
    return frame;
}

QString FrameSource::getMessage(SourceError error)
{
    const std::array messages{
        tr("Cameras are not available: Qt Multimedia's FFmpeg back end is not installed."),
        tr("No camera was found. Plug one in, or open a video."),
        tr("The camera would not start. Another program may be using it."),
        tr("Eigenfaces is not allowed to use the camera. Add yourself to the \"video\" group with "
           "\"sudo usermod -aG video $USER\", then log in again."),
        tr("The camera was unplugged."),
        tr("The camera's USB port has too little bandwidth left. Try another port, or stop other cameras."),
        tr("The camera's driver could not stream. Plug the camera in again, or choose another."),
        tr("The camera sends pictures that cannot be decoded. Plug it in again, or choose another."),
        tr("The camera sends no picture. If it is a virtual camera, start the program that feeds it."),
        tr("The picture has stopped coming."),
    };
    return messages[static_cast<int>(error)];
}

FrameSource::FrameSource()
{
    // QVideoFrame::toImage otherwise goes through OpenGL, which without a graphics card doubles the delay of each
    // label.
    QCoreApplication::setAttribute(Qt::AA_ForceRasterWidgets);
    m_watchdog.setSingleShot(true);
    connect(&m_watchdog, &QTimer::timeout, this, [this] { failCamera(m_timeoutCause); });
    connect(&m_converter, &Worker::failed, this, [this] { fail(SourceError::Undecodable); });
}

FrameSource::~FrameSource()
{
    disconnect();
    stop();
}

QList<CameraInfo> FrameSource::listCameras()
{
    if (!isBackendPresent())
        return {};
    if (!m_devices) {
        m_devices = std::make_unique<QMediaDevices>();
        connect(m_devices.get(), &QMediaDevices::videoInputsChanged, this, &FrameSource::checkCameraIsPresent);
        connect(m_devices.get(), &QMediaDevices::videoInputsChanged, this, &FrameSource::camerasChanged);
    }
    return describeCameras(QMediaDevices::videoInputs());
}

void FrameSource::checkCameraIsPresent()
{
    if (!getCameraId().isEmpty() &&
        std::ranges::count(QMediaDevices::videoInputs(), getCameraId(), &QCameraDevice::id) == 0)
        failCamera(SourceError::Unplugged);
}

QVideoSink* FrameSource::openStream()
{
    stop();
    if (!isBackendPresent()) {
        fail(SourceError::NoBackend);
        return nullptr;
    }
    m_stream = std::make_unique<QObject>();
    m_lastTimestamp = 0;
    m_failedReadCount = 0;
    m_timeoutCause = SourceError::NoFrames;
    takeStreamingError();
    auto* sink = new QVideoSink(m_stream.get());
    connect(sink, &QVideoSink::videoFrameChanged, m_stream.get(), std::bind_front(&FrameSource::receiveFrame, this));
    m_watchdog.start(m_timeouts.firstFrameMs);
    emit runningChanged(true);
    return sink;
}

void FrameSource::receiveFrame(QVideoFrame frame)
{
    if (!frame.isValid() || !isRunning())
        return;
    // After a failed read Qt 6.4 emits an old buffer. It reads again at once, so a lasting failure is a busy loop.
    constexpr int maxFailedReadCount = 10;
    if (takeStreamingError() != 0) {
        // Queued, because the camera that stopping deletes is on the call stack.
        if (++m_failedReadCount == maxFailedReadCount)
            QTimer::singleShot(0, m_stream.get(), [this] { failCamera(SourceError::StreamFailed); });
        return;
    }
    m_failedReadCount = 0;
    // A driver without timestamps gives 0 for every frame.
    if (std::exchange(m_lastTimestamp, frame.startTime()) == frame.startTime() && frame.startTime() > 0)
        return;
    QElapsedTimer age;
    age.start();
    if (!getCameraId().isEmpty())
        frame = copyFrame(frame);
    m_converter.run([frame, age](const TaskContext&) { return LiveFrame{convertFrameToImage(frame), age, true}; },
                    std::bind_front(&FrameSource::publishFrame, this));
    emit frameArrived(frame);
}

void FrameSource::publishFrame(const LiveFrame& frame)
{
    if (frame.image.isNull()) {
        // Many cameras begin with a few damaged frames.
        if (std::exchange(m_timeoutCause, SourceError::Undecodable) == SourceError::NoFrames)
            m_watchdog.start(m_timeouts.nextFrameMs);
        return;
    }
    m_timeoutCause = SourceError::Stalled;
    m_watchdog.start(m_timeouts.nextFrameMs);
    emit frameReady(frame);
}

bool FrameSource::requestCameraPermission([[maybe_unused]] const QByteArray& id)
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 6, 0)
    const Qt::PermissionStatus status = qApp->checkPermission(QCameraPermission());
    if (status == Qt::PermissionStatus::Undetermined)
        qApp->requestPermission(QCameraPermission(), this, [this, id] { startCamera(id); });
    if (status == Qt::PermissionStatus::Denied)
        fail(SourceError::Denied);
    return status == Qt::PermissionStatus::Granted;
#else
    return true;
#endif
}

void FrameSource::startCamera(const QByteArray& id)
{
    stop();
    const QList<CameraInfo> cameras = listCameras();
    const auto found = std::ranges::find_if(
        cameras, [&](const CameraInfo& camera) { return id.isEmpty() || camera.device.id() == id; });
    if (found == cameras.end()) {
        // Qt leaves out the cameras that it may not open.
        const QFileInfoList nodes = QDir("/dev").entryInfoList({"video*"}, QDir::System);
        fail(!isBackendPresent()                                  ? SourceError::NoBackend
             : !id.isEmpty()                                      ? SourceError::Unplugged
             : std::ranges::all_of(nodes, &QFileInfo::isWritable) ? SourceError::NoCamera
                                                                  : SourceError::Denied);
        return;
    }
    if (!requestCameraPermission(id))
        return;
    m_camera = *found;
    QVideoSink* sink = openStream();
    auto* session = new QMediaCaptureSession(m_stream.get());
    auto* camera = new QCamera(found->device, m_stream.get());
    camera->setCameraFormat(selectCameraFormat(found->device));
    session->setCamera(camera);
    session->setVideoSink(sink);
    connect(
        camera, &QCamera::errorOccurred, m_stream.get(), [this] { failCamera(SourceError::Busy); },
        Qt::QueuedConnection);
    camera->start();
    // This cannot wait for the event loop, where Qt 6.4 would read from buffers that it failed to map.
    if (const int error = takeStreamingError(); error != 0)
        failCamera(error == ENOSPC  ? SourceError::NoBandwidth
                   : error == EBUSY ? SourceError::Busy
                                    : SourceError::StreamFailed);
}

void FrameSource::startVideo(const QString& path)
{
    stop();
    m_player = new VideoPlayer(path);
    m_stream.reset(m_player);
    connect(m_player, &VideoPlayer::framePresented, this,
            [this](const QImage& image, bool isContinuous) { emit frameReady(createLiveFrame(image, isContinuous)); });
    connect(m_player, &VideoPlayer::playingChanged, this, [this](bool playing) { emit pausedChanged(!playing); });
    connect(m_player, &VideoPlayer::failed, m_player,
            std::bind_front(&FrameSource::reportError, this, QFileInfo(path).fileName()), Qt::QueuedConnection);
    emit runningChanged(true);
}

void FrameSource::stop()
{
    if (!m_stream)
        return;
    m_watchdog.stop();
    m_converter.cancel();
    m_camera = {};
    m_player = nullptr;
    // The producer goes before the sink that it feeds.
    const std::unique_ptr<QObject> stream = std::move(m_stream);
    delete stream->findChild<QCamera*>();
    delete stream->findChild<QMediaCaptureSession*>();
    emit runningChanged(false);
}

void FrameSource::failCamera(SourceError cause)
{
    const QFileInfo node(QString::fromUtf8(getCameraId()));
    fail(!node.isAbsolute()  ? cause
         : !node.exists()    ? SourceError::Unplugged
         : node.isWritable() ? cause
                             : SourceError::Denied);
}

void FrameSource::fail(SourceError error)
{
    reportError(m_camera.label, getMessage(error));
}

void FrameSource::reportError(const QString& sourceName, const QString& message)
{
    const QString text = sourceName.isEmpty() ? message : sourceName + '\n' + message;
    stop();
    emit errorOccurred(text);
}

} // namespace ef
