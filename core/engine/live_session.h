#pragma once

#include "core/engine/engine.h"
#include "core/engine/frame_source.h"
#include "core/workflows/capture_session.h"

namespace ef {

struct LiveResult {
    std::vector<TrackedFace> faces;
    double milliseconds = 0; ///< From the frame's arrival to this result.
};

/// Recognises the faces in a frame source's newest frame, and enrols people from it.
class LiveSession : public QObject {
    Q_OBJECT

public:
    enum class EnrolmentOutcome { Added, Cancelled, TooFewFrames };
    Q_ENUM(EnrolmentOutcome)

    explicit LiveSession(Engine& engine);
    ~LiveSession() override;
    Q_DISABLE_COPY_MOVE(LiveSession)

    [[nodiscard]] FrameSource& getSource() { return m_source; }
    [[nodiscard]] bool isCapturing() const { return m_capture.has_value(); }
    /// Whether enrolFaces is still comparing faces with a person.
    [[nodiscard]] bool isVerifying() const { return m_verifier.isBusy(); }
    /// Whether nobody can be named until the library's models are fitted.
    [[nodiscard]] bool isWaitingForModels() const;

    /// Gathers frames of a track (0 for the main face) for enrolFaces. A paused video gives its one frame at once.
    void startCapture(const QString& person, int track);
    /// Also happens when the time is up, and when the source pauses, seeks or stops.
    void finishCapture();
    void cancelCapture();
    /// Adds the faces to `person`, who may be new, unless they are plainly someone else's: see mismatchDetected.
    void enrolFaces(const Editor& editor, const QString& person, const Faces& faces);

signals:
    void recognised(const ef::LiveResult& result);
    void captureProgressed(double fraction, int track);
    void enrolmentEnded(ef::LiveSession::EnrolmentOutcome outcome, const QString& person, int faceCount);
    /// Nothing was added. Calling `addAnyway` overrules the check.
    void mismatchDetected(const QString& person, const ef::Faces& faces, const std::function<void()>& addAnyway);
    void failed(const QString& message);

private:
    struct Capture {
        CaptureSession session;
        QString person;
        Editor editor;
        QElapsedTimer timer{};
    };

    void recognise(const LiveFrame& frame);
    /// Scores every face of a paused frame, with the current models.
    void recognisePausedFrame();
    void publish(const LiveResult& result);
    void setModels(const ModelCachePtr& models);
    void dropOutdatedModels(const DocumentState& state);
    void resetTracking();

    Engine& m_engine;
    ModelCachePtr m_models = std::make_shared<ModelCache>(loadSampleCohort, std::make_shared<Library>());
    std::shared_ptr<Tracker> m_tracker = std::make_shared<Tracker>(); ///< Used only by m_recogniser's thread.
    QImage m_image;                                                   ///< The newest frame.
    std::vector<TrackedFace> m_faces;                                 ///< Of the newest result.
    std::optional<Capture> m_capture;
    FrameSource m_source;
    Worker m_recogniser{Worker::Policy::Latest};
    Worker m_verifier{Worker::Policy::Queue};
};

} // namespace ef
