#include "core/base/parallel.h"

#include "core/base/blas_kernels.h"

#include <QThread>
#include <QThreadPool>

#include <cblas.h>
#include <malloc.h>
#include <opencv2/core/utility.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <utility>

// Only OpenBLAS's threaded builds define it.
extern "C" [[gnu::weak]] int blas_thread_shutdown_();

namespace ef {

namespace {

std::atomic<bool> hasHelperThreads{false};

/// Shared by all loops, so that nested and concurrent ones do not multiply threads.
QThreadPool& getHelperPool()
{
    static QThreadPool pool;
    return pool;
}

/// One parallel loop. A pooled thread may start after the loop has ended, so it shares ownership of this state.
class BlockLoop {
public:
    BlockLoop(int itemCount, int blockSize, std::function<void(int, int)> body)
        : m_itemCount(itemCount), m_blockSize(blockSize), m_body(std::move(body))
    {
    }

    [[nodiscard]] int countRemainingItems() const { return m_itemCount - m_nextItem; }

    /// Returns false if no block was left.
    bool runNextBlock()
    {
        const int first = m_nextItem.fetch_add(m_blockSize);
        if (first >= m_itemCount)
            return false;
        try {
            m_body(first, std::min(m_blockSize, m_itemCount - first));
        } catch (...) {
            m_nextItem = m_itemCount;
            const std::scoped_lock lock(m_mutex);
            if (!m_failure)
                m_failure = std::current_exception();
        }
        return true;
    }

    void runAsHelper()
    {
        std::unique_lock lock(m_mutex);
        ++m_activeHelperCount;
        lock.unlock();
        while (runNextBlock()) {
        }
        lock.lock();
        --m_activeHelperCount;
        m_helperFinished.notify_one();
    }

    /// Waits for the blocks that helpers are running, and rethrows the first exception.
    void finish()
    {
        std::unique_lock lock(m_mutex);
        m_helperFinished.wait(lock, [this] { return m_activeHelperCount == 0; });
        if (m_failure)
            std::rethrow_exception(std::exchange(m_failure, nullptr));
    }

private:
    const int m_itemCount;
    const int m_blockSize;
    const std::function<void(int, int)> m_body;
    std::atomic<int> m_nextItem{0};
    std::mutex m_mutex;
    std::condition_variable m_helperFinished;
    int m_activeHelperCount = 0;
    std::exception_ptr m_failure;
};

} // namespace

void setThreadCount(int count)
{
    const int helperCount = (count > 0 ? count : QThread::idealThreadCount()) - 1;
    hasHelperThreads = helperCount > 0;
    getHelperPool().setMaxThreadCount(helperCount);
    cv::setNumThreads(0);
    openblas_set_num_threads(1);
    // Its unused threads would spin on our cores for the first tenth of a second.
    if (blas_thread_shutdown_ != nullptr)
        blas_thread_shutdown_();
    selectBlasKernels();
    // Otherwise each photo's buffers go back to the system, and the next photo faults them in again.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 8 << 20);
}

void parallelBlocks(int count, int blockSize, const std::function<void(int, int)>& body, const TaskContext& task,
                    const QString& stage)
{
    std::atomic<int> completedCount{0};
    const auto loop = std::make_shared<BlockLoop>(count, blockSize, [&](int first, int size) {
        task.throwIfCancelled();
        body(first, size);
        if (!stage.isEmpty())
            task.reportProgress(stage, completedCount += size, count);
    });
    int helperCount = 0;
    do {
        // Tried again between blocks, because another loop may have released a thread.
        while (hasHelperThreads && loop->countRemainingItems() > blockSize * (helperCount + 1) &&
               getHelperPool().tryStart([loop] { loop->runAsHelper(); }))
            ++helperCount;
    } while (loop->runNextBlock());
    loop->finish();
}

void parallelFor(int count, const std::function<void(int)>& body, const TaskContext& task, const QString& stage)
{
    parallelBlocks(count, 1, [&](int index, int) { body(index); }, task, stage);
}

} // namespace ef
