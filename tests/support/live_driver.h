#pragma once

#include "tests/support/app_driver.h"
#include "ui/pages/live_page.h"

namespace ef::ui {

using Frames = std::vector<cv::Mat>;

QVideoFrame createVideoFrame(const QVideoFrameFormat& format, const std::vector<cv::Mat>& planes);
/// From a BGR image.
QVideoFrame createVideoFrame(const cv::Mat& image);

/// A 416 x 240 frame with each synthetic person at a distance from the left edge. Later ones stand in front.
cv::Mat createScene(const std::vector<std::pair<int, int>>& people, int photo = 20);
/// As Motion JPEG in AVI.
void writeVideo(const QString& path, const Frames& frames, double framesPerSecond);

/// The Live page, fed through its frame source as a camera would feed it, but with no frame skipped.
class LiveDriver : public AppDriver {
public:
    /// With no arguments, it starts on the sample.
    explicit LiveDriver(const QStringList& arguments = {}, SettingsPolicy settingsPolicy = SettingsPolicy::Reset);

    [[nodiscard]] LivePage& getLivePage() const;
    [[nodiscard]] LiveSession& getLiveSession() const { return getLivePage().getLiveSession(); }
    /// Starts a stream unless one is running, and waits until the frame is recognised.
    LiveResult show(const QVideoFrame& frame);
    LiveResult show(const cv::Mat& frame) { return show(createVideoFrame(frame)); }
    /// Types the name, presses the button and plays the frames.
    void enrol(const QString& name, const Frames& frames);
    /// The labels that the page draws on each frame of a new stream.
    std::vector<QStringList> collectLabels(const Frames& frames);

    /// Opens a video, and pauses on its first frame once that is recognised.
    VideoPlayer& openPaused(const QString& path);
    /// Runs `action`, and waits for the result of the frame that it leads to.
    LiveResult awaitResult(const std::function<void()>& action) const;
    /// Waits for the check of a known person's new faces, and for the library and its models.
    void waitForEnrolment();
    void clickFace(int boxIndex) const;
    /// Those on the picture now.
    [[nodiscard]] QStringList getLabels() const;
    /// Empty unless the page offers to try again.
    [[nodiscard]] QString getSourceError() const;

private:
    QVideoSink* m_sink = nullptr;
};

} // namespace ef::ui
