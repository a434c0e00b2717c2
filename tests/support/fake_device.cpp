#include "tests/support/fake_device.h"

#include <linux/videodev2.h>
#include <sys/mman.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace ef::test {

namespace {

constexpr std::uint32_t bufferCount = 4;
constexpr std::uint32_t framesPerSecond = 30;

} // namespace

FakeDevice::FakeDevice(FakeCameraOptions deviceOptions, int deviceNumber)
    : options(std::move(deviceOptions)), number(deviceNumber), bufferMemory(memfd_create("camera", MFD_CLOEXEC))
{
    if (ftruncate(bufferMemory, off_t{bufferCount} * getBufferSize()) != 0)
        qFatal("Cannot allocate the fake camera's buffers");
}

FakeDevice::~FakeDevice()
{
    close(bufferMemory);
}

std::uint32_t FakeDevice::getBufferSize() const
{
    const int pageSize = getpagesize();
    return (2 * options.size.width() * options.size.height() / pageSize + 1) * pageSize;
}

int FakeDevice::describeFormats(unsigned request, void* argument) const
{
    const auto width = static_cast<std::uint32_t>(options.size.width());
    const auto height = static_cast<std::uint32_t>(options.size.height());
    switch (request) {
    case VIDIOC_QUERYCAP: {
        auto& capability = *static_cast<v4l2_capability*>(argument);
        capability = {};
        qstrncpy(reinterpret_cast<char*>(capability.card), options.name.constData(), sizeof capability.card);
        capability.device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        capability.capabilities = capability.device_caps | V4L2_CAP_DEVICE_CAPS;
        return 0;
    }
    case VIDIOC_ENUM_FMT: {
        auto& format = *static_cast<v4l2_fmtdesc*>(argument);
        format.pixelformat = options.pixelFormat;
        return format.index == 0 ? 0 : EINVAL;
    }
    case VIDIOC_ENUM_FRAMESIZES: {
        auto& size = *static_cast<v4l2_frmsizeenum*>(argument);
        size.type = options.hasSizeRange ? V4L2_FRMSIZE_TYPE_CONTINUOUS : V4L2_FRMSIZE_TYPE_DISCRETE;
        if (options.hasSizeRange)
            size.stepwise = {48, 8192, 1, 32, 8192, 1};
        else
            size.discrete = {width, height};
        return size.index == 0 ? 0 : EINVAL;
    }
    case VIDIOC_ENUM_FRAMEINTERVALS: {
        auto& interval = *static_cast<v4l2_frmivalenum*>(argument);
        interval.type = options.hasRateRange ? V4L2_FRMIVAL_TYPE_CONTINUOUS : V4L2_FRMIVAL_TYPE_DISCRETE;
        if (options.hasRateRange)
            interval.stepwise = {{1, 1000}, {1, 1}, {1, 1}};
        else
            interval.discrete = {1, framesPerSecond};
        return interval.index == 0 ? 0 : EINVAL;
    }
    case VIDIOC_S_FMT: {
        v4l2_pix_format& format = static_cast<v4l2_format*>(argument)->fmt.pix;
        format.bytesperline = options.pixelFormat == V4L2_PIX_FMT_MJPEG ? 0 : options.frames.front().size() / height;
        format.sizeimage = getBufferSize();
        format.colorspace = V4L2_COLORSPACE_SRGB;
        return 0;
    }
    case VIDIOC_S_PARM:
        return 0;
    default:
        return EINVAL;
    }
}

void FakeDevice::setStreaming(int descriptor, bool streaming)
{
    // The first frame comes at once, so that a test can restart the camera hundreds of times.
    const itimerspec schedule{.it_interval = {0, 1'000'000'000 / framesPerSecond}, .it_value = {0, streaming ? 1 : 0}};
    timerfd_settime(descriptor, 0, &schedule, nullptr);
    isStreaming = streaming;
    m_frameIndex = -1;
    if (!streaming)
        m_queuedBuffers.clear();
}

int FakeDevice::dequeueBuffer(int descriptor, void* argument)
{
    if (!isStreaming)
        return EINVAL;
    if (std::uint64_t expirations = 0;
        read(descriptor, &expirations, sizeof expirations) < 0 || m_queuedBuffers.empty())
        return EAGAIN;
    auto& buffer = *static_cast<v4l2_buffer*>(argument);
    buffer.index = m_queuedBuffers.front();
    m_queuedBuffers.pop_front();
    m_frameIndex += isFrozen ? 0 : 1;
    const QByteArray& frame = options.frames[m_frameIndex % options.frames.size()];
    buffer.timestamp = {m_frameIndex / framesPerSecond, m_frameIndex % framesPerSecond * 1'000'000 / framesPerSecond};
    buffer.bytesused = frame.size();
    return pwrite(bufferMemory, frame.constData(), buffer.bytesused, off_t{buffer.index} * getBufferSize()) < 0 ? EIO
                                                                                                                : 0;
}

int FakeDevice::handleRequest(int descriptor, unsigned request, void* argument)
{
    if (!isPlugged)
        return ENODEV;
    const std::scoped_lock lock(m_mutex);
    if (failureCode != 0 && request == failingRequest) {
        // A driver that is not streaming reports POLLERR, so that the descriptor is ready all the time.
        const itimerspec immediately{.it_interval = {}, .it_value = {0, 1}};
        timerfd_settime(descriptor, 0, &immediately, nullptr);
        ++failedRequestCount;
        return failureCode;
    }
    switch (request) {
    case VIDIOC_REQBUFS:
        static_cast<v4l2_requestbuffers*>(argument)->count = bufferCount;
        m_queuedBuffers.clear();
        return 0;
    case VIDIOC_QUERYBUF: {
        auto& buffer = *static_cast<v4l2_buffer*>(argument);
        buffer.length = getBufferSize();
        buffer.m.offset = buffer.index * getBufferSize();
        return 0;
    }
    case VIDIOC_QBUF:
        m_queuedBuffers.push_back(static_cast<v4l2_buffer*>(argument)->index);
        return 0;
    case VIDIOC_DQBUF:
        return dequeueBuffer(descriptor, argument);
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        setStreaming(descriptor, request == VIDIOC_STREAMON);
        return 0;
    default:
        return describeFormats(request, argument);
    }
}

} // namespace ef::test
