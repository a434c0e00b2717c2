#pragma once

#include "tests/support/fake_camera.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace ef::test {

/// The driver side of a fake camera: memory-mapped streaming, as in the kernel's V4L2 user API.
struct FakeDevice {
    FakeDevice(FakeCameraOptions deviceOptions, int deviceNumber);
    ~FakeDevice();
    Q_DISABLE_COPY_MOVE(FakeDevice)

    /// Handles one ioctl on `descriptor`, a timerfd whose expirations stand for frames. Returns 0 or an errno value.
    int handleRequest(int descriptor, unsigned request, void* argument);

    const FakeCameraOptions options;
    const int number;
    const int bufferMemory; ///< A memfd that holds all buffers.
    std::atomic<bool> isPlugged{true};
    std::atomic<bool> isStreaming{false};
    std::atomic<bool> isFrozen{false};
    std::atomic<unsigned> failingRequest{0};
    std::atomic<int> failureCode{0};
    std::atomic<int> failedRequestCount{0};

private:
    int describeFormats(unsigned request, void* argument) const;
    int dequeueBuffer(int descriptor, void* argument);
    void setStreaming(int descriptor, bool streaming);
    [[nodiscard]] std::uint32_t getBufferSize() const;

    std::mutex m_mutex;
    int m_frameIndex = -1;
    std::deque<std::uint32_t> m_queuedBuffers;
};

} // namespace ef::test
