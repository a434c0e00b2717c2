#include "core/engine/request.h"
#include "tests/support/ui_support.h"

#include <QSignalSpy>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// A request handle delivers the reply to its latest query, and no other.
class RequestTest : public QObject {
    Q_OBJECT

    std::vector<int> m_replies;

    static Query<int> createConstantQuery(int value)
    {
        return [value](const TaskContext&) { return value; };
    }

    void recordReply(int value) { m_replies.push_back(value); }

private slots:
    void init() { m_replies.clear(); }

    void submitAndCancelDropThePreviousReply()
    {
        for (const auto kind : {Request::Kind::Interactive, Request::Kind::LongTask}) {
            init();
            AnalysisService service;
            Request request(service, kind);
            Request cancelledRequest(service, kind);
            request.submit(createConstantQuery(1), this, &RequestTest::recordReply);
            request.submit(createConstantQuery(2), this, &RequestTest::recordReply);
            cancelledRequest.submit(createConstantQuery(3), this, &RequestTest::recordReply);
            cancelledRequest.cancel();
            Request(service, kind).submit(createConstantQuery(4), this, &RequestTest::recordReply);
            QVERIFY(waitUntil([&] { return service.isIdle(); }));
            QCOMPARE(m_replies, std::vector{2});
        }
    }

    void failureReachesTheService()
    {
        AnalysisService service;
        const QSignalSpy failures(&service, &AnalysisService::failed);
        Request request(service);
        const Query<int> query = [](const TaskContext&) -> int { throw Error(ErrorCode::NoFace, "No face."); };
        request.submit(query, this, &RequestTest::recordReply);
        QVERIFY(waitUntil([&] { return service.isIdle(); }));
        QVERIFY(failures.size() == 1 && m_replies.empty());
    }

    void resultIsFreedOffTheGuiThread()
    {
        std::atomic<QThread*> freeingThread = nullptr;
        AnalysisService service;
        Request request(service);
        const Query<std::shared_ptr<void>> query = [&](const TaskContext&) {
            return std::shared_ptr<void>(nullptr, [&](void*) { freeingThread = QThread::currentThread(); });
        };
        request.submit(query, this, [](RequestTest*, const auto&) {});
        QVERIFY(waitUntil([&] { return freeingThread != nullptr; }));
        QVERIFY(freeingThread != QThread::currentThread());
    }
};

const bool isRequestTestRegistered = registerTest<RequestTest>();

#include "request_test.moc"
