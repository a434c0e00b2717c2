// Linked into every program of an AddressSanitizer build.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace {

bool isThreadRunnable(const std::filesystem::directory_entry& task)
{
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    return status.contains(") R ");
}

/// QThread::wait returns before the thread releases its QThreadData, through a pthread key that Qt deletes at exit. A
/// thread that ends after that leaks it. This runs after the thread pools are destroyed, and before Qt is finalised.
[[gnu::destructor]] void waitForExitingThreads()
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    while (std::ranges::count_if(std::filesystem::directory_iterator("/proc/self/task"), isThreadRunnable) > 1 &&
           std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

} // namespace
