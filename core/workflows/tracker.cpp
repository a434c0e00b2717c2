#include "core/workflows/tracker.h"

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/recognition/texture_features.h"

#include <ranges>

namespace ef {
namespace {

/// Below this similarity to the previous frame, a face at the same position is another person.
constexpr float minAssociationSimilarity = 0.64F;
/// Below this one, it may be, so its name is checked in the same frame.
constexpr float minTrustedSimilarity = 0.8F;
constexpr int maxMissedFrameCount = 6;
constexpr int maxPooledFrameCount = 8;
/// In Calibration::getScoreUnit. A name appears above the upper margin, and disappears below the lower one.
constexpr float upperHysteresisMargin = 0.15F;
constexpr float lowerHysteresisMargin = -0.6F;
/// A score that changes by this many units in one frame is about another face, and resets the track.
constexpr float maxScoreJump = 1.8F;
/// In each frame, even past the deadline. It bounds both the wait for a name and the delay that a crowd causes.
constexpr int maxUrgentTrackCount = 4;
/// In frames. It keeps names fresh on a machine on which tracking alone uses up the time.
constexpr int maxWaitPerOtherTrack = 4;

cv::Rect2f smoothBox(const cv::Rect2f& previous, const cv::Rect2f& detected)
{
    // Jitter is smoothed away, and real movement is followed at once.
    const auto displacement = static_cast<float>(cv::norm(getCentre(detected) - getCentre(previous))) / detected.width;
    const float gain = std::min(1.0F, 0.2F + 5 * displacement);
    return {previous.tl() + gain * (detected.tl() - previous.tl()),
            previous.br() + gain * (detected.br() - previous.br())};
}

} // namespace

QualityIssue detectQualityIssue(const Face& face)
{
    constexpr double minMeanGreyLevel = 45;
    constexpr float minFaceWidth = 36;
    constexpr float maxYaw = 0.14F;
    if (cv::mean(face.getCrop())[0] < minMeanGreyLevel)
        return QualityIssue::TooDark;
    if (face.detection.box.width < minFaceWidth)
        return QualityIssue::TooSmall;
    return std::abs(face.getYaw()) > maxYaw ? QualityIssue::TurnedAway : QualityIssue::None;
}

QString getQualityHint(QualityIssue qualityIssue)
{
    const std::array hints{QString(), QObject::tr("Too dark: add some light"), QObject::tr("Too small: come closer"),
                           QObject::tr("Turned away: face the camera")};
    return hints[static_cast<int>(qualityIssue)];
}

RowVector computeAppearanceDescriptor(const Face& face)
{
    return centreHistograms(extractTextureFeatures(face.getCrop(), face.getYaw())).normalized();
}

std::vector<TrackedFace> observeFaces(const cv::Mat& frame, const Framing& framing)
{
    const std::vector<Detection> detections = findFacesInFrame(frame);
    std::vector<TrackedFace> faces(detections.size());
    parallelFor(getElementCount(detections), [&](int index) {
        // A frame has no file to hash, so the crop's pixels are hashed instead.
        Face face = *alignFace({frame}, detections[index], getDefaultDetector(), framing);
        face.photoHash = computeContentHash({face.getCrop().datastart, face.getCrop().dataend});
        faces[index].descriptor = computeAppearanceDescriptor(face);
        faces[index].face = std::make_shared<Face>(std::move(face));
    });
    return faces;
}

void embedFaceInFrame(const Face& face, const cv::Mat& frame)
{
    // The mirrored pass would double the time for each face. Without it, the evidence is somewhat lower.
    if (!face.embedding.get())
        face.embedding.set(
            computeFaceEmbedding(createEmbeddingCrop(frame, face.detection.landmarks), MirrorAveraging::Off));
}

std::vector<int> Tracker::associate(const std::vector<TrackedFace>& faces)
{
    std::vector<std::tuple<float, int, int>> pairings;
    for (int face = 0; face < getElementCount(faces); ++face) {
        const cv::Rect2f& box = faces[face].face->detection.box;
        for (int track = 0; track < getElementCount(m_tracks); ++track) {
            const TrackedFace& previous = m_tracks[track].output;
            const float similarity = faces[face].descriptor.dot(previous.descriptor);
            const auto distance =
                static_cast<float>(cv::norm(getCentre(box) - getCentre(previous.face->detection.box))) / box.width;
            if (similarity > minAssociationSimilarity && distance < 1.2F)
                pairings.emplace_back(similarity - 0.1F * distance, face, track);
        }
    }
    std::ranges::sort(pairings, std::greater());
    std::vector<int> trackIndices(faces.size(), -1);
    for (const auto& [affinity, face, track] : pairings) {
        if (trackIndices[face] < 0 && std::ranges::count(trackIndices, track) == 0)
            trackIndices[face] = track;
    }
    for (int face = 0; face < getElementCount(faces); ++face) {
        if (trackIndices[face] >= 0)
            continue;
        trackIndices[face] = getElementCount(m_tracks);
        m_tracks.emplace_back().output.id = ++m_lastId;
        m_tracks.back().output.box = faces[face].face->detection.box;
    }
    return trackIndices;
}

void Tracker::poolScores(Track& track, const ProbeScores& assessment, const Calibration& calibration) const
{
    const float threshold = calibration.getThreshold(m_models->getLibrary().getSettings().strangerRate);
    const float unit = calibration.getScoreUnit();
    int best = 0;
    assessment.scores.row(0).maxCoeff(&best);
    const RowVector latest = assessment.normalisedScores.row(0);
    const bool hasFallen =
        track.person >= 0 && track.normalisedScores[track.person] - latest[track.person] > maxScoreJump * unit;
    const bool hasRisen = track.pooledCount > 0 && latest[best] > threshold &&
                          latest[best] - track.normalisedScores[best] > maxScoreJump * unit;
    if (hasFallen || hasRisen) {
        track.pooledCount = 0;
        track.person = -1;
    }
    const float weight = 1 / static_cast<float>(std::min(++track.pooledCount, maxPooledFrameCount));
    const auto pool = [&](RowVector& pooled, const RowVector& value) {
        pooled = track.pooledCount == 1 ? value : RowVector(pooled + weight * (value - pooled));
    };
    pool(track.scores, assessment.scores.row(0));
    pool(track.normalisedScores, latest);

    track.scores.maxCoeff(&best);
    const float margin = unit * (track.person == best ? lowerHysteresisMargin : upperHysteresisMargin);
    track.person = track.normalisedScores[best] > threshold + margin && assessment.isFace(0) ? best : -1;
    track.lastScoredFrame = m_frameIndex;
    track.isUrgent = false;
}

void Tracker::scoreTracks(std::vector<int> trackIndices, const cv::Mat& frame, QDeadlineTimer deadline)
{
    const Method method = m_models->getLibrary().getSettings().method;
    const RecogniserPtr recogniser = m_models->getRecogniser(method);
    std::ranges::stable_sort(trackIndices, {}, [&](int index) {
        return std::pair(!m_tracks[index].isUrgent, m_tracks[index].lastScoredFrame);
    });
    const auto urgentCount = std::ranges::count_if(trackIndices, [&](int index) { return m_tracks[index].isUrgent; });
    const bool isOverdue = !trackIndices.empty() && m_frameIndex - m_tracks[trackIndices.front()].lastScoredFrame >=
                                                        maxWaitPerOtherTrack * (std::ssize(trackIndices) - 1);
    const int minScoredCount = std::clamp(static_cast<int>(urgentCount), isOverdue ? 1 : 0, maxUrgentTrackCount);
    const std::chrono::nanoseconds expectedTime = m_scoringTime;
    parallelFor(getElementCount(trackIndices), [&](int rank) {
        if (rank >= minScoredCount && deadline.remainingTimeAsDuration() <= expectedTime)
            return;
        const auto start = std::chrono::steady_clock::now();
        Track& track = m_tracks[trackIndices[rank]];
        if (method->input == MethodInput::Embedding)
            embedFaceInFrame(*track.output.face, frame);
        poolScores(track, recogniser->assess({track.output.face}, {}), recogniser->getCalibration());
        if (rank == 0)
            m_scoringTime = std::chrono::steady_clock::now() - start;
    });
}

TrackedFace Tracker::describeTrack(const Track& track) const
{
    TrackedFace output = track.output;
    if (track.person < 0)
        output.qualityIssue = detectQualityIssue(*output.face);
    if (track.pooledCount == 0)
        return output;
    const Library& library = m_models->getLibrary();
    const std::vector<int> best = findTopKIndices(track.scores, 3);
    output.isScored = true;
    output.name = library.getPersonNames().value(track.person);
    output.confidence = m_models->getRecogniser(library.getSettings().method)
                            ->getCalibration()
                            .computeConfidence(track.normalisedScores[best.front()]);
    for (const int person : best)
        output.candidates.push_back({library.getPersonNames()[person], track.scores[person],
                                     library.getGallery().faces[library.getFaceIndices(person).front()]});
    return output;
}

std::vector<TrackedFace> Tracker::processFrame(const cv::Mat& frame, const ModelCachePtr& models,
                                               QDeadlineTimer deadline)
{
    return processFaces(observeFaces(frame, models->getLibrary().getFraming()), frame, models, deadline);
}

std::vector<TrackedFace> Tracker::processFaces(const std::vector<TrackedFace>& faces, const cv::Mat& frame,
                                               const ModelCachePtr& models, QDeadlineTimer deadline)
{
    ++m_frameIndex;
    if (std::exchange(m_models, models) != models) {
        // People may have been renumbered.
        for (Track& track : m_tracks)
            track = {.output = track.output, .missedCount = track.missedCount};
    }
    for (Track& track : m_tracks)
        ++track.missedCount;
    std::erase_if(m_tracks, [](const Track& track) { return track.missedCount > maxMissedFrameCount; });
    const std::vector<int> trackIndices = associate(faces);
    for (const auto& [trackIndex, observed] : std::views::zip(trackIndices, faces)) {
        Track& track = m_tracks[trackIndex];
        track.missedCount = 0;
        track.isUrgent = track.isUrgent || observed.descriptor.dot(track.output.descriptor) < minTrustedSimilarity;
        track.output.box = smoothBox(track.output.box, observed.face->detection.box);
        track.output.face = observed.face;
        track.output.descriptor = observed.descriptor;
    }
    if (!models->getLibrary().isEmpty())
        scoreTracks(trackIndices, frame, deadline);
    return trackIndices | std::views::transform([&](int index) { return describeTrack(m_tracks[index]); }) |
           std::ranges::to<std::vector>();
}

} // namespace ef
