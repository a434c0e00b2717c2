#include "core/base/lazy_value.h"
#include "tests/support/core_support.h"

#include <QSemaphore>

#include <atomic>
#include <future>
#include <thread>

using namespace ef;
using namespace ef::test;

class LazyValueTest : public QObject {
    Q_OBJECT

private slots:
    void concurrentCallersCreateValueOnce()
    {
        const LazyValue<int> value;
        std::atomic<int> creationCount = 0;
        const auto create = [&] {
            QTest::qSleep(20);
            return ++creationCount;
        };
        std::vector<std::future<const int*>> results(4);
        for (auto& result : results)
            result = std::async(std::launch::async, [&] { return &value.getOrCreate({}, create); });
        for (auto& result : results) {
            const int* address = result.get();
            QCOMPARE(address, &value.getOrCreate({}, create));
        }
        QCOMPARE(creationCount.load(), 1);
    }

    void failedCreationIsRetried()
    {
        const LazyValue<int> value;
        QCOMPARE(captureErrorCode(
                     [&] { value.getOrCreate({}, []() -> int { throw Error(ErrorCode::FitFailed, "failed"); }); }),
                 ErrorCode::FitFailed);
        QVERIFY_THROWS_EXCEPTION(Cancelled, value.getOrCreate({}, []() -> int { throw Cancelled{}; }));
        QCOMPARE(value.getOrCreate({}, [] { return 7; }), 7);
        QCOMPARE(value.getOrCreate({}, [] { return 8; }), 7);
    }

    void waitingCallerIsCancelledDuringCreation()
    {
        const LazyValue<int> value;
        QSemaphore started;
        QSemaphore mayFinish;
        auto creator = std::async(std::launch::async, [&] {
            return value.getOrCreate({}, [&] {
                started.release();
                return mayFinish.tryAcquire(1, 20'000) ? 7 : -1;
            });
        });
        started.acquire();
        std::stop_source source;
        const std::jthread canceller([&] {
            QTest::qSleep(20);
            source.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, value.getOrCreate({{}, source.get_token()}, [] { return 8; }));
        mayFinish.release();
        QCOMPARE(creator.get(), 7);
    }
};

const bool isLazyValueTestRegistered = registerTest<LazyValueTest>();

#include "lazy_value_test.moc"
