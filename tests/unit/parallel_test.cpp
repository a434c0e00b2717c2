#include "tests/support/core_support.h"

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <set>

using namespace ef;
using namespace ef::test;

class ParallelTest : public QObject {
    Q_OBJECT

    static constexpr int threadCount = 3;

private slots:
    void init() { setThreadCount(threadCount); }

    void blocksAreIndependentOfThreadCount()
    {
        for (const int count : {1, threadCount}) {
            setThreadCount(count);
            std::mutex mutex;
            std::multiset<std::pair<int, int>> blocks;
            parallelBlocks(10, 4, [&](int first, int size) {
                const std::scoped_lock lock(mutex);
                blocks.emplace(first, size);
            });
            QVERIFY((blocks == std::multiset<std::pair<int, int>>{{0, 4}, {4, 4}, {8, 2}}));
        }
        parallelFor(0, [](int) { QFAIL("An empty loop ran its body."); });
    }

    void nestedLoopsVisitEveryIndexOnce()
    {
        std::vector<std::atomic<int>> visitCounts(20 * 30);
        parallelFor(20, [&](int outer) { parallelFor(30, [&](int inner) { ++visitCounts[outer * 30 + inner]; }); });
        QVERIFY(std::ranges::all_of(visitCounts, [](const auto& count) { return count == 1; }));
    }

    void exceptionPropagatesAfterRunningBodiesFinish()
    {
        std::atomic<int> runningCount = 0;
        const auto body = [&](int index) {
            if (index == 5)
                throw Error(ErrorCode::Damaged, "index 5");
            ++runningCount;
            QTest::qSleep(5);
            --runningCount;
        };
        QCOMPARE(captureErrorCode([&] { parallelFor(100, body); }), ErrorCode::Damaged);
        QCOMPARE(runningCount.load(), 0);
    }

    void cancellationSkipsRemainingItems()
    {
        std::stop_source source;
        std::atomic<int> visitCount = 0;
        const auto body = [&](int) {
            source.request_stop();
            ++visitCount;
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, parallelFor(1000, body, {{}, source.get_token()}));
        QCOMPARE_LE(visitCount.load(), threadCount);
    }

    void progressCountsEveryItem()
    {
        std::mutex mutex;
        std::set<int> completedCounts;
        const auto onProgress = [&](const Progress& progress) {
            const std::scoped_lock lock(mutex);
            completedCounts.insert(progress.completedCount);
        };
        parallelFor(4, [](int) {}, {onProgress}, "stage");
        QVERIFY((completedCounts == std::set{1, 2, 3, 4}));
    }

    void loopsReusePooledThreads()
    {
        std::mutex mutex;
        // Kernel thread ids, because a new thread may reuse a finished one's std::thread::id.
        std::set<pid_t> threadIds;
        for (int iteration = 0; iteration < 20; ++iteration) {
            parallelFor(12, [&](int) {
                QTest::qSleep(1);
                const std::scoped_lock lock(mutex);
                threadIds.insert(gettid());
            });
        }
        QCOMPARE_GT(getElementCount(threadIds), 1);
        QCOMPARE_LE(getElementCount(threadIds), threadCount);
    }
};

const bool isParallelTestRegistered = registerTest<ParallelTest>();

#include "parallel_test.moc"
