#include "core/subspace/subspace_operations.h"
#include "tests/support/live_driver.h"
#include "tests/support/ui_support.h"
#include "ui/pages/live/coefficient_bars.h"

#include <QMessageBox>
#include <QVideoSink>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// The Live page on synthetic faces.
class LiveTest : public QObject {
    Q_OBJECT

    using SourceError = FrameSource::SourceError;
    TemporaryDirectory temporaryDirectory;
    const QString directory = temporaryDirectory / "people";
    const QString video = temporaryDirectory / "clip.avi";

    static Frames createCaptureFrames(int person, int firstPhoto)
    {
        Frames frames;
        for (const int photo : makeIndices(8))
            frames.push_back(createScene({{person, 140}}, firstPhoto + photo));
        return frames;
    }

    static void useTextureMethod(LiveDriver& app)
    {
        // The network does not tell drawn people apart.
        app.engine.createEditor().changeSettings([](Settings& settings) { settings.method = getTextureMethod(); });
        app.waitUntilIdle();
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        writeSyntheticPeople(directory, 6, 5);
        Frames frames;
        for (const int frame : makeIndices(40))
            frames.push_back(createScene({{2, 100 + frame}}));
        writeVideo(video, frames, 20);
    }

    void recognisesDroppedVideoAndSnapshot()
    {
        LiveDriver app({directory});
        app.window.showPage(PageId::Eigenfaces);
        app.drop({video});
        const auto* view = app.find<PhotoView>("liveView");
        QVERIFY(waitUntil([&] { return !view->getBoxes().empty() && view->getBoxes()[0].text == getSyntheticName(2); },
                          10'000));
        QVERIFY(waitUntil([&] { return !app.getImage("reconstructionImage").isNull(); }, 10'000));
        app.click("snapshotButton");
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), getSyntheticName(2));
        QVERIFY(app.getLiveSession().getSource().isPaused());
    }

    /// The fixtures show createScene({{2, 100}}). The first is stored on its side, with a rotation and a sound track.
    void playsRotatedAndHighBitDepthVideos()
    {
        AppDriver app({directory});
        const auto* view = app.find<PhotoView>("liveView");
        for (const char* name : {"turned-10-bit-hevc.mov", "h264-422.mp4"}) {
            app.drop({getFixturePath(name)});
            QVERIFY2(
                waitUntil([&] { return !view->getBoxes().empty() && view->getBoxes()[0].text == getSyntheticName(2); },
                          10'000),
                name);
            QCOMPARE_GT(cv::PSNR(toBgr(view->getImage()), createScene({{2, 100}})), 33);
            app.click("cameraButton", "Stop");
        }
    }

    void enrolsTwoCaptureSessionsIntoEmptyLibrary()
    {
        LiveDriver app;
        app.trigger("New Empty Library");
        app.waitUntilIdle();
        QCOMPARE(app.collectLabels(createCaptureFrames(0, 20)).back(), QStringList{"Unknown"});
        app.enrol("Ada", createCaptureFrames(0, 0));
        QCOMPARE(app.collectLabels(createCaptureFrames(0, 20)).back(), QStringList{"Ada"});
        const int initialFaceCount = app.getLibrary().getFaceCount();
        app.enrol("Ada", createCaptureFrames(0, 10));
        QCOMPARE(readLibrary(app.engine.getState().path)->getPersonNames(), QStringList{"Ada"});
        QCOMPARE_GT(app.getLibrary().getFaceCount(), initialFaceCount);
    }

    void captureKeepsOnlySelectedTrack()
    {
        LiveDriver app;
        Frames frames = createCaptureFrames(4, 0);
        for (const int photo : makeIndices(8))
            frames.push_back(createScene({{5, 0}}, photo));
        app.enrol("Ada", frames);
        for (const FaceRecord& record : app.getLibrary().gatherPersonRecords("Ada"))
            QCOMPARE_GT(record.face->detection.box.x, 128);
    }

    void identityNeverTransfersBetweenTracks()
    {
        LiveDriver app({directory});
        useTextureMethod(app);
        for (const int impostor : {50, 51, 52}) {
            const auto labels =
                app.collectLabels({createScene({{0, 140}}), createScene({{0, 140}}), createScene({{impostor, 140}}),
                                   createScene({{1, 140}}), createScene({{1, 140}})});
            QCOMPARE(labels[1], QStringList{getSyntheticName(0)});
            QCOMPARE(labels[2], QStringList{"Unknown"});
            QVERIFY(labels[3] != labels[1]);
            QCOMPARE(labels[4], QStringList{getSyntheticName(1)});
        }
        for (int step = 0; step <= 280; step += 20) {
            for (const TrackedFace& face : app.show(createScene({{0, step}, {1, 280 - step}})).faces) {
                const float left = getCentre(face.face->detection.box).x - 64;
                const int person = std::abs(left - step) + 1 < std::abs(left - (280 - step)) ? 0 : 1;
                QVERIFY(face.name == getSyntheticName(person) || (face.name.isEmpty() && std::abs(step - 140) < 60));
            }
        }
    }

    void clickNamesUnknownFace()
    {
        LiveDriver app({directory});
        useTextureMethod(app);
        const cv::Mat scene = createScene({{0, 10}, {50, 270}});
        app.show(scene);
        app.clickFace(static_cast<int>(app.getLabels().indexOf(getSyntheticName(0))));
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, std::ignore = app.findOpenDialog());
        app.clickFace(static_cast<int>(app.getLabels().indexOf("Unknown")));
        // The face that was clicked is named, whoever is in view by then.
        app.show(createScene({{51, 270}}));
        app.submitName("<b>Ada");
        app.waitForEnrolment();
        QVERIFY(app.collectLabels({scene}).back().contains("<b>Ada"));
    }

    void anotherPersonsFaceNeedsConfirmation()
    {
        LiveDriver app({directory});
        const int faceCount = app.getLibrary().getFaceCount();
        app.enrol(getSyntheticName(0), createCaptureFrames(1, 20));
        QCOMPARE(app.getLibrary().getFaceCount(), faceCount);
        VERIFY_CONTAINS(qobject_cast<QMessageBox*>(app.findOpenDialog())->text(), getSyntheticName(0));
        app.click("addAnywayButton");
        app.waitUntilIdle();
        QCOMPARE_GT(app.getLibrary().getFaceCount(), faceCount);
    }

    void switchesMethodWhilePaused()
    {
        LiveDriver app({directory});
        app.openPaused(video);
        auto* methodBox = app.find<QComboBox>("liveMethodBox");
        QCOMPARE(methodBox->currentText(), getDefaultMethod()->name);
        std::vector<TrackedFace> faces;
        const QObject listener;
        connect(&app.getLiveSession(), &LiveSession::recognised, &listener,
                [&](const LiveResult& result) { faces = result.faces; });
        QTest::keyClick(methodBox, Qt::Key_Home);
        app.waitUntilIdle();
        QCOMPARE(app.getLibrary().getSettings().method, getMethods().front());
        const auto hasExpectedScore = [&] {
            return !faces.empty() && faces[0].isScored &&
                   qFuzzyCompare(
                       faces[0].candidates[0].score,
                       identify(*app.engine.getModels(), {faces[0].face}, getMethods().front())[0].candidates[0].score);
        };
        QVERIFY(waitUntil(hasExpectedScore, 10'000));
    }

    void coefficientsFollowTheFace()
    {
        LiveDriver app({directory});
        const Eigenspace& space = app.window.getSession().getSpace();
        const auto* bars = app.find<CoefficientBars>("coefficientBars");
        for (const int person : {0, 1}) {
            const FacePtr face = app.show(createScene({{person, 140}})).faces.at(0).face;
            app.waitUntilIdle();
            const RowVector expected = standardiseWeights(space, space.computeWeights({face}));
            QCOMPARE_LT((bars->getDeviations().head(20) - expected.head(20)).norm(), 0.01F);
        }
        app.show(createScene({}));
        QVERIFY(bars->getDeviations().size() == 0 && app.getImage("reconstructionImage").isNull());
    }

    void showsQualityHints()
    {
        LiveDriver app;
        app.show(cv::Mat(createScene({{50, 140}}) * 0.22));
        VERIFY_CONTAINS(app.getText("liveStatusLabel"), "Too dark");
        if (getDefaultDetector() != Detector::YuNet)
            QSKIP("The cascades do not find a face that is too small.");
        cv::Mat downscaled;
        cv::resize(createScene({{50, 140}}), downscaled, {}, 0.4, 0.4, cv::INTER_AREA);
        app.show(downscaled);
        VERIFY_CONTAINS(app.getText("liveStatusLabel"), "Too small");
    }

    void convertsEveryPixelFormatUpright()
    {
        const cv::Mat image = createScene({{3, 20}});
        const QSize size(image.cols, image.rows);
        cv::Mat planar;
        cv::cvtColor(image, planar, cv::COLOR_BGR2YUV_I420);
        const cv::Mat luma = planar.rowRange(0, image.rows);
        const cv::Mat chromas = planar.rowRange(image.rows, planar.rows).reshape(1, image.rows);
        const cv::Mat blue = chromas.rowRange(0, image.rows / 2);
        const cv::Mat red = chromas.rowRange(image.rows / 2, image.rows);
        const auto interleave = [](const cv::Mat& first, const cv::Mat& second) {
            cv::Mat both;
            cv::merge(std::vector{first, second}, both);
            return both;
        };
        const cv::Mat chroma = interleave(blue, red);
        const auto widenTo16Bits = [](const cv::Mat& plane) {
            cv::Mat wide;
            plane.convertTo(wide, CV_16U, 256);
            return wide;
        };
        const QByteArray jpeg = encodeImage(toImage(image), "jpeg", 90);
        using Format = QVideoFrameFormat;
        Format fullRange(size, Format::Format_YUV420P);
        fullRange.setColorRange(Format::ColorRange_Full);
        std::vector frames{
            createVideoFrame({size, Format::Format_YUV420P}, {luma, blue, red}),
            createVideoFrame({size + QSize(1, 0), Format::Format_YUV420P}, {luma, blue, red}),
            createVideoFrame(fullRange, {(luma - 16) * (255.0 / 219), blue, red}),
            createVideoFrame({size, Format::Format_YV12}, {luma, red, blue}),

            createVideoFrame({size, Format::Format_NV12}, {luma, chroma}),
            createVideoFrame({size, Format::Format_NV21}, {luma, interleave(red, blue)}),
            createVideoFrame({size, Format::Format_P010}, {widenTo16Bits(luma), widenTo16Bits(chroma)}),
            createVideoFrame({size, Format::Format_YUYV},
                             {interleave(luma, cv::repeat(chroma, 1, 2).reshape(1, image.rows))}),
            createVideoFrame({size, Format::Format_Jpeg},
                             {cv::Mat(std::vector<uchar>(jpeg.begin(), jpeg.end()), true).reshape(1, 1)})};

        cv::Mat rotated;
        cv::flip(image, rotated, 1);
        cv::rotate(rotated, rotated, cv::ROTATE_90_COUNTERCLOCKWISE);
        frames.push_back(createVideoFrame(rotated));
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
        frames.back().setRotation(QtVideo::Rotation::Clockwise90);
#else
        frames.back().setRotationAngle(QVideoFrame::Rotation90);
#endif
        frames.back().setMirrored(true);

        LiveDriver app({directory});
        for (const QVideoFrame& frame : frames) {
            QCOMPARE(app.show(frame).faces.at(0).name, getSyntheticName(3));
            QCOMPARE_GT(cv::PSNR(toBgr(app.getImage("liveView")), image), 33);
        }
    }

    void eachSourceErrorHasMessageAndRetry()
    {
        LiveDriver app;
        QSet<QString> messages;
        for (const int error : makeIndices(QMetaEnum::fromType<SourceError>().keyCount())) {
            app.show(createScene({}));
            QVERIFY(app.getSourceError().isEmpty());
            app.getLiveSession().getSource().fail(static_cast<SourceError>(error));
            QVERIFY(!app.getLiveSession().getSource().isRunning());
            messages << app.getSourceError();
        }
        QCOMPARE(messages.size(), QMetaEnum::fromType<SourceError>().keyCount());

        app.getLiveSession().getSource().setTimeouts({.firstFrameMs = 50});
        app.getLiveSession().getSource().openStream();
        QVERIFY(waitUntil([&] { return app.getSourceError().contains("sends no picture"); }, 10'000));
        app.drop({temporaryDirectory.writeFile("broken.mp4", QByteArray(4000, 'x'))});
        QVERIFY(waitUntil([&] { return app.getSourceError().contains("cannot be played"); }, 10'000));
        app.getLiveSession().getSource().startCamera("no such camera");
        QVERIFY(!app.getSourceError().isEmpty() && !app.getSourceError().contains("cannot be played"));

        const QByteArray backend = qgetenv("QT_MEDIA_BACKEND");
        qputenv("QT_MEDIA_BACKEND", "absent");
        app.click("cameraButton", "Start camera");
        const QString error = app.getSourceError();
        app.drop({video});
        const bool isVideoShown = waitUntil([&] { return !app.getImage("liveView").isNull(); }, 10'000);
        qputenv("QT_MEDIA_BACKEND", backend);
        VERIFY_CONTAINS(error, "back end is not installed");
        QVERIFY(isVideoShown);
    }

    void framesNeverQueue()
    {
        LiveDriver app;
        QVideoSink* sink = app.getLiveSession().getSource().openStream();
        std::vector<int> faces;
        connect(&app.getLiveSession(), &LiveSession::recognised, sink,
                [&](const LiveResult& result) { faces.push_back(getElementCount(result.faces)); });
        std::vector<QVideoFrame> burst;
        for (const int frame : makeIndices(50))
            burst.push_back(createVideoFrame(frame < 49 ? createScene({}) : createScene({{0, 140}})));
        for (const QVideoFrame& frame : burst)
            sink->setVideoFrame(frame);
        QVERIFY(waitUntil([&] { return !faces.empty() && faces.back() == 1; }, 10'000));
        QCOMPARE_LT(getElementCount(faces), 10);
    }

    void startsAndStopsAHundredTimes()
    {
        LiveDriver app;
        for (const int iteration : makeIndices(100)) {
            app.drop({video});
            if (iteration % 2 == 0)
                QVERIFY(waitUntil([&] { return !app.getImage("liveView").isNull(); }, 10'000));
            app.click("cameraButton", "Stop");
            QVERIFY(!app.getLiveSession().getSource().isRunning() && app.getSourceError().isEmpty());
        }
    }
};

const bool isLiveTestRegistered = registerTest<LiveTest>();

#include "live_test.moc"
