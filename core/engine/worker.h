#pragma once

#include "core/base/task_context.h"

#include <QObject>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace ef {

/// One long-lived thread. Work runs there; its result, progress and failure arrive on the owner's thread.
class Worker : public QObject {
    Q_OBJECT

public:
    enum class Policy {
        Queue,     ///< Everything runs, in order, even if the worker is being destroyed.
        Supersede, ///< A new request cancels the running one, whose result is dropped.
        Latest,    ///< The running request finishes, and only the newest waits behind it.
    };

    explicit Worker(Policy policy);
    ~Worker() override;
    Q_DISABLE_COPY_MOVE(Worker)

    /// Runs work(task) on the thread, then done(result) here.
    template <typename Work, typename Done>
    void run(Work work, Done done)
    {
        enqueue([work = std::move(work), done = std::move(done)](const TaskContext& task) -> CompletionHandler {
            return [done, result = work(task)] { done(result); };
        });
    }

    /// Tells every request made so far to stop.
    void cancel();
    [[nodiscard]] bool isBusy() const { return m_pendingCount > 0; }

signals:
    void busyChanged(bool busy);
    void progressed(const ef::Progress& progress);
    void failed(const QString& message);
    void cancelled();
    void resultsAvailable(QPrivateSignal);

private:
    using CompletionHandler = std::function<void()>;
    using Task = std::function<CompletionHandler(const TaskContext&)>;
    template <typename Payload>
    struct CancellableItem {
        std::stop_token stopToken;
        Payload payload;
    };

    void enqueue(Task task);
    void runTaskLoop();
    CompletionHandler runTask(const CancellableItem<Task>& task);
    void dispatchCompletions();

    Policy m_policy;
    int m_pendingCount = 0;
    std::stop_source m_stopSource; ///< Shared by all requests since the last cancellation.

    std::mutex m_mutex;
    std::condition_variable m_taskAvailable;
    std::deque<CancellableItem<Task>> m_tasks;
    std::deque<CancellableItem<CompletionHandler>> m_completions;
    std::optional<Progress> m_progress;
    bool m_stopping = false;
    std::thread m_thread;
};

} // namespace ef
