#pragma once

#include "core/storage/model_cache.h"

#include <chrono>

namespace ef {

/// From the first frame of a video.
using VideoTime = std::chrono::microseconds;

struct VideoFrame {
    QImage image;
    VideoTime startTime{};
    VideoTime endTime{};  ///< The next frame's start.
    VideoTime duration{}; ///< Of the video: the container's claim, until the last frame makes it exact.

    [[nodiscard]] bool isLast() const { return endTime >= duration; }
};

/// Gives the frame that is on show at a time.
using FrameReader = std::function<VideoFrame(VideoTime, const TaskContext&)>;

struct Appearance {
    VideoTime startTime{};
    VideoTime endTime{};
};

struct TimelineRow {
    QString label; ///< The person's name, or "Unknown 1".
    bool isKnown = false;
    QImage thumbnail{};
    std::vector<Appearance> appearances{}; ///< In order, and disjoint.

    [[nodiscard]] VideoTime computeTotalTime() const;
};

/// Who appears when.
struct Timeline {
    VideoTime duration{};
    std::vector<TimelineRow> rows{}; ///< Known people, then unknown ones, each by first appearance.
};

/// Samples four frames a second and names faces by the library's method. Unknown faces are grouped by the network;
/// a build without it gives each of their tracks a row.
Timeline computeTimeline(const FrameReader& readFrame, const ModelCachePtr& models, const TaskContext& task = {});

/// One record for each appearance, with times in seconds.
QByteArray encodeTimelineCsv(const Timeline& timeline);

/// "1:05", or "1:02:05" from one hour.
QString formatVideoTime(VideoTime time);

} // namespace ef
