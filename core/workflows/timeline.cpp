#include "core/workflows/timeline.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/recognition/clustering.h"
#include "core/workflows/identity_check.h"
#include "core/workflows/tracker.h"

namespace ef {
namespace {

using namespace std::chrono_literals;

constexpr VideoTime sampleInterval = 250ms;
/// A person who is missed for no longer than this stays in one appearance.
constexpr VideoTime maxBridgedGap = 3 * sampleInterval;

/// One analysed frame, which stands for the time until the next.
struct VideoSample {
    Appearance span;
    cv::Mat pixels;
    std::vector<TrackedFace> faces{};
};

/// The samples of one track that show one person.
struct TrackSegment {
    std::vector<Appearance> spans{};
    std::map<QString, int> nameCounts{};
    RowVector embeddingSum = RowVector::Zero(embeddingSize);
    FacePtr lastFace{};
    FacePtr clearestFace{};

    /// Empty unless one name was given in a quarter of the samples.
    [[nodiscard]] QString decideName() const
    {
        const auto best = std::ranges::max_element(nameCounts, {}, [](const auto& entry) { return entry.second; });
        return best != nameCounts.end() && 4 * best->second >= getElementCount(spans) ? best->first : QString();
    }
};

float computeClarity(const Face& face)
{
    return face.detection.score - std::abs(face.getYaw());
}

/// Splits tracks into segments, as samples arrive in order.
class SegmentCollector {
public:
    void addFace(const TrackedFace& tracked, const Appearance& span)
    {
        const auto found = m_segmentByTrack.find(tracked.id);
        if (found == m_segmentByTrack.end() || !isSamePerson(m_segments[found->second], tracked)) {
            m_segmentByTrack[tracked.id] = getElementCount(m_segments);
            m_segments.emplace_back();
        }
        TrackSegment& segment = m_segments[m_segmentByTrack[tracked.id]];
        segment.spans.push_back(span);
        if (!tracked.name.isEmpty())
            ++segment.nameCounts[tracked.name];
        if (const auto embedding = tracked.face->embedding.get())
            segment.embeddingSum += *embedding;
        segment.lastFace = tracked.face;
        if (!segment.clearestFace || computeClarity(*tracked.face) > computeClarity(*segment.clearestFace))
            segment.clearestFace = tracked.face;
    }

    [[nodiscard]] const std::vector<TrackSegment>& getSegments() const { return m_segments; }

private:
    /// A track can survive a cut to another person in the same position.
    static bool isSamePerson(const TrackSegment& segment, const TrackedFace& tracked)
    {
        if (!tracked.name.isEmpty() && !segment.nameCounts.empty())
            return segment.nameCounts.contains(tracked.name);
        const auto embedding = tracked.face->embedding.get();
        return !embedding ||
               compareEmbeddings(*segment.lastFace->embedding.get(), *embedding).front() == MatchDecision::Match;
    }

