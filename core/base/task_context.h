#pragma once

#include <QString>

#include <functional>
#include <stop_token>

namespace ef {

/// Thrown out of a cancelled task. It is no std::exception, so that nothing reports it as a failure.
struct Cancelled {};

struct Progress {
    QString stage;
    int completedCount = 0;
    int totalCount = 0; ///< 0 if the stage has no measurable length.
};

/// The progress callback and stop token of a long task. Any thread may use it.
struct TaskContext {
    std::function<void(const Progress&)> onProgress{};
    std::stop_token stopToken{};

    void throwIfCancelled() const
    {
        if (stopToken.stop_requested())
            throw Cancelled{};
    }

    void reportProgress(const QString& stage, int completedCount = 0, int totalCount = 0) const
    {
        throwIfCancelled();
        if (onProgress)
            onProgress({stage, completedCount, totalCount});
    }

    /// For subtasks whose progress would overwrite the caller's.
    [[nodiscard]] TaskContext copyWithoutProgress() const { return {{}, stopToken}; }
};

} // namespace ef
