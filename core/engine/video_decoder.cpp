#include "core/engine/video_decoder.h"

#include "core/engine/ffmpeg_api.h"

#include <QFileInfo>
#include <QTransform>

namespace ef {
namespace {

using namespace std::chrono_literals;

constexpr AVRational microsecondTimeBase{1, 1'000'000};

void requirePlayable(bool condition)
{
    if (!condition)
        throw Error(ErrorCode::UnsupportedFormat, QObject::tr("That file cannot be played as a video."));
}

/// Null if the stream has none.
const int32_t* findDisplayMatrix(const AVStream& stream)
{
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    const std::span entries(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span entries(stream.side_data, stream.nb_side_data);
#endif
    const auto found = std::ranges::find(entries, AV_PKT_DATA_DISPLAYMATRIX, &AVPacketSideData::type);
    return found == entries.end() || found->size < 9 * sizeof(int32_t) ? nullptr
                                                                       : reinterpret_cast<const int32_t*>(found->data);
}

/// The stream's rotation and mirroring, to the nearest quarter turn.
QTransform readOrientation(const AVStream& stream)
{
    const int32_t* matrix = findDisplayMatrix(stream);
    if (matrix == nullptr)
        return {};
    const auto getSign = [&](int index) { return matrix[index] < 0 ? -1 : 1; };
    return std::abs(qint64{matrix[0]}) >= std::abs(qint64{matrix[1]}) ? QTransform(getSign(0), 0, 0, getSign(4), 0, 0)
                                                                      : QTransform(0, getSign(1), getSign(3), 0, 0, 0);
}

} // namespace

/// An open file, and the two decoded frames around the read position.
class VideoDecoder::Stream {
public:
    explicit Stream(const QString& path);

    /// Returns false if `time` lies behind the read position and the container cannot seek to it.
    [[nodiscard]] bool moveTo(VideoTime time, const TaskContext& task);
    [[nodiscard]] VideoFrame convertCurrentFrame();

private:
    struct TimedFrame {
        FfmpegPointer<AVFrame, &FfmpegApi::av_frame_free> frame;
        VideoTime time{};
    };

    /// Without a frame at the end of the file.
    TimedFrame decodeFrame(const TaskContext& task);
    [[nodiscard]] bool seekBefore(VideoTime time, const TaskContext& task);
    [[nodiscard]] VideoTime toTime(int64_t ticks) const
    {
        return VideoTime(m_api.av_rescale_q(ticks, m_video->time_base, microsecondTimeBase));
    }

