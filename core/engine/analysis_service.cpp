#include "core/engine/analysis_service.h"

#include <algorithm>

namespace ef {

AnalysisService::AnalysisService()
{
    connect(&m_longTasks, &Worker::failed, this, &AnalysisService::failed);
    connect(&m_longTasks, &Worker::progressed, this, &AnalysisService::progressed);
    connect(&m_longTasks, &Worker::busyChanged, this, &AnalysisService::workingChanged);
}

bool AnalysisService::isIdle() const
{
    return !m_longTasks.isBusy() && std::ranges::none_of(m_requestWorkers, &Worker::isBusy);
}

void AnalysisService::enqueueExport(const QString& directory, const Writer& writer)
{
    const auto work = [directory, writer](const TaskContext& task) {
        writer(task);
        return directory;
    };
    m_longTasks.run(work, std::bind_front(&AnalysisService::exportFinished, this));
}

void AnalysisService::enqueuePhotoExport(const std::function<PhotoExportReport(const TaskContext&)>& writer)
{
    m_longTasks.run(writer, [this](const PhotoExportReport& report) {
        emit photosExported(report.formatSummary(), report.skipped);
    });
}

void AnalysisService::cancelLongTasks()
{
    m_longTasks.cancel();
}

} // namespace ef
