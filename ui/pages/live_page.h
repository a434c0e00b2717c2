#pragma once

#include "core/engine/live_session.h"
#include "ui/page.h"
#include "ui/widgets/image_view.h"

class QCheckBox;

namespace ef::ui {

class CameraBox;
class EnrolmentPanel;
class FacePanel;
class LiveView;
class TimelinePanel;
class TransportBar;

/// Names faces on a camera or in a video, and enrols people from it.
class LivePage : public Page {
    Q_OBJECT

public:
    explicit LivePage(Session& session);

    [[nodiscard]] bool needsSpace() const override { return false; }
    [[nodiscard]] LiveSession& getLiveSession() { return m_live; }
    void playVideo(const QString& path);

signals:
    void snapshotTaken(const ef::PhotoSource& snapshot);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setUpLayout();
    void connectSignals();
    void toggleCamera();
    void openVideo();
    void retrySource();
    void takeSnapshot();
    void showRunning(bool running);
    void showSourceError(const QString& message);
    void showFrame(const LiveFrame& frame);
    void showResult(const LiveResult& result);
    void showFaces();
    [[nodiscard]] PhotoView::Box createBox(const TrackedFace& face) const;
    /// Null if no face is in view.
    [[nodiscard]] const TrackedFace* findSelectedFace() const;
    void selectBox(int boxIndex);
    void nameSelectedFace();

    LiveSession m_live;
    LiveView* m_view;
    CameraBox* m_cameras;
    TransportBar* m_transport;
    TimelinePanel* m_timeline;
    FacePanel* m_facePanel;
    EnrolmentPanel* m_enrolment;
    QCheckBox* m_mirror;
    QPushButton* m_start =
        markPrimary(assignObjectName(createButton(tr("Start camera"), this, &LivePage::toggleCamera), "cameraButton"));
    QPushButton* m_retry = assignObjectName(createButton(tr("Try again"), this, &LivePage::retrySource), "retryButton");
    QPushButton* m_snapshot =
        assignObjectName(createButton(tr("Snapshot"), this, &LivePage::takeSnapshot), "snapshotButton");
    QLabel* m_status = assignNames(createWrappedLabel({}, TextStyle::Warning), "liveStatusLabel", tr("Live status"));
    QString m_videoPath;              ///< Empty if the camera was the last source.
    std::vector<TrackedFace> m_faces; ///< Of the boxes on show.
    int m_selectedTrack = 0;
};

} // namespace ef::ui
