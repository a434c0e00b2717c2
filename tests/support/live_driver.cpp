#include "tests/support/live_driver.h"

#include "tests/support/core_support.h"

#include <QTest>
#include <QVideoSink>

#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

namespace ef::ui {

QVideoFrame createVideoFrame(const QVideoFrameFormat& format, const std::vector<cv::Mat>& planes)
{
    QVideoFrame frame(format);
    frame.map(QVideoFrame::WriteOnly);
    for (int index = 0; index < getElementCount(planes); ++index) {
        const cv::Mat& plane = planes[index];
        for (int line = 0; line < plane.rows; ++line)
            std::copy_n(plane.ptr(line), plane.cols * plane.elemSize(),
                        frame.bits(index) + qsizetype{line} * frame.bytesPerLine(index));
    }
    frame.unmap();
    return frame;
}

QVideoFrame createVideoFrame(const cv::Mat& image)
{
    cv::Mat padded;
    cv::cvtColor(image, padded, cv::COLOR_BGR2BGRA);
    return createVideoFrame({{image.cols, image.rows}, QVideoFrameFormat::Format_BGRX8888}, {padded});
}

cv::Mat createScene(const std::vector<std::pair<int, int>>& people, int photo)
{
    cv::Mat frame(240, 416, CV_8UC3, cv::Scalar::all(120));
    for (const auto& [person, left] : people)
        generateSyntheticFace(test::firstPerson + person, photo).copyTo(frame(cv::Rect(left, 40, 128, 160)));
    return frame;
}

void writeVideo(const QString& path, const Frames& frames, double framesPerSecond)
{
    cv::VideoWriter writer(path.toStdString(), cv::CAP_OPENCV_MJPEG, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'),
                           framesPerSecond, frames.front().size());
    for (const cv::Mat& frame : frames)
        writer << frame;
}

LiveDriver::LiveDriver(const QStringList& arguments, SettingsPolicy settingsPolicy)
    : AppDriver(arguments, settingsPolicy)
{
    window.showPage(PageId::Live);
    // Frames come at the pace of the test, not of a camera.
    getLiveSession().getSource().setTimeouts({defaultTimeoutMs, defaultTimeoutMs});
}

LivePage& LiveDriver::getLivePage() const
{
    return *qobject_cast<LivePage*>(window.getPage(PageId::Live));
}

LiveResult LiveDriver::show(const QVideoFrame& frame)
{
    FrameSource& source = getLiveSession().getSource();
    if (!source.isRunning() || source.getPlayer() != nullptr)
        m_sink = source.openStream();
    return awaitResult([&] { m_sink->setVideoFrame(frame); });
}

VideoPlayer& LiveDriver::openPaused(const QString& path)
{
    awaitResult([&] {
        getLivePage().playVideo(path);
        getLiveSession().getSource().getPlayer()->pause();
    });
    return *getLiveSession().getSource().getPlayer();
}

void LiveDriver::waitForEnrolment()
{
    if (!waitUntil([this] { return !getLiveSession().isVerifying(); }))
        throw std::runtime_error("Timed out waiting for LiveSession::enrolFaces");
    waitUntilIdle();
}

void LiveDriver::clickFace(int boxIndex) const
{
    auto* view = find<PhotoView>("liveView");
    QTest::mouseClick(view, Qt::LeftButton, {},
                      view->getImageTransform().map(view->getBoxes().at(boxIndex).rect.center()).toPoint());
}

QStringList LiveDriver::getLabels() const
{
    QStringList labels;
    for (const PhotoView::Box& box : find<PhotoView>("liveView")->getBoxes())
        labels << box.text;
    return labels;
}

QString LiveDriver::getSourceError() const
{
    return find<QPushButton>("retryButton")->isVisible() ? find<PhotoView>("liveView")->accessibleDescription()
                                                         : QString();
}

LiveResult LiveDriver::awaitResult(const std::function<void()>& action) const
{
    std::optional<LiveResult> result;
    const QObject listener;
    QObject::connect(&getLiveSession(), &LiveSession::recognised, &listener,
                     [&](const LiveResult& recognised) { result = recognised; });
    action();
    if (!waitUntil([&] { return result.has_value(); }, 20'000) || !result)
        throw std::runtime_error("Timed out waiting for LiveSession::recognised");
    return *result;
}

void LiveDriver::enrol(const QString& name, const Frames& frames)
{
    show(frames.front());
    find<QComboBox>("enrolmentNameBox")->setCurrentText(name);
    click("enrolButton", getLibrary().findPersonIndex(name) < 0 ? "Enrol" : "That's me");
    for (const cv::Mat& frame : frames)
        show(frame);
    click("cameraButton", "Stop");
    waitForEnrolment();
}

std::vector<QStringList> LiveDriver::collectLabels(const Frames& frames)
{
    getLiveSession().getSource().stop();
    std::vector<QStringList> labels;
    for (const cv::Mat& frame : frames) {
        show(frame);
        labels.push_back(getLabels());
    }
    return labels;
}

} // namespace ef::ui
