#include "core/engine/engine.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/album_scan.h"
#include "core/engine/async_deleter.h"
#include "core/workflows/album/grouping.h"
#include "core/workflows/sample.h"

#include <QFileInfo>

#include <expected>

namespace ef {

Engine::Engine()
{
    connect(&m_files, &Worker::progressed, this, &Engine::progressed);
    connect(&m_files, &Worker::busyChanged, this, &Engine::workingChanged);
    connect(&m_files, &Worker::cancelled, this, &Engine::cancelled);
    connect(&m_files, &Worker::failed, this, &Engine::failed);
    connect(&m_fits, &Worker::busyChanged, this, &Engine::fittingChanged);
    connect(&m_fits, &Worker::progressed, this, &Engine::fitProgressed);
    connect(&m_fits, &Worker::failed, this, &Engine::failed);
    m_fitTimer.setSingleShot(true);
    m_fitTimer.callOnTimeout(this, [this] { fit(m_models); });
}

void Engine::enqueueOperation(const DocumentOperation& operation, const std::stop_token& earlierStopToken)
{
    using Outcome = std::tuple<DocumentState, std::expected<OperationReport, QString>, std::stop_token>;
    const auto perform = [this, operation, earlierStopToken](TaskContext task) -> Outcome {
        // Cancel may arrive between two parts of an operation.
        if (earlierStopToken.stop_requested())
            task.stopToken = earlierStopToken;
        try {
            OperationReport report = operation(m_document, task);
            return {m_document.getState(), std::move(report), task.stopToken};
        } catch (const Error& error) {
            // The operation may have found the file missing or replaced.
            return {m_document.getState(), std::unexpected(getErrorMessage(error)), task.stopToken};
        }
    };
    m_files.run(perform, [this](const Outcome& outcome) {
        const auto& [state, report, stopToken] = outcome;
        const bool continues = report && report->continuation;
        publish(state, continues && state.generation == m_state.generation);
        if (continues)
            enqueueOperation(report->continuation, stopToken);
        if (!report) {
            emit failed(report.error());
            return;
        }
        if (report->import)
            emit imported(report->import->formatSummary(), report->import->skipped);
        if (!report->notice.isEmpty())
            emit imported(report->notice, report->skipped);
        for (const Faces& faces : report->choices)
            emit faceChoiceNeeded(report->person, faces);
    });
}

void Engine::enqueueAction(const std::function<void(const TaskContext&)>& action)
{
    enqueueOperation([action](Document&, const TaskContext& task) {
        action(task);
        return OperationReport{};
    });
}

void Engine::publish(const DocumentState& state, bool defersFit)
{
    // Naming a large album is a quick series of edits, and a fit would compete with the next for the cores and the
    // file.
    constexpr int largeAlbumSize = 2000;
    constexpr std::chrono::seconds fitDelay{2};
    const bool delaysFit = state.generation == m_state.generation &&
                           getElementCount(state.library->getUnconfirmedRecords()) > largeAlbumSize;
    const bool hasChanged =
        state.library != m_state.library || state.path != m_state.path || state.isMissing != m_state.isMissing;
    if (hasChanged) {
        m_state = state;
        m_state.library = makeAsyncDeleted(state.library);
        m_models = makeAsyncDeleted(
            std::make_shared<ModelCache>(loadSampleCohort, m_state.library, ModelOptions{.file = state.path}));
        m_isFitDeferred = true;
    }
    if (!defersFit && std::exchange(m_isFitDeferred, false)) {
        m_fitTimer.stop();
        m_fits.cancel();
        if (delaysFit)
            m_fitTimer.start(fitDelay);
        else
            fit(m_models);
    }
    if (hasChanged)
        emit documentChanged(m_state);
}

void Engine::fit(const ModelCachePtr& models, bool allowProvisional)
{
    const QString path = m_state.path;
    const auto store = [isSample = m_state.isSample()](const ModelCache& cache) {
        if (!isSample)
            storeIfPossible(cache);
    };
    const auto fitSpace = [=](const TaskContext& task) -> EigenspaceSnapshot {
        const LibraryPtr library = createBrowsingLibrary(models->getLibraryPointer());
        const ModelCachePtr browsingModels =
            library == models->getLibraryPointer()
                ? models
                : makeAsyncDeleted(std::make_shared<ModelCache>(
                      loadSampleCohort, makeAsyncDeleted(library),
                      ModelOptions{.file = path, .allowProvisional = allowProvisional, .kindPrefix = "album "}));
        return {browsingModels->getLibraryPointer(),
                library->isEmpty() ? nullptr : makeAsyncDeleted(browsingModels->getEigenspace(task)), browsingModels};
    };
    const auto finish = [this, models, path](bool isProvisional) {
        if (isProvisional)
            fit(makeAsyncDeleted(std::make_shared<ModelCache>(loadSampleCohort, models->getLibraryPointer(),
                                                              ModelOptions{.file = path, .allowProvisional = false})),
                false);
    };
    const auto publishModels = [this, models, store, finish](const ModelCachePtr& browsingModels) {
        if (models->getLibraryPointer() == m_state.library)
            m_models = models;
        const auto storeAll = [=](const TaskContext& task) {
            store(*browsingModels);
            store(*models);
            // Every identification shows the baseline's answer too.
            if (!models->getLibrary().isEmpty())
                std::ignore = models->getRecogniser(getBaselineMethod(), task.copyWithoutProgress());
            store(*models);
            return models->isProvisional() || browsingModels->isProvisional();
        };
        m_fits.run(storeAll, finish);
        emit modelsReady(models);
    };
    m_fits.run(fitSpace, [this, models, publishModels](const EigenspaceSnapshot& snapshot) {
        const auto prepare = [models, browsingModels = snapshot.models](const TaskContext& task) {
            models->prepare(task);
            return browsingModels;
        };
        m_fits.run(prepare, publishModels);
        emit spaceReady(snapshot);
    });
}

void Engine::open(const QString& path)
{
    if (m_state.path.isEmpty()) {
        m_files.run([path](const TaskContext&) { return readSpacePreview(path); },
                    [this](const std::shared_ptr<const FaceSpace>& space) {
                        if (space && m_state.path.isEmpty())
                            emit spacePreviewed(space);
                    });
    }
    enqueueAction([this, path](const TaskContext& task) { m_document.open(path, task); });
}

void Engine::resume(const QString& path)
{
    if (QFileInfo::exists(path))
        open(path);
    enqueueAction([this](const TaskContext&) {
        if (m_document.getState().path.isEmpty())
            m_document.open(getSamplePath(), {});
    });
}

void Engine::openDirectory(const QString& directory, std::optional<PhotoLayout> layout)
{
    enqueueOperation([directory, layout](Document& document, const TaskContext& task) {
        if (layout != PhotoLayout::Album)
            return OperationReport{document.openDirectory(directory, task, layout)};
        document.openAlbum(directory, task);
        // The new library must be published even if listing the album is cancelled.
        return startAlbumScan(directory, document, {task.onProgress});
    });
}

void Engine::renameLibrary(const QString& path, const QString& title)
{
    enqueueAction([this, path, title](const TaskContext&) { m_document.renameFile(path, title); });
}

void Engine::deleteLibrary(const QString& path)
{
    enqueueAction([this, path](const TaskContext&) { m_document.deleteFile(path); });
}

void Engine::startEmpty()
{
    enqueueAction([this](const TaskContext&) { m_document.startEmpty(); });
}

void Engine::refresh()
{
    if (!m_files.isBusy())
        enqueueAction([this](const TaskContext& task) { m_document.refresh(task); });
}

void Engine::cancel()
{
    m_files.cancel();
}

} // namespace ef
