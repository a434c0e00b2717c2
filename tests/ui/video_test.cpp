#include "tests/support/live_driver.h"
#include "tests/support/ui_support.h"
#include "ui/pages/live/timeline_view.h"

#include <QSlider>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;
using namespace std::chrono_literals;

/// Decoding, the player's controls and the timeline.
class VideoTest : public QObject {
    Q_OBJECT

    /// The counter fixtures have 30 frames of 20 ms in H.264, with B-frames and a key frame in every 8. Their pixels
    /// are twice as wide as high, frame 9 is held for another 400 ms, and frame n has the luma 16 + 7n.
    static constexpr int counterFrameCount = 30;
    const QString counterVideo = getFixturePath("counter-anamorphic-vfr.mp4");
    TemporaryDirectory temporaryDirectory;

    static int readCounter(const QImage& image)
    {
        return image.isNull() ? -1 : qRound(qGray(image.pixel(8, 8)) * 219.0 / 255 / 7);
    }

    static VideoTime getCounterTime(int frameIndex) { return frameIndex * 20ms + (frameIndex > 9 ? 400ms : 0ms); }

    static void pressKey(const LiveDriver& app, Qt::Key key) { QTest::keyClick(app.find<PhotoView>("liveView"), key); }

private slots:
    void initTestCase() { AppDriver::prepareProgram(); }

    void decoderFindsExactFrameInAnyOrder()
    {
        // A transport stream has no index, and does not start at 0.
        for (const QString& path : {counterVideo, getFixturePath("counter-anamorphic-vfr.m2ts")}) {
            VideoDecoder decoder(path);
            for (const int step : makeIndices(counterFrameCount)) {
                const int frameIndex = (7 + 17 * step) % counterFrameCount;
                const VideoFrame frame = decoder.readFrameAt(getCounterTime(frameIndex) + step % 2 * 19ms);
                QCOMPARE(readCounter(frame.image), frameIndex);
                QCOMPARE(frame.image.size(), QSize(128, 48));
                QCOMPARE(frame.startTime.count(), getCounterTime(frameIndex).count());
                QCOMPARE(frame.endTime.count(), getCounterTime(frameIndex + 1).count());
                QCOMPARE(frame.isLast(), frameIndex == counterFrameCount - 1);
            }
            QCOMPARE(readCounter(decoder.readFrameAt(400ms).image), 9);
            QCOMPARE(readCounter(decoder.readFrameAt(1h).image), counterFrameCount - 1);
        }
    }

    void decoderRefusesOtherFiles()
    {
        temporaryDirectory.writeFile("listed.mp4", readFile(counterVideo));
        for (const QString& path : {temporaryDirectory.writeFile("list.mp4", "ffconcat version 1.0\nfile listed.mp4\n"),
                                    temporaryDirectory.writeFile("empty.mp4", {}), temporaryDirectory / "absent.mp4",
                                    temporaryDirectory.getPath()})
            VERIFY_CONTAINS(captureErrorMessage([&] { VideoDecoder(path).readFrameAt(0s); }), "cannot be played");
    }

    void damagedVideoEndsOrFails()
    {
        cv::RNG random(1);
        int playedCount = 0;
        for (const int iteration : makeIndices(getIterationCount(60))) {
            QByteArray bytes =
                readFile(iteration % 2 == 0 ? counterVideo : getFixturePath("counter-anamorphic-vfr.m2ts"));
            for (int damage = 0; damage < 10; ++damage)
                bytes[random.uniform(0, getElementCount(bytes))] = static_cast<char>(random.next());
            VideoDecoder decoder(temporaryDirectory.writeFile("damaged", bytes));
            const auto error = captureErrorCode([&] {
                VideoFrame frame = decoder.readFrameAt(0s);
                for (int count = 0; count < 2 * counterFrameCount && !frame.isLast(); ++count)
                    frame = decoder.readFrameAt(frame.endTime);
                QVERIFY(frame.isLast() && !decoder.readFrameAt(frame.duration / 2).image.isNull());
            });
            playedCount += error ? 0 : 1;
        }
        QCOMPARE_GT(playedCount, 0);
    }

