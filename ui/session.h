#pragma once

#include "core/engine/engine.h"
#include "core/engine/queries.h"
#include "core/subspace/reconstruction.h"

namespace ef::ui {

/// What all pages share: the engine, the fitted library, the selected face and the K being viewed.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(Engine& engine);

    [[nodiscard]] Engine& getEngine() const { return m_engine; }
    [[nodiscard]] AnalysisService& getAnalysisService() { return m_analysisService; }

    /// The library that the space was fitted on, which lags behind the engine's during a refit.
    [[nodiscard]] const Library& getLibrary() const { return *m_snapshot.library; }
    [[nodiscard]] const EigenspaceSnapshot& getSnapshot() const { return m_snapshot; }
    /// Whether there is at least one eigenface. Without, getSpace, getFace and getProjectedFace must not be used.
    [[nodiscard]] bool hasSpace() const { return m_snapshot.space && m_snapshot.space->getComponentCount() > 0; }
    [[nodiscard]] const Eigenspace& getSpace() const { return *m_snapshot.space; }

    [[nodiscard]] const FacePtr& getFace() const { return m_face; }
    /// Its row in the library, or -1 for an unseen face.
    [[nodiscard]] int getFaceIndex() const { return m_face ? getLibrary().findFaceIndex(*m_face) : -1; }
    /// Its person's name, or its file's.
    [[nodiscard]] QString getFaceCaption() const;
    [[nodiscard]] const ProjectedFace& getProjectedFace() const { return m_projected; }
    /// Its first K weights.
    [[nodiscard]] RowVector getWeights() const { return m_projected.weights.head(getComponentCount()); }
    [[nodiscard]] int getComponentCount() const
    {
        return hasSpace() ? std::min(m_componentCount, getSpace().getComponentCount()) : 0;
    }

    /// The largest K that the library can have. setComponentCount computes the eigenfaces that the space lacks.
    [[nodiscard]] int getMaxComponentCount() const;
    [[nodiscard]] const IdentifyOptions& getIdentifyOptions() const { return m_identifyOptions; }

    /// The photo that was last brought in.
    [[nodiscard]] const AnalysedPhoto& getPhoto() const { return m_photo; }
    /// Everyone in the engine's library, in order.
    [[nodiscard]] QStringList getSortedNames() const;

public slots:
    /// Reads `source` on a worker thread, then selects its main face and emits photoChanged.
    void loadPhoto(const ef::PhotoSource& source);
    void selectFace(const ef::FacePtr& face);
    void selectFaceAt(int row);
    void setComponentCount(int componentCount);
    void setIdentifyOptions(const ef::IdentifyOptions& options);

signals:
    void spaceChanged();
    void faceChanged();
    void componentsChanged();
    void photoChanged();
    void identifyOptionsChanged();

private:
    void setSnapshot(const EigenspaceSnapshot& snapshot);
    void setPhoto(const AnalysedPhoto& photo);

    Engine& m_engine;
    AnalysisService m_analysisService;
    Request m_photoRequest{m_analysisService};
    Request m_largerSpaceRequest{m_analysisService, Request::Kind::LongTask};
    IdentifyOptions m_identifyOptions;
    EigenspaceSnapshot m_snapshot;
    FacePtr m_face;
    ProjectedFace m_projected;
    int m_componentCount = 30;
    AnalysedPhoto m_photo;
};

} // namespace ef::ui
