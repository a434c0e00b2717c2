#pragma once

#include <QByteArrayList>
#include <QSize>
#include <QString>

#include <cstdint>
#include <memory>

// A V4L2 device behind Qt's real camera back end. Linking fake_camera.cpp replaces the C library's file functions, so
// that /dev appears to hold the fake cameras and nothing else. No real device is ever opened.
namespace ef::test {

struct FakeCameraOptions {
    QByteArray name = "Fake camera";
    std::uint32_t pixelFormat = 0; ///< A V4L2_PIX_FMT_ value.
    QSize size;
    QByteArrayList frames;     ///< A clip, which is served in a loop.
    bool hasSizeRange = false; ///< It reports a continuous range of sizes around `size`, not that one size.
    bool hasRateRange = false;
    bool isDenied = false; ///< As for a user outside the video group.
};

struct FakeDevice;

/// Plugged in while it lives.
class FakeCamera {
public:
    explicit FakeCamera(const FakeCameraOptions& options);
    ~FakeCamera();
    Q_DISABLE_COPY_MOVE(FakeCamera)

    /// "/dev/videoN".
    [[nodiscard]] QByteArray getId() const;
    [[nodiscard]] bool isStreaming() const;
    /// From now on the ioctl `request` fails with the errno `error`. An `error` of 0 ends that.
    void failRequest(unsigned request, int error) const;
    [[nodiscard]] int getFailedRequestCount() const;
    /// From now on every frame repeats the last one, with its timestamp.
    void freeze() const;

private:
    std::shared_ptr<FakeDevice> m_device;
};

} // namespace ef::test
