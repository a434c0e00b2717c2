#include "core/engine/v4l2_shim.h"
#include "tests/support/fake_device.h"

#include <QFile>
#include <QTemporaryDir>

#include <dirent.h>
#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <map>

namespace ef::test {

namespace {

/// Set once the first camera exists. Until then, as during start-up, every call goes straight to the C library.
std::atomic<bool> isIntercepting{false};

struct Registry {
    QTemporaryDir nodeDirectory; ///< Stands for /dev. Each camera has a FIFO there, which Qt lists as a system file.
    std::recursive_mutex mutex;
    std::map<std::string, std::shared_ptr<FakeDevice>> devicesByPath;
    std::map<int, std::shared_ptr<FakeDevice>> devicesByDescriptor;

    ~Registry() { isIntercepting = false; }
};

Registry& getRegistry()
{
    static Registry registry;
    return registry;
}

bool isCameraPath(const char* path)
{
    return isIntercepting && std::string_view(path).starts_with("/dev/video");
}

std::string redirectPath(const char* path)
{
    const std::string_view name = path;
    const bool isRedirected = isCameraPath(path) || (isIntercepting && (name == "/dev" || name == "/dev/"));
    return isRedirected ? getRegistry().nodeDirectory.path().toStdString() + (path + 4) : path;
}

std::shared_ptr<FakeDevice> findDevice(int descriptor)
{
    if (!isIntercepting)
        return nullptr;
    const std::scoped_lock lock(getRegistry().mutex);
    const auto found = getRegistry().devicesByDescriptor.find(descriptor);
    return found == getRegistry().devicesByDescriptor.end() ? nullptr : found->second;
}

bool isDenied(const char* path)
{
    if (!isCameraPath(path))
        return false;
    const std::scoped_lock lock(getRegistry().mutex);
    const auto found = getRegistry().devicesByPath.find(path);
    return found != getRegistry().devicesByPath.end() && found->second->options.isDenied;
}

int reportError(int code)
{
    if (code == 0)
        return 0;
    errno = code;
    return -1;
}

template <typename Result, typename... Arguments>
Result callOriginal(const char* name, Arguments... arguments)
{
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

int openFile(const char* path, int flags, int mode)
{
    if (!isCameraPath(path))
        return callOriginal<int>("open64", path, flags, mode);
    Registry& registry = getRegistry();
    const std::scoped_lock lock(registry.mutex);
    if (!registry.devicesByPath.contains(path))
        return reportError(ENOENT);
    if (isDenied(path))
        return reportError(EACCES);
    const int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    registry.devicesByDescriptor[descriptor] = registry.devicesByPath[path];
    return descriptor;
}

} // namespace

FakeCamera::FakeCamera(const FakeCameraOptions& options)
{
    Registry& registry = getRegistry();
    const std::scoped_lock lock(registry.mutex);
    isIntercepting = true;
    int number = 0;
    while (registry.devicesByPath.contains("/dev/video" + std::to_string(number)))
        ++number;
    m_device = registry.devicesByPath["/dev/video" + std::to_string(number)] =
        std::make_shared<FakeDevice>(options, number);
    mkfifo(redirectPath(getId().constData()).c_str(), S_IRUSR | S_IWUSR);
}

FakeCamera::~FakeCamera()
{
    const std::scoped_lock lock(getRegistry().mutex);
    m_device->isPlugged = false;
    getRegistry().devicesByPath.erase(getId().toStdString());
    std::remove(redirectPath(getId().constData()).c_str());
}

QByteArray FakeCamera::getId() const
{
    return "/dev/video" + QByteArray::number(m_device->number);
}

bool FakeCamera::isStreaming() const
{
    return m_device->isStreaming;
}

void FakeCamera::failRequest(unsigned request, int error) const
{
    m_device->failingRequest = request;
    m_device->failureCode = error;
}

int FakeCamera::getFailedRequestCount() const
{
    return m_device->failedRequestCount;
}

void FakeCamera::freeze() const
{
    m_device->isFrozen = true;
}

// Each function below replaces the C library's function that its assembler label names.
int interceptOpen(const char* path, int flags, int mode) asm("open");
int interceptOpen64(const char* path, int flags, int mode) asm("open64");
int interceptClose(int descriptor) asm("close");

void* interceptMmap(void* address, size_t size, int protection, int flags, int descriptor, off_t offset) asm("mmap");
DIR* interceptOpendir(const char* path) asm("opendir");
int interceptStatx(int directory, const char* path, int flags, unsigned mask, void* status) asm("statx");
int interceptAccess(const char* path, int mode) asm("access");
int interceptAddWatch(int descriptor, const char* path, std::uint32_t mask) asm("inotify_add_watch");

int interceptOpen(const char* path, int flags, int mode)
{
    return openFile(path, flags, mode);
}

int interceptOpen64(const char* path, int flags, int mode)
{
    return openFile(path, flags, mode);
}

int interceptClose(int descriptor)
{
    if (const auto device = findDevice(descriptor)) {
        const std::scoped_lock lock(getRegistry().mutex);
        getRegistry().devicesByDescriptor.erase(descriptor);
    }
    return callOriginal<int>("close", descriptor);
}

void* interceptMmap(void* address, size_t size, int protection, int flags, int descriptor, off_t offset)
{
    const auto device = findDevice(descriptor);
    return callOriginal<void*>("mmap", address, size, protection, flags, device ? device->bufferMemory : descriptor,
                               offset);
}

DIR* interceptOpendir(const char* path)
{
    return callOriginal<DIR*>("opendir", redirectPath(path).c_str());
}

int interceptStatx(int directory, const char* path, int flags, unsigned mask, void* status)
{
    return callOriginal<int>("statx", directory, redirectPath(path).c_str(), flags, mask, status);
}

int interceptAccess(const char* path, int mode)
{
    return mode != F_OK && isDenied(path) ? reportError(EACCES)
                                          : callOriginal<int>("access", redirectPath(path).c_str(), mode);
}

int interceptAddWatch(int descriptor, const char* path, std::uint32_t mask)
{
    return callOriginal<int>("inotify_add_watch", descriptor, redirectPath(path).c_str(), mask);
}

} // namespace ef::test

// The product replaces ioctl itself, and reaches the driver through this.
int ef::callDriver(int descriptor, unsigned long request, void* argument)
{
    const auto device = test::findDevice(descriptor);
    return device ? test::reportError(device->handleRequest(descriptor, request, argument))
                  : test::callOriginal<int>("ioctl", descriptor, request, argument);
}
