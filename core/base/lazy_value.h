#pragma once

#include "core/base/task_context.h"

#include <QScopeGuard>

#include <condition_variable>
#include <mutex>
#include <optional>

namespace ef {

/// A value that the first thread to ask for it creates. If creation throws or is cancelled, the next caller retries.
template <typename Value>
class LazyValue {
public:
    /// A thread that waits for another's creation still throws Cancelled when its own task is stopped.
    template <typename Create>
    const Value& getOrCreate(const TaskContext& task, const Create& create) const
    {
        std::unique_lock lock(m_mutex);
        if (!m_finished.wait(lock, task.stopToken, [this] { return !m_isCreating; }))
            throw Cancelled{};
        if (m_value)
            return *m_value;

        m_isCreating = true;
        lock.unlock();
        const auto wakeWaiters = qScopeGuard([&] {
            lock.lock();
            m_isCreating = false;
            m_finished.notify_all();
        });
        return m_value.emplace(create());
    }

private:
    mutable std::mutex m_mutex;
    mutable std::condition_variable_any m_finished;
    mutable bool m_isCreating = false;
    mutable std::optional<Value> m_value;
};

} // namespace ef
