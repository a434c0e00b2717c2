#pragma once

#include "core/engine/editor.h"
#include "core/engine/worker.h"
#include "core/storage/model_cache.h"
#include "core/workflows/sample.h"

#include <QTimer>

namespace ef {

/// A library as createBrowsingLibrary gives it, and its face space. The space is null if the library is empty.
struct EigenspaceSnapshot {
    LibraryPtr library = std::make_shared<Library>();
    EigenspacePtr space;
    ModelCachePtr models{}; ///< Of that library.
};

/// Owns the open library: opens, imports and edits it on one thread, and refits its models on another.
class Engine : public QObject {
    Q_OBJECT

public:
    Engine();

    [[nodiscard]] const DocumentState& getState() const { return m_state; }
    /// Of the newest library. Asking them anything may wait for a fit, so it is for worker threads.
    [[nodiscard]] const ModelCachePtr& getModels() const { return m_models; }
    [[nodiscard]] Editor createEditor() { return {*this, m_state.generation}; }
    [[nodiscard]] bool isIdle() const { return !m_files.isBusy() && !m_fits.isBusy() && !m_fitTimer.isActive(); }

public slots:
    void open(const QString& path);
    /// The sample is opened if that library cannot be.
    void resume(const QString& path);
    void openDirectory(const QString& directory, std::optional<ef::PhotoLayout> layout = {});
    void renameLibrary(const QString& path, const QString& title);
    void deleteLibrary(const QString& path);
    void startEmpty();

    void refresh();
    void cancel();

signals:
    void documentChanged(const ef::DocumentState& state);
    /// The eigenfaces of the first library, if it is large, before it has been read.
    void spacePreviewed(const std::shared_ptr<const ef::FaceSpace>& space);
    void spaceReady(const ef::EigenspaceSnapshot& fitted);
    /// These models are fitted far enough to identify without waiting.
    void modelsReady(const ef::ModelCachePtr& models);
    void imported(const QString& summary, const std::vector<ef::SkippedFile>& skipped);
    void faceChoiceNeeded(const QString& person, const ef::Faces& faces);

    void progressed(const ef::Progress& progress);
    void workingChanged(bool working);
    void fittingChanged(bool fitting);
    void fitProgressed(const ef::Progress& progress);
    void failed(const QString& message);
    void cancelled();

private:
    friend class Editor;

    /// The operation is also cancelled by `earlierStopToken`.
    void enqueueOperation(const DocumentOperation& operation, const std::stop_token& earlierStopToken = {});
    void enqueueAction(const std::function<void(const TaskContext&)>& action);
    void publish(const DocumentState& state, bool defersFit);
    void fit(const ModelCachePtr& models, bool allowProvisional = true);

    DocumentState m_state;
    bool m_isFitDeferred = false;
    QTimer m_fitTimer;
    ModelCachePtr m_models = std::make_shared<ModelCache>(loadSampleCohort, m_state.library);
    Document m_document; ///< Touched only by the thread of m_files.
    Worker m_files{Worker::Policy::Queue};
    Worker m_fits{Worker::Policy::Supersede};
};

} // namespace ef