    const FfmpegApi& m_api = FfmpegApi::getInstance();
    FfmpegPointer<AVFormatContext, &FfmpegApi::avformat_close_input> m_format;
    FfmpegPointer<AVCodecContext, &FfmpegApi::avcodec_free_context> m_codec;
    std::unique_ptr<SwsContext, void (*)(SwsContext*)> m_scaler{nullptr, m_api.sws_freeContext};
    std::array<int, 7> m_scalerKey{}; ///< What m_scaler was created for.
    AVStream* m_video = nullptr;
    VideoTime m_frameInterval = 40ms;
    VideoTime m_duration{};
    std::optional<VideoTime> m_origin; ///< The timestamp of the first frame, from which all times count.
    TimedFrame m_current;
    TimedFrame m_next;
};

VideoDecoder::Stream::Stream(const QString& path)
{
    requirePlayable(QFileInfo(path).isFile());
    m_api.av_log_set_level(AV_LOG_FATAL);
    // Playlists are left out, since they lead to other files and to the network.
    AVDictionary* options = nullptr;
    m_api.av_dict_set(&options, "protocol_whitelist", "file", 0);
    m_api.av_dict_set(&options, "format_whitelist",
                      "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,dv,mxf,rm,nut,ivf,gif,h264,hevc,m4v,mjpeg,"
                      "yuv4mpegpipe",
                      0);
    AVFormatContext* format = nullptr;
    m_api.avformat_open_input(&format, ("file:" + QFile::encodeName(path)).constData(), nullptr, &options);
    m_api.av_dict_free(&options);
    m_format.reset(format);
    requirePlayable(format != nullptr && m_api.avformat_find_stream_info(format, nullptr) >= 0);

    const AVCodec* codec = nullptr;
    const int streamIndex = m_api.av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    requirePlayable(streamIndex >= 0);
    m_video = format->streams[streamIndex];
    m_codec.reset(m_api.avcodec_alloc_context3(codec));
    requirePlayable(m_codec && m_api.avcodec_parameters_to_context(m_codec.get(), m_video->codecpar) >= 0);
    m_codec->thread_count = 0;
    m_codec->max_pixels = int64_t{8192} * 8192;
    requirePlayable(m_api.avcodec_open2(m_codec.get(), codec, nullptr) >= 0);

    if (const AVRational rate = m_api.av_guess_frame_rate(format, m_video, nullptr); rate.num > 0 && rate.den > 0)
        m_frameInterval =
            std::max<VideoTime>(1ms, VideoTime(m_api.av_rescale_q(1, av_inv_q(rate), microsecondTimeBase)));
    m_duration = m_video->duration > 0 ? toTime(m_video->duration) : VideoTime(std::max<int64_t>(0, format->duration));
}

VideoDecoder::Stream::TimedFrame VideoDecoder::Stream::decodeFrame(const TaskContext& task)
{
    TimedFrame result{decltype(TimedFrame::frame)(m_api.av_frame_alloc())};
    requirePlayable(result.frame != nullptr);
    // A damaged packet is skipped, and the decoder recovers at the next key frame.
    constexpr int maxErrorCount = 1000;
    for (int errorCount = 0;;) {
        task.throwIfCancelled();
        const int status = m_api.avcodec_receive_frame(m_codec.get(), result.frame.get());
        if (status == 0)
            break;
        if (status == AVERROR_EOF || (status != AVERROR(EAGAIN) && ++errorCount > maxErrorCount))
            return {};
        if (status != AVERROR(EAGAIN))
            continue;
        const FfmpegPointer<AVPacket, &FfmpegApi::av_packet_free> packet(m_api.av_packet_alloc());
        if (!packet || m_api.av_read_frame(m_format.get(), packet.get()) < 0)
            m_api.avcodec_send_packet(m_codec.get(), nullptr);
        else if (packet->stream_index == m_video->index && packet->size > 0)
            m_api.avcodec_send_packet(m_codec.get(), packet.get());
    }
    const int64_t ticks = result.frame->best_effort_timestamp;
    // The bound keeps the arithmetic on a damaged timestamp from overflowing.
    constexpr VideoTime maxTimestamp = std::chrono::years(100);
    const VideoTime timestamp = ticks == AV_NOPTS_VALUE ? 0us : std::clamp(toTime(ticks), -maxTimestamp, maxTimestamp);
    if (!m_origin)
        m_origin = timestamp;
    result.time = timestamp - *m_origin;
    if (m_current.frame && (ticks == AV_NOPTS_VALUE || result.time <= m_current.time))
        result.time = m_current.time + m_frameInterval;
    return result;
}

bool VideoDecoder::Stream::seekBefore(VideoTime time, const TaskContext& task)
{
    // A container without an index may land after the key frame that is needed, so the margin grows until it is met.
    for (VideoTime margin = 0s; margin <= time; margin = 2 * margin + 500ms) {
        const int64_t ticks = m_api.av_rescale_q((m_origin.value_or(0us) + time - margin).count(), microsecondTimeBase,
                                                 m_video->time_base);
        m_current = {};
        m_next = {};
        if (m_api.av_seek_frame(m_format.get(), m_video->index, ticks, AVSEEK_FLAG_BACKWARD) < 0)
            return false;
        m_api.avcodec_flush_buffers(m_codec.get());
        m_next = decodeFrame(task);
        if (m_next.frame && m_next.frame->best_effort_timestamp == AV_NOPTS_VALUE)
            return false;
        if (m_next.frame && m_next.time <= time)
            return true;
    }
    return false;
}

bool VideoDecoder::Stream::moveTo(VideoTime time, const TaskContext& task)
{
    constexpr VideoTime maxDecodedSkip = 2s;
    if (!m_origin) {
        m_next = decodeFrame(task);
        requirePlayable(m_next.frame != nullptr);
    } else if (time < m_current.time || (m_next.frame && time > m_next.time + maxDecodedSkip)) {
        if (!seekBefore(time, task))
            return false;
    }
    while (m_next.frame && (!m_current.frame || m_next.time <= time)) {
        m_current = std::exchange(m_next, {});
        m_next = decodeFrame(task);
    }
    return true;
}

VideoFrame VideoDecoder::Stream::convertCurrentFrame()
{
    constexpr int maxSide = 1920;
    constexpr int minHighDefinitionHeight = 600;
    AVFrame& frame = *m_current.frame;
    const AVRational aspect = m_api.av_guess_sample_aspect_ratio(m_format.get(), m_video, &frame);
    QSizeF displaySize(frame.width * (aspect.num > 0 ? std::clamp(av_q2d(aspect), 0.25, 4.0) : 1), frame.height);
    displaySize *= std::min(1.0, maxSide / std::max(displaySize.width(), displaySize.height()));
    const QSize size = displaySize.toSize().expandedTo({1, 1});

    const std::array key{frame.width,   frame.height,          frame.format,          size.width(),
                         size.height(), int{frame.colorspace}, int{frame.color_range}};
    if (std::exchange(m_scalerKey, key) != key) {
        m_scaler.reset(m_api.sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
                                            size.width(), size.height(), AV_PIX_FMT_RGB32, SWS_BILINEAR, nullptr,
                                            nullptr, nullptr));
        requirePlayable(m_scaler != nullptr);
        const bool isUntaggedHd = frame.colorspace == AVCOL_SPC_UNSPECIFIED && frame.height >= minHighDefinitionHeight;
        const int* matrix = m_api.sws_getCoefficients(isUntaggedHd ? SWS_CS_ITU709 : int{frame.colorspace});
        constexpr int unity = 1 << 16;
        m_api.sws_setColorspaceDetails(m_scaler.get(), matrix, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0, matrix, 1,
                                       0, unity, unity);
    }
    // libswscale's vector code writes whole groups of pixels, also past the end of a line.
    const cv::Mat buffer(size.height() + 1, static_cast<int>(cv::alignSize(size.width() + 16, 16)), CV_8UC4);
    const std::array<uint8_t*, 4> planes{buffer.data};
    const std::array<int, 4> strides{static_cast<int>(buffer.step)};
    requirePlayable(m_api.sws_scale(m_scaler.get(), frame.data, frame.linesize, 0, frame.height, planes.data(),
                                    strides.data()) > 0);
    const QImage image(
        buffer.data, size.width(), size.height(), strides[0], QImage::Format_RGB32,
        [](void* owner) { delete static_cast<cv::Mat*>(owner); }, new cv::Mat(buffer));

    const VideoTime endTime = m_next.frame ? m_next.time : m_current.time + m_frameInterval;
    m_duration = m_next.frame ? std::max(m_duration, endTime + m_frameInterval) : endTime;
    return {image.transformed(readOrientation(*m_video)), m_current.time, endTime, m_duration};
}

VideoDecoder::VideoDecoder(const QString& path) : m_path(path) {}

VideoDecoder::~VideoDecoder() = default;

VideoFrame VideoDecoder::readFrameAt(VideoTime time, const TaskContext& task)
{
    // A stream that throws is left in no defined position, so it is kept only on success.
    std::unique_ptr<Stream> stream = std::move(m_stream);
    time = std::max(time, 0us);
    if (!stream) {
        stream = std::make_unique<Stream>(m_path);
        std::ignore = stream->moveTo(0us, task);
    }
    if (!stream->moveTo(time, task)) {
        // A new stream decodes from the start without seeking.
        stream = std::make_unique<Stream>(m_path);
        std::ignore = stream->moveTo(time, task);
    }
    VideoFrame frame = stream->convertCurrentFrame();
    m_stream = std::move(stream);
    return frame;
}

} // namespace ef
