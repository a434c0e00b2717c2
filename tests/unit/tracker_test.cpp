#include "core/workflows/tracker.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class TrackerTest : public QObject {
    Q_OBJECT

    ModelCachePtr models;

    /// A frame with each (person, x offset) portrait.
    static cv::Mat composeFrame(const std::vector<std::pair<int, int>>& portraits)
    {
        cv::Mat frame(200, 400, CV_8UC3, cv::Scalar::all(120));
        for (const auto& [person, x] : portraits)
            generateSyntheticFace(firstPerson + person, 0).copyTo(frame(cv::Rect(x, 20, 128, 160)));
        return frame;
    }

    std::vector<TrackedFace> trackPortraits(Tracker& tracker, const std::vector<std::pair<int, int>>& portraits) const
    {
        std::vector<TrackedFace> faces = tracker.processFrame(composeFrame(portraits), models);
        std::ranges::sort(faces, {}, [](const TrackedFace& face) { return face.box.x; });
        return faces;
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        const Edit edit{.settings = Settings{.method = findMethod("texture"), .pixels = {}}};
        models = std::make_shared<ModelCache>(loadSampleCohort, applyEdit(*createSyntheticLibrary(3, 4), edit).library);
        models->prepare();
    }

    void movingFacesKeepIdsAndNames()
    {
        Tracker tracker;
        const auto initialFaces = trackPortraits(tracker, {{0, 10}, {1, 260}});
        for (const int step : makeIndices(4)) {
            const auto faces = trackPortraits(tracker, {{0, 10 + 8 * step}, {1, 260 - 8 * step}});
            QCOMPARE(getElementCount(faces), 2);
            QCOMPARE_NE(faces[0].id, faces[1].id);
            for (const int person : {0, 1}) {
                QCOMPARE(faces[person].id, initialFaces.at(person).id);
                QCOMPARE(faces[person].name, getSyntheticName(person));
                QVERIFY(faces[person].box.contains(getCentre(faces[person].face->detection.box)));
            }
        }
    }

    void trackSurvivesOnlyShortGaps()
    {
        Tracker tracker;
        const int id = trackPortraits(tracker, {{0, 100}}).at(0).id;
        for (const int gapFrameCount : {2, 10}) {
            for (int frame = 0; frame < gapFrameCount; ++frame)
                QVERIFY(trackPortraits(tracker, {}).empty());
            QCOMPARE(trackPortraits(tracker, {{0, 100}}).at(0).id == id, gapFrameCount == 2);
        }
    }

    void distantFaceStartsNewTrack()
    {
        Tracker tracker;
        const int id = trackPortraits(tracker, {{0, 10}}).at(0).id;
        QCOMPARE_NE(trackPortraits(tracker, {{0, 260}}).at(0).id, id);
    }

    void replacementFaceDoesNotInheritName()
    {
        Tracker tracker;
        for (int frame = 0; frame < 4; ++frame)
            QCOMPARE(trackPortraits(tracker, {{0, 100}}).at(0).name, getSyntheticName(0));
        QCOMPARE_NE(trackPortraits(tracker, {{1, 100}}).at(0).name, getSyntheticName(0));
    }

    void emptyLibraryKeepsTrackAndClearsName()
    {
        Tracker tracker;
        const int id = trackPortraits(tracker, {{0, 100}}).at(0).id;
        const auto emptyModels = std::make_shared<ModelCache>(loadSampleCohort, std::make_shared<Library>());
        const TrackedFace face = tracker.processFrame(composeFrame({{0, 100}}), emptyModels).at(0);
        QCOMPARE(face.id, id);
        QVERIFY(face.name.isEmpty() && face.candidates.empty());
    }

    void expiredDeadlineScoresOnlyUrgentTracks()
    {
        cv::Mat frame;
        cv::vconcat(composeFrame({{0, 0}, {1, 136}, {2, 272}}), composeFrame({{2, 0}, {0, 136}, {1, 272}}), frame);
        const auto countScored = [&](Tracker& tracker, QDeadlineTimer deadline) {
            return std::ranges::count(tracker.processFrame(frame, models, deadline), true, &TrackedFace::isScored);
        };
        Tracker lateTracker;
        QCOMPARE(countScored(lateTracker, QDeadlineTimer(0)), 4);
        QCOMPARE(countScored(lateTracker, QDeadlineTimer(0)), 6);
        Tracker tracker;
        QCOMPARE(countScored(tracker, QDeadlineTimer::Forever), 6);
    }

    void replacedFacesAreScoredPastDeadline()
    {
        int continuedCount = 0;
        for (const int stranger : {50, 51, 52, 53}) {
            Tracker tracker;
            const auto before = tracker.processFrame(composeFrame({{0, 0}, {1, 136}, {2, 272}}), models);
            for (const TrackedFace& face : tracker.processFrame(
                     composeFrame({{stranger, 0}, {1, 136}, {stranger, 272}}), models, QDeadlineTimer(0))) {
                const auto previous = std::ranges::find(before, face.id, &TrackedFace::id);
                if (previous == before.end() || previous->descriptor.dot(face.descriptor) > 0.75F)
                    continue;
                ++continuedCount;

                QCOMPARE_NE(face.candidates.at(0).score, previous->candidates.at(0).score);
            }
        }
        QCOMPARE_GT(continuedCount, 0);
    }

    void detectsDarkAndSmallFaces()
    {
        Face face = *getSyntheticFace(0, 0);
        QCOMPARE(detectQualityIssue(face), QualityIssue::None);
        face.detection.box.width = 20;
        QCOMPARE(detectQualityIssue(face), QualityIssue::TooSmall);
        face.images.crop = cv::Mat(face.getCrop() / 8);
        QCOMPARE(detectQualityIssue(face), QualityIssue::TooDark);
    }
};

const bool isTrackerTestRegistered = registerTest<TrackerTest>();

#include "tracker_test.moc"
