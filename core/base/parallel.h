#pragma once

#include "core/base/task_context.h"

namespace ef {

/// Makes parallelFor the only source of threads: OpenCV and OpenBLAS run inside it, single-threaded.
/// Call it before any other work. A count of 0 means every core.
void setThreadCount(int count = 0);

/// Calls body(0) to body(count - 1) on the calling thread and whichever cores are free, and rethrows the first
/// exception. With a stage name it reports progress.
void parallelFor(int count, const std::function<void(int)>& body, const TaskContext& task = {},
                 const QString& stage = {});

/// Like parallelFor, over blocks of blockSize items. The blocks are independent of the thread count, so results are
/// too.
void parallelBlocks(int count, int blockSize, const std::function<void(int first, int size)>& body,
                    const TaskContext& task = {}, const QString& stage = {});

} // namespace ef
