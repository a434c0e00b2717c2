#include "core/engine/request.h"

namespace ef {

Request::Request(AnalysisService& service, Kind kind) : m_service(service), m_kind(kind)
{
    m_service.m_requestWorkers.push_back(&m_worker);
    QObject::connect(&m_worker, &Worker::failed, &service, &AnalysisService::failed);
}

Request::~Request()
{
    cancel();
    std::erase(m_service.m_requestWorkers, &m_worker);
}

void Request::cancel()
{
    std::exchange(m_stopSource, std::stop_source()).request_stop();
    m_worker.cancel();
}

void Request::runWithStopToken(const TaskContext& task, const std::stop_token& stopToken, const Query<void>& work)
{
    std::stop_source linkedSource;
    const auto requestStop = [&linkedSource] { linkedSource.request_stop(); };
    const std::stop_callback onWorkerStop(task.stopToken, requestStop);
    const std::stop_callback onRequestStop(stopToken, requestStop);
    const TaskContext linkedTask{task.onProgress, linkedSource.get_token()};
    linkedTask.throwIfCancelled();
    work(linkedTask);
}

Worker& Request::getWorker()
{
    return m_kind == Kind::LongTask ? m_service.m_longTasks : m_worker;
}

} // namespace ef
