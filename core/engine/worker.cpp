#include "core/engine/worker.h"

#include "core/base/error.h"

namespace ef {

Worker::Worker(Policy policy) : m_policy(policy)
{
    connect(this, &Worker::resultsAvailable, this, &Worker::dispatchCompletions, Qt::QueuedConnection);
}

Worker::~Worker()
{
    cancel();
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_taskAvailable.notify_one();
    if (m_thread.joinable())
        m_thread.join();
}

void Worker::cancel()
{
    std::exchange(m_stopSource, std::stop_source()).request_stop();
}

void Worker::enqueue(Task task)
{
    const bool wasBusy = isBusy();
    if (m_policy == Policy::Supersede)
        cancel();
    {
        const std::scoped_lock lock(m_mutex);
        if (m_policy != Policy::Queue) {
            m_pendingCount -= static_cast<int>(m_tasks.size());
            m_tasks.clear();
        }
        m_tasks.push_back({m_stopSource.get_token(), std::move(task)});
    }
    ++m_pendingCount;
    m_taskAvailable.notify_one();
    if (!m_thread.joinable())
        m_thread = std::thread(&Worker::runTaskLoop, this);
    if (!wasBusy)
        emit busyChanged(true);
}

void Worker::runTaskLoop()
{
    std::unique_lock lock(m_mutex);
    while (true) {
        m_taskAvailable.wait(lock, [this] { return m_stopping || !m_tasks.empty(); });
        if (m_tasks.empty() || (m_stopping && m_policy != Policy::Queue))
            return;
        CancellableItem<Task> task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        CompletionHandler handler = runTask(task);
        task.payload = {};
        lock.lock();
        m_progress.reset();
        m_completions.push_back({task.stopToken, std::move(handler)});
        emit resultsAvailable(QPrivateSignal());
    }
}

Worker::CompletionHandler Worker::runTask(const CancellableItem<Task>& task)
{
    // Reports overwrite one another, so a fast loop cannot flood the owner's thread.
    const auto report = [this](const Progress& progress) {
        const std::scoped_lock lock(m_mutex);
        if (!std::exchange(m_progress, progress))
            emit resultsAvailable(QPrivateSignal());
    };
    try {
        return task.payload({report, task.stopToken});
    } catch (const Cancelled&) {
        return [this] { emit cancelled(); };
    } catch (const std::exception& error) {
        return [this, message = getErrorMessage(error)] { emit failed(message); };
    }
}

void Worker::dispatchCompletions()
{
    std::unique_lock lock(m_mutex);
    const auto completions = std::exchange(m_completions, {});
    const auto progress = std::exchange(m_progress, std::nullopt);
    lock.unlock();
    for (const auto& [stopToken, handler] : completions) {
        if (m_policy == Policy::Queue || !stopToken.stop_requested())
            handler();
        if (--m_pendingCount == 0)
            emit busyChanged(false);
    }
    if (progress && isBusy())
        emit progressed(*progress);
}

} // namespace ef
