#pragma once

#include <QtGlobal>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>

namespace ef {

/// FFmpeg's functions, resolved at run time: linking them would load every codec library at each start.
class FfmpegApi {
    static QFunctionPointer resolveSymbol(const char* name);

public:
    /// Throws Error with ErrorCode::MissingAsset if FFmpeg is not installed.
    static const FfmpegApi& getInstance();

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define FFMPEG_FUNCTION(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(resolveSymbol(#name))
    FFMPEG_FUNCTION(av_dict_free);
    FFMPEG_FUNCTION(av_dict_set);
    FFMPEG_FUNCTION(av_find_best_stream);
    FFMPEG_FUNCTION(av_frame_alloc);
    FFMPEG_FUNCTION(av_frame_free);
    FFMPEG_FUNCTION(av_guess_frame_rate);
    FFMPEG_FUNCTION(av_guess_sample_aspect_ratio);
    FFMPEG_FUNCTION(av_log_set_level);
    FFMPEG_FUNCTION(av_packet_alloc);
    FFMPEG_FUNCTION(av_packet_free);
    FFMPEG_FUNCTION(av_read_frame);
    FFMPEG_FUNCTION(av_rescale_q);
    FFMPEG_FUNCTION(av_seek_frame);
    FFMPEG_FUNCTION(avcodec_alloc_context3);
    FFMPEG_FUNCTION(avcodec_flush_buffers);
    FFMPEG_FUNCTION(avcodec_free_context);
    FFMPEG_FUNCTION(avcodec_open2);
    FFMPEG_FUNCTION(avcodec_parameters_to_context);
    FFMPEG_FUNCTION(avcodec_receive_frame);
    FFMPEG_FUNCTION(avcodec_send_packet);
    FFMPEG_FUNCTION(avformat_close_input);
    FFMPEG_FUNCTION(avformat_find_stream_info);
    FFMPEG_FUNCTION(avformat_open_input);
    FFMPEG_FUNCTION(sws_freeContext);
    FFMPEG_FUNCTION(sws_getCoefficients);
    FFMPEG_FUNCTION(sws_getContext);
    FFMPEG_FUNCTION(sws_scale);
    FFMPEG_FUNCTION(sws_setColorspaceDetails);
#undef FFMPEG_FUNCTION
};

template <typename Object, auto freeFunction>
struct FfmpegDeleter {
    void operator()(Object* object) const { (FfmpegApi::getInstance().*freeFunction)(&object); }
};

/// `freeFunction` is a member of FfmpegApi that takes the address of the pointer.
template <typename Object, auto freeFunction>
using FfmpegPointer = std::unique_ptr<Object, FfmpegDeleter<Object, freeFunction>>;

} // namespace ef