    void playsEveryFrameKeepsTheLastAndReplays()
    {
        LiveDriver app;
        FrameSource& source = app.getLiveSession().getSource();
        // Shorter than the time for which frame 9 is held.
        source.setTimeouts({100, 100});
        std::vector<int> shown;
        const QObject listener;
        connect(&source, &FrameSource::frameReady, &listener,
                [&](const LiveFrame& frame) { shown.push_back(readCounter(frame.image)); });
        app.drop({counterVideo});
        for (const bool isReplay : {false, true}) {
            if (isReplay)
                app.click("playButton");
            QVERIFY(waitUntil([&] { return source.isPaused(); }, 20'000));
            QCOMPARE(std::exchange(shown, {}), makeIndices(counterFrameCount));
            QCOMPARE(readCounter(app.getImage("liveView")), counterFrameCount - 1);
            QCOMPARE(app.find<QPushButton>("playButton")->accessibleName(), "Replay");
            QCOMPARE(app.getText("videoTimeLabel"), "0:01 / 0:01");
        }
    }

    void keysStepAndSeek()
    {
        LiveDriver app;
        const VideoPlayer& player = app.openPaused(counterVideo);
        const auto waitForFrame = [&](int frameIndex) {
            return waitUntil([&] { return readCounter(app.getImage("liveView")) == frameIndex; }, 10'000);
        };
        for (const auto& [key, frameIndex] : {std::pair(Qt::Key_Period, 1),
                                              {Qt::Key_Period, 2},
                                              {Qt::Key_Comma, 1},
                                              {Qt::Key_End, 29},
                                              {Qt::Key_Comma, 28},
                                              {Qt::Key_Left, 0},
                                              {Qt::Key_Right, 29},
                                              {Qt::Key_Home, 0}}) {
            pressKey(app, key);
            QVERIFY(waitForFrame(frameIndex) && !player.isPlaying());
        }
        auto* slider = app.find<QSlider>("positionSlider");
        QTest::mouseClick(slider, Qt::LeftButton, {}, {slider->width() * 2 / 5, slider->height() / 2});
        QVERIFY(waitForFrame(9));
        app.click("stepForwardButton");
        QVERIFY(waitForFrame(10));
        for (const bool isPlayingExpected : {true, false}) {
            pressKey(app, Qt::Key_Space);
            QCOMPARE(player.isPlaying(), isPlayingExpected);
        }
        QTest::keyClicks(app.find<QComboBox>("enrolmentNameBox"), "k ");
        QVERIFY(!player.isPlaying());
    }

    void enrolsFromPausedFrame()
    {
        LiveDriver app;
        writeVideo(temporaryDirectory / "ada.avi", Frames(4, createScene({{0, 140}})), 20);
        app.openPaused(temporaryDirectory / "ada.avi");
        QCOMPARE(app.getLabels(), QStringList{"Unknown"});
        app.find<QComboBox>("enrolmentNameBox")->setCurrentText("Ada");
        app.click("enrolButton", "Enrol");
        app.waitForEnrolment();
        QCOMPARE(getElementCount(app.getLibrary().getFaceIds("Ada")), 1);
        QVERIFY(waitUntil([&] { return app.getLabels() == QStringList{"Ada"}; }, 10'000));
    }

    void timelineShowsSeeksAndExports()
    {
        writeSyntheticPeople(temporaryDirectory / "people", 4, 5);
        LiveDriver app({temporaryDirectory / "people"});
        // The network does not tell drawn people apart.
        app.engine.createEditor().changeSettings([](Settings& settings) { settings.method = getTextureMethod(); });
        app.engine.createEditor().renamePersons({getSyntheticName(1)}, "=Bo, \"B\"");
        app.waitUntilIdle();
        // One frame a second.
        writeVideo(temporaryDirectory / "scenes.avi",
                   {createScene({{0, 10}, {50, 270}}), createScene({{0, 10}}), createScene({{1, 10}}), createScene({}),
                    createScene({{0, 270}, {50, 10}})},
                   1);
        const VideoPlayer& player = app.openPaused(temporaryDirectory / "scenes.avi");
        app.click("analyseButton", "Analyse");
        app.waitUntilIdle();
        app.click("timelineExportButton");
        app.submitPath(temporaryDirectory / "timeline.csv");
        const QString first = escapeCsvField(getSyntheticName(0));
        QCOMPARE(readFile(temporaryDirectory / "timeline.csv"),
                 encodeCsv({{"person", "known", "start_seconds", "end_seconds"},
                            {first, "true", "0.000", "2.000"},
                            {first, "true", "4.000", "5.000"},
                            {escapeCsvField("=Bo, \"B\""), "true", "2.000", "3.000"},
                            {"\"Unknown 1\"", "false", "0.000", "1.000"},
                            {"\"Unknown 1\"", "false", "4.000", "5.000"}}));

        const auto* view = app.find<TimelineView>("timelineView");
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, {qRound(view->toX(2500ms)), 10});
        QVERIFY(waitUntil([&] { return app.getLabels() == QStringList{"=Bo, \"B\""}; }, 10'000));
        for (const VideoTime expected : {4s, 0s}) {
            QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, {50, 10});
            QCOMPARE(player.getPosition().count(), expected.count());
        }
        app.engine.createEditor().undo();
        app.waitUntilIdle();
        VERIFY_CONTAINS(app.getText("timelineStatusLabel"), "has changed");
        app.openPaused(counterVideo);
        QVERIFY(!view->isVisible());
        app.click("analyseButton", "Analyse");
        app.waitUntilIdle();
        VERIFY_CONTAINS(app.getText("timelineStatusLabel"), "No face");
    }
};

const bool isVideoTestRegistered = registerTest<VideoTest>();

#include "video_test.moc"
