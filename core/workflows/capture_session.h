#pragma once

#include "core/workflows/tracker.h"

namespace ef {

/// Collects frames of one face for an enrolment.
class CaptureSession {
public:
    static constexpr int durationMs = 3000;

    /// Follows `trackId`, or the main face if it is 0.
    explicit CaptureSession(int trackId) : m_trackId(trackId) {}

    void addFrame(const std::vector<TrackedFace>& faces);
    [[nodiscard]] int getTrackId() const { return m_trackId; }
    /// From 0 to 1. It reaches 1 after durationMs, or on a slow machine once there have been 3 frames.
    [[nodiscard]] double getProgress(qint64 elapsedMs) const;

    /// Farthest-point sampling of the sharpest frames. Empty if the face appeared in fewer than 3 frames.
    [[nodiscard]] Faces selectKeyFrames() const;

    /// The instruction to show at `progress`, from 0 at the start of the session to 1 at its end.
    static QString getPrompt(double progress);

private:
    static constexpr int minFrameCount = 3;

    int m_trackId;
    int m_frameCount = 0; ///< Also those without the face.
    Faces m_faces;
    std::vector<RowVector> m_descriptors;
};

} // namespace ef
