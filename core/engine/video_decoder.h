#pragma once

#include "core/workflows/timeline.h"

#include <memory>

namespace ef {

/// Frame-exact random access to a video file. Use it on one thread at a time, and never on the GUI thread.
class VideoDecoder {
public:
    /// The file is opened by the first read.
    explicit VideoDecoder(const QString& path);
    ~VideoDecoder();
    Q_DISABLE_COPY_MOVE(VideoDecoder)

    /// The frame on show at `time`: upright, with square pixels, and at most 1920 pixels on its longer side.
    /// Reading forwards never decodes a frame twice. Throws Error if the file holds no decodable video.
    VideoFrame readFrameAt(VideoTime time, const TaskContext& task = {});

private:
    class Stream;

    QString m_path;
    std::unique_ptr<Stream> m_stream;
};

} // namespace ef
