#include "tests/support/fake_camera.h"
#include "tests/support/live_driver.h"
#include "tests/support/ui_support.h"

#include <QMediaDevices>
#include <QSignalSpy>

#include <linux/videodev2.h>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// The Live page on fake cameras, through Qt's V4L2 back end.
class CameraTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    cv::Mat scene;
    FakeCameraOptions mjpegOptions;
    FakeCameraOptions yuyvOptions;

    static void waitForCamera(const LiveDriver& app, int cameraCount)
    {
        QVERIFY(
            waitUntil([&] { return app.getLiveSession().getSource().listCameras().size() == cameraCount; }, 10'000));
    }

    /// Returns while a worker is still converting the first frame.
    static void startAndWaitForFrame(const LiveDriver& app)
    {
        QSignalSpy frames(&app.getLiveSession().getSource(), &FrameSource::frameArrived);
        app.click("cameraButton", "Start camera");
        QVERIFY(waitUntil([&] { return !frames.isEmpty(); }, 10'000));
    }

    static void waitForPicture(const LiveDriver& app, QSize size)
    {
        QVERIFY(waitUntil([&] { return app.getImage("liveView").size() == size; }, 10'000));
    }

    static void waitForError(const LiveDriver& app, const QString& expectedText)
    {
        QVERIFY(waitUntil([&] { return !app.getSourceError().isEmpty(); }, 10'000));
        VERIFY_CONTAINS(app.getSourceError(), expectedText);
        QVERIFY(!app.getLiveSession().getSource().isRunning());
    }

    static QStringList listLabels(const LiveDriver& app)
    {
        const auto* box = app.find<QComboBox>("cameraBox");
        QStringList labels;
        for (const int index : makeIndices(box->count()))
            labels << box->itemText(index);
        return labels;
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        writeSyntheticPeople(temporaryDirectory / "people", 4, 5);
        // Noise makes the JPEG as large as a real camera's, and as slow to decode.
        scene.create(720, 1280, CV_8UC3);
        cv::RNG(1).fill(scene, cv::RNG::NORMAL, 120, 7);
        cv::resize(generateSyntheticFace(firstPerson + 2, 20), scene(cv::Rect(480, 160, 320, 400)), {320, 400});
        mjpegOptions = {.pixelFormat = V4L2_PIX_FMT_MJPEG,
                        .size = {1280, 720},
                        .frames = {encodeImage(toImage(scene), "jpeg", 80)}};
        QCOMPARE_GT(mjpegOptions.frames.front().size(), 100'000);
        cv::Mat yuyv;
        cv::merge(std::vector{toGrey(scene), cv::Mat(scene.size(), CV_8U, cv::Scalar(128))}, yuyv);
        yuyvOptions = {.pixelFormat = V4L2_PIX_FMT_YUYV,
                       .size = {1280, 720},
                       .frames = {QByteArray(yuyv.ptr<char>(), yuyv.dataend - yuyv.datastart)}};
        // Qt starts watching the device directory when it is first asked for cameras.
        const FakeCamera first(mjpegOptions);
    }

    void cameraFramesAreRecognised()
    {
        LiveDriver app({temporaryDirectory / "people"});
        const auto* view = app.find<PhotoView>("liveView");
        for (const FakeCameraOptions& options : {mjpegOptions, yuyvOptions}) {
            waitForCamera(app, 0);
            const FakeCamera camera(options);
            waitForCamera(app, 1);
            QVERIFY(!camera.isStreaming());
            app.click("cameraButton", "Start camera");
            QVERIFY(waitUntil(
                [&] { return !view->getBoxes().empty() && view->getBoxes()[0].text == getSyntheticName(2); }, 10'000));
            QCOMPARE_GT(cv::PSNR(toGrey(toBgr(view->getImage())), toGrey(scene)), 25);
            app.click("cameraButton", "Stop");
            QVERIFY(!camera.isStreaming());
        }
    }

    void followsClipFromCamera()
    {
        LiveDriver app({temporaryDirectory / "people"});
        FakeCameraOptions options{.pixelFormat = V4L2_PIX_FMT_MJPEG, .size = {416, 240}, .frames = {}};
        for (const int person : {1, 3})
            options.frames += QByteArrayList(8, encodeImage(toImage(createScene({{person, 90 * person}})), "jpeg", 90));
        waitForCamera(app, 0);
        const FakeCamera camera(options);
        waitForCamera(app, 1);
        app.click("cameraButton", "Start camera");
        for (const int person : {1, 3})
            QVERIFY(waitUntil([&] { return app.getLabels() == QStringList{getSyntheticName(person)}; }, 20'000));
    }

    void rangesOfSizesAndRatesAreUsable()
    {
        const LiveDriver app;
        for (const auto& [hasSizeRange, hasRateRange] : {std::pair(true, true), {true, false}, {false, true}}) {
            FakeCameraOptions options = mjpegOptions;
            options.hasSizeRange = hasSizeRange;
            options.hasRateRange = hasRateRange;
            waitForCamera(app, 0);
            const FakeCamera camera(options);
            waitForCamera(app, 1);
            app.click("cameraButton", "Start camera");
            waitForPicture(app, {1280, 720});
            app.click("cameraButton", "Stop");
        }
    }

    void idleVirtualCameraComesLastAndIsNamed()
    {
        LiveDriver app;
        FakeCameraOptions options = yuyvOptions;
        options.name = "Dummy video device";
        options.hasSizeRange = options.hasRateRange = true;
        waitForCamera(app, 0);
        const FakeCamera loopback(options);
        loopback.failRequest(VIDIOC_STREAMON, EIO);
        waitForCamera(app, 1);
        app.click("cameraButton", "Start camera");
        waitForError(app, "Dummy video device");
        app.drop({getFixturePath("h264-422.mp4")});
        waitForPicture(app, {416, 240});
        app.click("cameraButton", "Stop");

        const FakeCamera camera(mjpegOptions);
        waitForCamera(app, 2);
        QCOMPARE(listLabels(app), QStringList({"Fake camera", "Dummy video device"}));
        startAndWaitForFrame(app);
        QVERIFY(camera.isStreaming());
    }

    void failedRequestsEndInMessages()
    {
        const LiveDriver app;
        waitForCamera(app, 0);
        const FakeCamera camera(yuyvOptions);
        waitForCamera(app, 1);
        for (const auto& [request, error, expectedText] :
             {std::tuple<unsigned, int, QString>(VIDIOC_STREAMON, ENOSPC, "bandwidth"),
              {VIDIOC_STREAMON, EPIPE, "could not stream"},
              {VIDIOC_REQBUFS, ENOMEM, "could not stream"},
              {VIDIOC_QUERYBUF, EINVAL, "could not stream"},
              {VIDIOC_DQBUF, EIO, "could not stream"},
              {VIDIOC_S_FMT, EBUSY, "Another program"}}) {
            camera.failRequest(request, error);
            app.click("cameraButton", "Start camera");
            waitForError(app, expectedText);
            QVERIFY(app.getImage("liveView").isNull());
        }
        camera.failRequest(0, 0);
        app.click("retryButton");
        waitForPicture(app, {1280, 720});
        camera.failRequest(VIDIOC_DQBUF, EIO);
        waitForError(app, "could not stream");
        QCOMPARE_LT(camera.getFailedRequestCount(), 50);
    }

    void onlyDecodedNewerFramesAreProgress()
    {
        const LiveDriver app;
        FrameSource& source = app.getLiveSession().getSource();
        FakeCameraOptions options = mjpegOptions;
        options.frames = {QByteArray(100'000, '\0')};
        waitForCamera(app, 0);
        std::optional<FakeCamera> camera(std::in_place, options);
        waitForCamera(app, 1);
        source.setTimeouts({.nextFrameMs = 200});
        app.click("cameraButton", "Start camera");
        waitForError(app, "cannot be decoded");

        // Damaged frames among good ones are skipped.
        camera.reset();
        waitForCamera(app, 0);
        options.frames += mjpegOptions.frames;
        options.frames += mjpegOptions.frames;
        camera.emplace(options);
        waitForCamera(app, 1);
        source.setTimeouts({});
        app.click("retryButton");
        waitForPicture(app, {1280, 720});

        app.click("cameraButton", "Stop");

        camera.reset();
        waitForCamera(app, 0);
        camera.emplace(yuyvOptions);
        waitForCamera(app, 1);
        source.setTimeouts({.nextFrameMs = 500});
        const QSignalSpy frames(&source, &FrameSource::frameArrived);
        app.click("cameraButton", "Start camera");
        QVERIFY(waitUntil([&] { return frames.size() >= 2; }, 10'000));
        camera->freeze();
        waitForError(app, "stopped coming");
    }

    void nodeWithoutUsableFormatIsNotListed()
    {
        const LiveDriver app;
        waitForCamera(app, 0);
        FakeCameraOptions options = yuyvOptions;
        options.pixelFormat = V4L2_PIX_FMT_SGRBG10;
        const FakeCamera sensor(options);
        QVERIFY(waitUntil([] { return QMediaDevices::videoInputs().size() == 1; }, 10'000));
        QCOMPARE(listLabels(app), QStringList{"No camera"});
        app.click("cameraButton", "Start camera");
        waitForError(app, "No camera was found");
    }

    void deniedCameraNamesVideoGroup()
    {
        const LiveDriver app;
        waitForCamera(app, 0);
        FakeCameraOptions options = yuyvOptions;
        options.isDenied = true;
        const FakeCamera camera(options);
        app.click("cameraButton", "Start camera");
        waitForError(app, "\"video\" group");
    }

    void switchesBetweenColourAndInfrared()
    {
        std::optional<LiveDriver> app(std::in_place);
        waitForCamera(*app, 0);
        const FakeCamera infrared(
            {"Integrated Camera: Integrated I", V4L2_PIX_FMT_GREY, {640, 360}, {QByteArray(640 * 360, 90)}});
        FakeCameraOptions options = mjpegOptions;
        options.name = "Integrated Camera: Integrated C";
        const FakeCamera colour(options);
        waitForCamera(*app, 2);
        QCOMPARE(listLabels(*app), QStringList({"Integrated Camera", "Integrated Camera (infrared)"}));
        app->click("cameraButton", "Start camera");
        waitForPicture(*app, {1280, 720});
        QTest::keyClick(app->find<QComboBox>("cameraBox"), Qt::Key_Down);
        QVERIFY(infrared.isStreaming() && !colour.isStreaming());
        waitForPicture(*app, {640, 360});

        app.emplace(QStringList(), AppDriver::SettingsPolicy::Keep);
        app->click("cameraButton", "Start camera");
        QVERIFY(infrared.isStreaming() && !colour.isStreaming());
        const FakeCamera twin(options);
        waitForCamera(*app, 3);
        QCOMPARE(listLabels(*app).first(2), QStringList({"Integrated Camera (video1)", "Integrated Camera (video2)"}));
        QCOMPARE(app->find<QComboBox>("cameraBox")->currentIndex(), 2);
        app->window.showPage(PageId::People);
        QVERIFY(!infrared.isStreaming());
    }

    void framesOutliveTheCamera()
    {
        const LiveDriver app;
        const FakeCamera camera(mjpegOptions);
        waitForCamera(app, 1);
        QSignalSpy frames(&app.getLiveSession().getSource(), &FrameSource::frameArrived);
        startAndWaitForFrame(app);
        app.click("cameraButton", "Stop");
        QCOMPARE(frames.front().front().value<QVideoFrame>().toImage().size(), QSize(1280, 720));
    }

    void survivesRepeatedStopsAndUnplugs()
    {
        const LiveDriver app;
        for (int iteration = 0; iteration < 300 && !QTest::currentTestFailed(); ++iteration) {
            waitForCamera(app, 0);
            std::optional<FakeCamera> camera(std::in_place, iteration % 4 == 3 ? yuyvOptions : mjpegOptions);
            waitForCamera(app, 1);
            startAndWaitForFrame(app);
            app.click("cameraButton", "Stop");
            startAndWaitForFrame(app);
            camera.reset();
            QVERIFY(waitUntil([&] { return !app.getLiveSession().getSource().isRunning(); }, 10'000));
            VERIFY_CONTAINS(app.find<PhotoView>("liveView")->accessibleDescription(), "unplugged");
        }
    }
};

const bool isCameraTestRegistered = registerTest<CameraTest>();

#include "camera_test.moc"
