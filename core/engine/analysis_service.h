#pragma once

#include "core/engine/worker.h"
#include "core/workflows/album/photo_export.h"

namespace ef {

/// Collects the failures and the idleness of all requests, and runs long tasks one at a time with progress.
class AnalysisService : public QObject {
    Q_OBJECT

public:
    using Writer = std::function<void(const TaskContext&)>;

    AnalysisService();

    [[nodiscard]] bool isIdle() const;

    /// Queues `writer` as a long task. Unlike a request, an export is never superseded by a later one.
    void enqueueExport(const QString& directory, const Writer& writer);
    void enqueuePhotoExport(const std::function<PhotoExportReport(const TaskContext&)>& writer);

public slots:
    void cancelLongTasks();

signals:
    void exportFinished(const QString& directory);
    void photosExported(const QString& summary, const std::vector<ef::SkippedFile>& skipped);
    void progressed(const ef::Progress& progress);
    /// Of long tasks only.
    void workingChanged(bool working);
    void failed(const QString& message);

private:
    friend class Request;

    std::vector<const Worker*> m_requestWorkers;
    Worker m_longTasks{Worker::Policy::Queue};
};

} // namespace ef
