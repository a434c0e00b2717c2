#include "core/engine/live_session.h"

#include "core/workflows/identity_check.h"

namespace ef {
namespace {

/// Of the 33 ms between frames. The rest is left to decoding, painting and the jitter of all three.
constexpr int recognitionBudgetMs = 20;

/// The library embeds a face by its own policy, which for a person with few photos is more exact than the tracker's.
Faces copyWithoutEmbeddings(const Faces& faces)
{
    Faces copies;
    for (const FacePtr& face : faces) {
        auto copy = std::make_shared<Face>(*face);
        copy->embedding.reset();
        copies.push_back(std::move(copy));
    }
    return copies;
}

} // namespace

LiveSession::LiveSession(Engine& engine) : m_engine(engine)
{
    // While faces are only added, the camera keeps the old models until the new ones can answer at once.
    connect(&engine, &Engine::modelsReady, this, &LiveSession::setModels);
    connect(&engine, &Engine::documentChanged, this, &LiveSession::dropOutdatedModels);
    connect(&m_source, &FrameSource::frameReady, this, &LiveSession::recognise);
    connect(&m_source, &FrameSource::runningChanged, this, &LiveSession::resetTracking);
    connect(&m_source, &FrameSource::pausedChanged, this, &LiveSession::finishCapture);
    connect(&m_source, &FrameSource::pausedChanged, this, &LiveSession::recognisePausedFrame);
    connect(&m_recogniser, &Worker::failed, this, &LiveSession::failed);
    connect(&m_verifier, &Worker::failed, this, &LiveSession::failed);
}

LiveSession::~LiveSession()
{
    disconnect();
    m_source.disconnect();
    finishCapture();
}

bool LiveSession::isWaitingForModels() const
{
    return m_models->getLibrary().isEmpty() && !m_engine.getState().library->isEmpty();
}

void LiveSession::setModels(const ModelCachePtr& models)
{
    m_models = models;
    recognisePausedFrame();
}

void LiveSession::dropOutdatedModels(const DocumentState& state)
{
    if (state.library->extends(m_models->getLibrary()))
        return;
    m_recogniser.cancel();
    // The header keeps the framing, in which faces that are enrolled meanwhile must be aligned.
    setModels(std::make_shared<ModelCache>(loadSampleCohort, std::make_shared<Library>(state.library->getHeader())));
}

void LiveSession::resetTracking()
{
    finishCapture();
    m_recogniser.cancel();
    m_tracker = std::make_shared<Tracker>();
    m_image = {};
    m_faces.clear();
}

void LiveSession::recognise(const LiveFrame& frame)
{
    if (!frame.isContinuous)
        resetTracking();
    m_image = frame.image;
    // It counts from the frame's arrival, so that a backlog is worked off by scoring less.
    const QDeadlineTimer deadline(
        m_source.isPaused() ? -1 : std::max<qint64>(0, recognitionBudgetMs - frame.age.elapsed()), Qt::PreciseTimer);
    const auto track = [image = frame.image, tracker = m_tracker, models = m_models, deadline](const TaskContext&) {
        return tracker->processFrame(toBgr(image), models, deadline);
    };
    m_recogniser.run(track, [this, age = frame.age](const std::vector<TrackedFace>& faces) {
        publish({faces, static_cast<double>(age.nsecsElapsed()) / 1e6});
    });
}

void LiveSession::recognisePausedFrame()
{
    if (m_source.isPaused() && !m_image.isNull())
        recognise(createLiveFrame(m_image, true));
}

void LiveSession::publish(const LiveResult& result)
{
    m_faces = result.faces;
    if (m_capture) {
        m_capture->session.addFrame(result.faces);
        const double progress = m_capture->session.getProgress(m_capture->timer.elapsed());
        if (progress >= 1)
            finishCapture();
        else
            emit captureProgressed(progress, m_capture->session.getTrackId());
    }
    emit recognised(result);
}

void LiveSession::startCapture(const QString& person, int track)
{
    if (m_source.isPaused()) {
        const auto found = track == 0 ? m_faces.begin() : std::ranges::find(m_faces, track, &TrackedFace::id);
        enrolFaces(m_engine.createEditor(), person, found == m_faces.end() ? Faces() : Faces{found->face});
        return;
    }
    m_capture.emplace(CaptureSession(track), person, m_engine.createEditor());
    m_capture->timer.start();
    emit captureProgressed(0, track);
}

void LiveSession::finishCapture()
{
    if (const std::optional<Capture> capture = std::exchange(m_capture, std::nullopt))
        enrolFaces(capture->editor, capture->person, capture->session.selectKeyFrames());
}

void LiveSession::cancelCapture()
{
    if (const std::optional<Capture> capture = std::exchange(m_capture, std::nullopt))
        emit enrolmentEnded(EnrolmentOutcome::Cancelled, capture->person, 0);
}

void LiveSession::enrolFaces(const Editor& editor, const QString& person, const Faces& faces)
{
    if (faces.empty()) {
        emit enrolmentEnded(EnrolmentOutcome::TooFewFrames, person, 0);
        return;
    }
    const Faces copies = copyWithoutEmbeddings(faces);
    const auto addFaces = [this, editor, person, copies] {
        editor.addFaces(person, copies);
        emit enrolmentEnded(EnrolmentOutcome::Added, person, getElementCount(copies));
    };
    if (m_engine.getModels()->getLibrary().findPersonIndex(person) < 0) {
        addFaces();
        return;
    }
    const auto verifyFaces = [models = m_engine.getModels(), person, copies](const TaskContext& task) {
        return isPlainlySomeoneElse(*models, person, copies, task);
    };
    m_verifier.run(verifyFaces, [this, person, copies, addFaces](bool isMismatch) {
        if (isMismatch)
            emit mismatchDetected(person, copies, addFaces);
        else
            addFaces();
    });
}

} // namespace ef
