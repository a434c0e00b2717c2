#include "core/engine/video_player.h"

namespace ef {

using namespace std::chrono_literals;

VideoPlayer::VideoPlayer(const QString& path) : m_decoder(std::make_shared<VideoDecoder>(path))
{
    m_frameTimer.setSingleShot(true);
    m_frameTimer.setTimerType(Qt::PreciseTimer);
    connect(&m_frameTimer, &QTimer::timeout, this, &VideoPlayer::presentNextFrame);
    connect(&m_positionTimer, &QTimer::timeout, this, &VideoPlayer::positionChanged);
    connect(&m_worker, &Worker::failed, this, &VideoPlayer::failed);
    m_positionTimer.start(100ms);
    jumpTo(0us, false);
}

VideoTime VideoPlayer::getPosition() const
{
    return m_clock.isValid() ? std::min(m_position + VideoTime(m_clock.nsecsElapsed() / 1000), m_frame.endTime - 1us)
                             : m_position;
}

void VideoPlayer::setPlaying(bool playing)
{
    if (std::exchange(m_isPlaying, playing) == playing)
        return;
    if (playing)
        m_positionTimer.start();
    else
        m_positionTimer.stop();
    emit playingChanged(playing);
    emit positionChanged();
}

void VideoPlayer::play()
{
    if (m_isPlaying)
        return;
    if (isAtEnd())
        seek(0us);
    else if (!m_isJumping)
        scheduleNextFrame();
    setPlaying(true);
}

void VideoPlayer::pause()
{
    if (!m_isJumping)
        ++m_requestCount;
    m_frameTimer.stop();
    m_position = getPosition();
    m_clock.invalidate();
    setPlaying(false);
}

void VideoPlayer::seek(VideoTime time)
{
    jumpTo(std::clamp(time, 0us, getDuration()), false);
}

void VideoPlayer::stepForward()
{
    pause();
    if (!m_isJumping)
        jumpTo(m_frame.endTime, true);
}

void VideoPlayer::stepBackward()
{
    pause();
    if (!m_isJumping)
        jumpTo(std::max(0us, m_frame.startTime - 1us), true);
}

void VideoPlayer::readFrame(VideoTime time, const std::function<void(const VideoFrame&, bool)>& handler)
{
    m_worker.run([decoder = m_decoder, time](const TaskContext& task) { return decoder->readFrameAt(time, task); },
                 [this, handler, request = ++m_requestCount](const VideoFrame& frame) {
                     handler(frame, request == m_requestCount);
                 });
}

void VideoPlayer::jumpTo(VideoTime time, bool isContinuous)
{
    m_frameTimer.stop();
    m_clock.invalidate();
    m_position = time;
    m_isJumping = true;
    // A superseded jump is presented too, so that dragging the position shows pictures on the way.
    readFrame(time, [this, isContinuous](const VideoFrame& frame, bool isLatestRequest) {
        m_isJumping = !isLatestRequest;
        if (isLatestRequest)
            m_position =
                isContinuous && m_position < frame.duration ? frame.startTime : std::min(m_position, frame.duration);
        presentFrame(frame, isContinuous);
    });
    emit positionChanged();
}

void VideoPlayer::scheduleNextFrame()
{
    if (!m_clock.isValid())
        m_clock.start();
    const auto startTimer = [this] {
        const VideoTime delay = m_frame.endTime - m_position - VideoTime(m_clock.nsecsElapsed() / 1000);
        // A decoder that cannot keep up slows the video down, instead of racing afterwards.
        constexpr VideoTime maxLag = 100ms;
        if (delay < -maxLag) {
            m_position = m_frame.endTime;
            m_clock.start();
        }
        m_frameTimer.start(std::chrono::ceil<std::chrono::milliseconds>(std::clamp<VideoTime>(delay, 0us, 24h)));
    };
    m_nextFrame.reset();
    if (m_frame.isLast()) {
        startTimer();
        return;
    }
    readFrame(m_frame.endTime, [this, startTimer](const VideoFrame& frame, bool isLatestRequest) {
        if (!isLatestRequest)
            return;
        m_nextFrame = frame;
        startTimer();
    });
}

void VideoPlayer::presentNextFrame()
{
    if (const std::optional<VideoFrame> frame = std::exchange(m_nextFrame, std::nullopt)) {
        presentFrame(*frame, true);
        return;
    }
    m_clock.invalidate();
    m_position = m_frame.duration;
    setPlaying(false);
}

void VideoPlayer::presentFrame(const VideoFrame& frame, bool isContinuous)
{
    m_frame = frame;
    if (m_isPlaying && !m_isJumping)
        scheduleNextFrame();
    emit framePresented(frame.image, isContinuous);
    if (!m_isPlaying || !isContinuous)
        emit positionChanged();
}

} // namespace ef
