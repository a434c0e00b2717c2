#include "core/engine/worker.h"
#include "tests/support/core_support.h"

#include <QSemaphore>
#include <QSignalSpy>

using namespace ef;
using namespace ef::test;

class WorkerTest : public QObject {
    Q_OBJECT

    static constexpr int timeoutMs = 20'000;

    QSemaphore started;
    QSemaphore mayFinish;
    QList<int> executed; ///< Written on the worker's thread; read only when it is idle.
    QList<int> delivered;

    /// Request 0 blocks until `mayFinish` is released.
    void submitRequest(Worker& worker, int id)
    {
        worker.run(
            [this, id](const TaskContext& task) {
                if (id == 0) {
                    started.release();
                    std::ignore = mayFinish.tryAcquire(1, timeoutMs);
                }
                task.throwIfCancelled();
                executed << id;
                return id;
            },
            [this](int result) { delivered << result; });
        if (id == 0)
            QVERIFY(started.tryAcquire(1, timeoutMs));
    }

    static bool waitUntilIdle(const Worker& worker)
    {
        return QTest::qWaitFor([&] { return !worker.isBusy(); }, timeoutMs);
    }

private slots:
    void init()
    {
        executed.clear();
        delivered.clear();
    }

    void policySelectsRequests_data()
    {
        QTest::addColumn<Worker::Policy>("policy");
        QTest::addColumn<QList<int>>("expected");
        QTest::newRow("Queue") << Worker::Policy::Queue << QList{0, 1, 2, 3};
        QTest::newRow("Supersede") << Worker::Policy::Supersede << QList{3};
        QTest::newRow("Latest") << Worker::Policy::Latest << QList{0, 3};
    }

    void policySelectsRequests()
    {
        QFETCH(Worker::Policy, policy);
        QFETCH(QList<int>, expected);
        Worker worker(policy);
        const QSignalSpy busySpy(&worker, &Worker::busyChanged);
        for (const int id : makeIndices(4))
            submitRequest(worker, id);
        mayFinish.release();
        QVERIFY(waitUntilIdle(worker));
        QCOMPARE(executed, expected);
        QCOMPARE(delivered, expected);
        QCOMPARE(busySpy.size(), 2);
        QVERIFY(busySpy[0][0].toBool() && !busySpy[1][0].toBool());
    }

    void resultIsDeliveredOnOwnerThread()
    {
        Worker worker(Worker::Policy::Queue);
        std::thread::id workThread;
        std::thread::id deliveryThread;
        worker.run([](const TaskContext&) { return std::this_thread::get_id(); },
                   [&](std::thread::id id) {
                       workThread = id;
                       deliveryThread = std::this_thread::get_id();
                   });
        QVERIFY(waitUntilIdle(worker));
        QVERIFY(deliveryThread == std::this_thread::get_id() && workThread != deliveryThread);
    }

    void cancelAffectsOnlyEarlierRequests()
    {
        Worker worker(Worker::Policy::Queue);
        const QSignalSpy cancelledSpy(&worker, &Worker::cancelled);
        const QSignalSpy failedSpy(&worker, &Worker::failed);
        submitRequest(worker, 0);
        submitRequest(worker, 1);
        worker.cancel();
        submitRequest(worker, 2);
        mayFinish.release();
        QVERIFY(waitUntilIdle(worker));
        QCOMPARE(delivered, QList{2});
        QCOMPARE(cancelledSpy.size(), 2);
        QCOMPARE(failedSpy.size(), 0);
    }

    void supersededResultIsDropped()
    {
        Worker worker(Worker::Policy::Supersede);
        worker.run(
            [this](const TaskContext&) {
                started.release();
                return -1;
            },
            [this](int result) { delivered << result; });
        QVERIFY(started.tryAcquire(1, timeoutMs));
        submitRequest(worker, 1);
        QVERIFY(waitUntilIdle(worker));
        QCOMPARE(delivered, QList{1});
    }

    void failureIsReportedAndLaterRequestsRun()
    {
        Worker worker(Worker::Policy::Queue);
        const QSignalSpy failedSpy(&worker, &Worker::failed);
        worker.run([](const TaskContext&) -> int { throw Error(ErrorCode::Damaged, "cause"); },
                   [this](int result) { delivered << result; });
        submitRequest(worker, 1);
        QVERIFY(waitUntilIdle(worker));
        QCOMPARE(delivered, QList{1});
        QCOMPARE(failedSpy.size(), 1);
        QCOMPARE(failedSpy[0][0].toString(), "cause");
    }

    void queueIsDrainedOnDestruction()
    {
        QList<int> finished;
        {
            Worker worker(Worker::Policy::Queue);
            for (const int id : makeIndices(3)) {
                worker.run(
                    [&finished, id](const TaskContext&) {
                        QTest::qSleep(5);
                        finished << id;
                        return id;
                    },
                    [](int) {});
            }
        }
        QCOMPARE(finished, QList({0, 1, 2}));
    }
};

const bool isWorkerTestRegistered = registerTest<WorkerTest>();

#include "worker_test.moc"
