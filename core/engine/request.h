#pragma once

#include "core/engine/analysis_service.h"
#include "core/engine/async_deleter.h"

namespace ef {

/// Work for another thread. It owns its inputs, and throws Error to report a failure.
template <typename Result>
using Query = std::function<Result(const TaskContext&)>;

/// A view's handle for one query at a time. submit(), cancel() and the destructor stop the previous query and drop
/// its reply, even one that is already queued. Use it on the GUI thread, and destroy it before its service.
class Request {
public:
    enum class Kind {
        Interactive, ///< Starts at once on the handle's own thread, without progress.
        LongTask,    ///< Waits in the service's queue, reports progress, and is stopped by cancelLongTasks.
    };

    explicit Request(AnalysisService& service, Kind kind = Kind::Interactive);
    ~Request();
    Q_DISABLE_COPY_MOVE(Request)

    /// Runs `query`, then calls `slot` on `receiver`, which must own this handle. The slot takes `const Result&`, or
    /// `const std::shared_ptr<const Result>&` to retain it. Either way the result is freed off the GUI thread.
    template <typename Result, typename Receiver, typename Slot>
    void submit(Query<Result> query, Receiver* receiver, Slot slot)
    {
        using ResultPtr = std::shared_ptr<const Result>;
        cancel();
        const std::stop_token stopToken = m_stopSource.get_token();
        auto work = [query = std::move(query), stopToken](const TaskContext& task) {
            ResultPtr result;
            runWithStopToken(task, stopToken, [&](const TaskContext& linkedTask) {
                result = makeAsyncDeleted(std::shared_ptr<Result>(new Result(query(linkedTask))));
            });
            return result;
        };
        getWorker().run(std::move(work), [receiver, slot, stopToken](const ResultPtr& result) {
            if (stopToken.stop_requested())
                return;
            if constexpr (std::invocable<Slot, Receiver*, const ResultPtr&>)
                std::invoke(slot, receiver, result);
            else
                std::invoke(slot, receiver, *result);
        });
    }

    void cancel();

private:
    /// Calls `work` with a copy of `task` that `stopToken` also cancels.
    static void runWithStopToken(const TaskContext& task, const std::stop_token& stopToken, const Query<void>& work);
    Worker& getWorker();

    AnalysisService& m_service;
    Kind m_kind;
    std::stop_source m_stopSource; ///< Of the latest query alone: the long-task queue also holds other handles' work.
    Worker m_worker{Worker::Policy::Supersede};
};

} // namespace ef
