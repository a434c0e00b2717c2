#pragma once

#include "core/workflows/identify.h"

#include <QDeadlineTimer>

namespace ef {

/// A likely cause of an unknown verdict that the person in view can correct.
enum class QualityIssue { None, TooDark, TooSmall, TurnedAway };

QualityIssue detectQualityIssue(const Face& face);
QString getQualityHint(QualityIssue qualityIssue);

/// A face's texture as a unit row. Frames of one person, moments apart, have a product near 1.
RowVector computeAppearanceDescriptor(const Face& face);

struct TrackedFace {
    int id = 0;
    cv::Rect2f box; ///< Smoothed over frames.
    FacePtr face;   ///< As in this frame.
    RowVector descriptor;
    QString name; ///< Empty while unknown.
    float confidence = 0;
    std::vector<Candidate> candidates;
    QualityIssue qualityIssue = QualityIssue::None;
    bool isScored = false; ///< False while a new face waits for its turn, and if the library is empty.
};

/// The faces of a frame (BGR), the main one first, with only `face` and `descriptor` set. Any thread may call it.
std::vector<TrackedFace> observeFaces(const cv::Mat& frame, const Framing& framing);

/// Gives `face` its embedding from `frame`, unless it has one.
void embedFaceInFrame(const Face& face, const cv::Mat& frame);

/// Follows faces from frame to frame, and names each from the evidence pooled along its track.
class Tracker {
public:
    /// The faces of the next frame (BGR), the main one first. The models must be prepared.
    /// It scores as many tracks as fit before `deadline`: new and abruptly changed ones first, then those that
    /// have waited longest. Up to four of the first kind, or else one overdue track, are scored regardless.
    std::vector<TrackedFace> processFrame(const cv::Mat& frame, const ModelCachePtr& models,
                                          QDeadlineTimer deadline = QDeadlineTimer::Forever);
    /// The same, for `faces` that observeFaces has found in `frame`.
    std::vector<TrackedFace> processFaces(const std::vector<TrackedFace>& faces, const cv::Mat& frame,
                                          const ModelCachePtr& models,
                                          QDeadlineTimer deadline = QDeadlineTimer::Forever);

private:
    struct Track {
        TrackedFace output;
        RowVector scores{};
        RowVector normalisedScores{};
        int pooledCount = 0;
        int missedCount = 0;
        qint64 lastScoredFrame = 0;
        int person = -1;
        bool isUrgent = true; ///< It is new, or its appearance has changed abruptly since it was last scored.
    };

    /// For each face, the track that it continues, which may be new.
    std::vector<int> associate(const std::vector<TrackedFace>& faces);
    void scoreTracks(std::vector<int> trackIndices, const cv::Mat& frame, QDeadlineTimer deadline);
    void poolScores(Track& track, const ProbeScores& assessment, const Calibration& calibration) const;
    /// The track's face, with what the pooled scores say of it.
    [[nodiscard]] TrackedFace describeTrack(const Track& track) const;

    std::vector<Track> m_tracks;
    ModelCachePtr m_models;
    int m_lastId = 0;
    qint64 m_frameIndex = 0;
    std::chrono::nanoseconds m_scoringTime{}; ///< Of one face, when last measured.
};

} // namespace ef