    std::vector<TrackSegment> m_segments;
    std::map<int, int> m_segmentByTrack;
};

using SegmentGroup = std::vector<const TrackSegment*>;

bool shareSample(const TrackSegment& first, const TrackSegment& second)
{
    return std::ranges::any_of(first.spans, [&](const Appearance& span) {
        return std::ranges::binary_search(second.spans, span.startTime, {}, &Appearance::startTime);
    });
}

std::vector<SegmentGroup> groupUnknownSegments(const SegmentGroup& segments, const TaskContext& task)
{
    std::vector<int> clusters(segments.size(), -1);
    if (isEmbeddingAvailable() && !segments.empty()) {
        Matrix embeddings(segments.size(), embeddingSize);
        for (const auto& [index, segment] : std::views::enumerate(segments))
            embeddings.row(index) = segment->embeddingSum.normalized();
        clusters = clusterEmbeddings(embeddings, makeIndices(getElementCount(segments)), task);
    }
    std::vector<SegmentGroup> groups;
    std::multimap<int, int> groupsByCluster;
    for (const auto& [segment, cluster] : std::views::zip(segments, clusters)) {
        // Two faces in one frame are two people, however alike they are.
        const auto isCompatible = [&](const auto& entry) {
            return cluster >= 0 && std::ranges::none_of(groups[entry.second], [&](const TrackSegment* other) {
                       return shareSample(*segment, *other);
                   });
        };
        const auto [first, last] = groupsByCluster.equal_range(cluster);
        if (const auto found = std::find_if(first, last, isCompatible); found != last) {
            groups[found->second].push_back(segment);
        } else {
            groupsByCluster.emplace(cluster, getElementCount(groups));
            groups.push_back({segment});
        }
    }
    return groups;
}

TimelineRow createTimelineRow(const QString& label, bool isKnown, const SegmentGroup& segments)
{
    std::vector<Appearance> spans;
    for (const TrackSegment* segment : segments)
        spans.append_range(segment->spans);
    std::ranges::sort(spans, {}, &Appearance::startTime);
    const TrackSegment* clearest = std::ranges::max(
        segments, {}, [](const TrackSegment* segment) { return computeClarity(*segment->clearestFace); });
    TimelineRow row{label, isKnown, createThumbnail(*clearest->clearestFace)};
    for (const Appearance& span : spans) {
        if (row.appearances.empty() || span.startTime > row.appearances.back().endTime + maxBridgedGap)
            row.appearances.push_back(span);
        else
            row.appearances.back().endTime = span.endTime;
    }
    return row;
}

std::vector<TimelineRow> createTimelineRows(const std::vector<TrackSegment>& segments, VideoTime duration,
                                            const TaskContext& task)
{
    QStringList names;
    std::map<QString, SegmentGroup> segmentsByName;
    for (const TrackSegment& segment : segments) {
        names << segment.decideName();
        segmentsByName[names.back()].push_back(&segment);
    }
    names.removeDuplicates();
    names.removeAll(QString());
    std::vector<TimelineRow> rows;
    for (const QString& name : std::as_const(names))
        rows.push_back(createTimelineRow(name, true, segmentsByName[name]));
    int unknownCount = 0;
    for (const SegmentGroup& group : groupUnknownSegments(segmentsByName[QString()], task)) {
        // A face that resembles no other and lasts for one sample is mostly a false detection.
        TimelineRow row = createTimelineRow({}, false, group);
        if (row.computeTotalTime() <= sampleInterval && duration > 2 * sampleInterval)
            continue;
        row.label = QObject::tr("Unknown %1").arg(++unknownCount);
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace

VideoTime TimelineRow::computeTotalTime() const
{
    VideoTime total{};
    for (const Appearance& appearance : appearances)
        total += appearance.endTime - appearance.startTime;
    return total;
}

Timeline computeTimeline(const FrameReader& readFrame, const ModelCachePtr& models, const TaskContext& task)
{
    const TaskContext subtask = task.copyWithoutProgress();
    models->prepare(task);
    VideoTime position{};
    VideoTime duration = VideoTime::max();
    const auto readBatch = [&] {
        constexpr int batchSize = 12;
        std::vector<VideoSample> samples;
        while (position < duration && getElementCount(samples) < batchSize) {
            const VideoFrame frame = readFrame(position, subtask);
            duration = frame.duration;
            // A frame that is held for long is analysed once.
            const VideoTime endTime = std::min(duration, std::max(position + sampleInterval, frame.endTime));
            if (position < endTime)
                samples.push_back({{position, endTime}, toBgr(frame.image)});
            position = endTime;
        }
        return samples;
    };
    const auto analyseSample = [&](VideoSample& sample) {
        sample.faces = observeFaces(sample.pixels, models->getLibrary().getFraming());
        if (isEmbeddingAvailable())
            parallelFor(
                getElementCount(sample.faces),
                [&](int index) { embedFaceInFrame(*sample.faces[index].face, sample.pixels); }, subtask);
    };

    Tracker tracker;
    SegmentCollector collector;
    for (std::vector<VideoSample> batch = readBatch(); !batch.empty();) {
        task.reportProgress(QObject::tr("Finding who appears when"),
                            static_cast<int>(batch.front().span.startTime / 1s), static_cast<int>(duration / 1s) + 1);
        // Decoding is sequential, so the next batch is read while this one is analysed.
        std::vector<VideoSample> nextBatch;
        const auto runItem = [&](int index) {
            if (index == 0)
                nextBatch = readBatch();
            else
                analyseSample(batch[index - 1]);
        };
        parallelFor(getElementCount(batch) + 1, runItem, subtask);
        for (const VideoSample& sample : batch) {
            for (const TrackedFace& face : tracker.processFaces(sample.faces, sample.pixels, models))
                collector.addFace(face, sample.span);
        }
        batch = std::move(nextBatch);
    }
    return {duration, createTimelineRows(collector.getSegments(), duration, subtask)};
}

QByteArray encodeTimelineCsv(const Timeline& timeline)
{
    const auto formatSeconds = [](VideoTime time) {
        return QString::number(std::chrono::duration<double>(time).count(), 'f', 3);
    };
    QList<QStringList> records{{"person", "known", "start_seconds", "end_seconds"}};
    for (const TimelineRow& row : timeline.rows) {
        for (const Appearance& appearance : row.appearances)
            records << QStringList{escapeCsvField(row.label), row.isKnown ? "true" : "false",
                                   formatSeconds(appearance.startTime), formatSeconds(appearance.endTime)};
    }
    return encodeCsv(records);
}

QString formatVideoTime(VideoTime time)
{
    const qint64 seconds = time / 1s;
    const auto pad = [](qint64 value) { return QString::number(value).rightJustified(2, '0'); };
    const QString minutes =
        time < 1h ? QString::number(seconds / 60) : QString::number(seconds / 3600) + ':' + pad(seconds / 60 % 60);
    return minutes + ':' + pad(seconds % 60);
}

} // namespace ef
