#include "core/engine/v4l2_shim.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

namespace ef {
namespace {

thread_local int streamingError = 0;

std::vector<v4l2_frmsize_discrete> listDiscreteValues(const v4l2_frmsize_stepwise& range)
{
    const auto isInRange = [](__u32 value, __u32 minimum, __u32 maximum, __u32 step) {
        return value >= minimum && value <= maximum && (value - minimum) % std::max(step, 1U) == 0;
    };
    std::vector<v4l2_frmsize_discrete> sizes{{1280, 720}, {640, 480}, {1920, 1080}, {320, 240}};
    std::erase_if(sizes, [&](const v4l2_frmsize_discrete& size) {
        return !isInRange(size.width, range.min_width, range.max_width, range.step_width) ||
               !isInRange(size.height, range.min_height, range.max_height, range.step_height);
    });
    if (sizes.empty())
        sizes.push_back({range.max_width, range.max_height});
    return sizes;
}

std::vector<v4l2_fract> listDiscreteValues(const v4l2_frmival_stepwise& range)
{
    const auto isShorter = [](const v4l2_fract& first, const v4l2_fract& second) {
        return __u64{first.numerator} * second.denominator < __u64{second.numerator} * first.denominator;
    };
    return {std::min(std::max(v4l2_fract{1, 30}, range.min, isShorter), range.max, isShorter)};
}

/// `Entry` is v4l2_frmsizeenum or v4l2_frmivalenum. A driver reports a range at index 0 only.
template <typename Entry>
int enumerateDiscreteValues(int descriptor, unsigned long request, Entry& entry, __u32 discreteType)
{
    Entry first = entry;
    first.index = 0;
    if (callDriver(descriptor, request, &first) != 0)
        return -1;
    if (first.type == discreteType) {
        if (callDriver(descriptor, request, &entry) != 0)
            return -1;
        if (entry.type == discreteType)
            return 0;
    } else if (const auto values = listDiscreteValues(first.stepwise); entry.index < values.size()) {
        entry.type = discreteType;
        entry.discrete = values[entry.index];
        return 0;
    }
    errno = EINVAL;
    return -1;
}

} // namespace

[[gnu::weak]] int callDriver(int descriptor, unsigned long request, void* argument)
{
    static const auto original = reinterpret_cast<int (*)(int, unsigned long, ...)>(dlsym(RTLD_NEXT, "ioctl"));
    return original(descriptor, request, argument);
}

int takeStreamingError()
{
    return std::exchange(streamingError, 0);
}

bool hasFrameSizeRange(const QByteArray& path)
{
    const int descriptor = open(path.constData(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    v4l2_fmtdesc format{};
    format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    const bool hasFormat = callDriver(descriptor, VIDIOC_ENUM_FMT, &format) == 0;
    v4l2_frmsizeenum size{};
    size.pixel_format = format.pixelformat;
    const bool hasSize = hasFormat && callDriver(descriptor, VIDIOC_ENUM_FRAMESIZES, &size) == 0;
    close(descriptor);
    return hasSize && size.type != V4L2_FRMSIZE_TYPE_DISCRETE;
}

int interceptIoctl(int descriptor, unsigned long request, void* argument) asm("ioctl");

int interceptIoctl(int descriptor, unsigned long request, void* argument)
{
    switch (static_cast<unsigned>(request)) {
    case VIDIOC_ENUM_FRAMESIZES:
        return enumerateDiscreteValues(descriptor, request, *static_cast<v4l2_frmsizeenum*>(argument),
                                       V4L2_FRMSIZE_TYPE_DISCRETE);
    case VIDIOC_ENUM_FRAMEINTERVALS:
        return enumerateDiscreteValues(descriptor, request, *static_cast<v4l2_frmivalenum*>(argument),
                                       V4L2_FRMIVAL_TYPE_DISCRETE);
    case VIDIOC_REQBUFS:
    case VIDIOC_QUERYBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_DQBUF: {
        const int result = callDriver(descriptor, request, argument);
        if (result < 0 && streamingError == 0)
            streamingError = errno;
        return result;
    }
    default:
        return callDriver(descriptor, request, argument);
    }
}

} // namespace ef
