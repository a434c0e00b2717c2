#include "ui/pages/live_page.h"

#include "ui/pages/live/camera_box.h"
#include "ui/pages/live/enrolment_panel.h"
#include "ui/pages/live/face_panel.h"
#include "ui/pages/live/live_view.h"
#include "ui/pages/live/timeline_panel.h"
#include "ui/pages/live/transport_bar.h"
#include "ui/widgets/dialogs.h"

#include <QCheckBox>
#include <QKeyEvent>

namespace ef::ui {

LivePage::LivePage(Session& session)
    : Page(session), m_live(session.getEngine()), m_view(new LiveView), m_cameras(new CameraBox(m_live.getSource())),
      m_transport(new TransportBar), m_timeline(new TimelinePanel(session)), m_facePanel(new FacePanel(session)),
      m_enrolment(new EnrolmentPanel(session, m_live)),
      m_mirror(assignAccessibleName(new QCheckBox(tr("Mirror")), tr("Mirror")))
{
    setUpLayout();
    connectSignals();
    showRunning(false);
}

void LivePage::setUpLayout()
{
    m_start->setMinimumWidth(116);
    QWidget* sidePanel = createContainer(createColumn({{m_facePanel, 1}, m_enrolment}));

    QBoxLayout* player = createColumn(
        {{m_view, 1}, createRow({{m_transport, 1}, m_mirror, {m_status, 1}, m_retry, m_snapshot}), m_timeline}, 8);
    buildPageLayout(tr("Live"), tr("The camera is on only while you run it here. Nothing is recorded."),
                    createRow({m_cameras, createButton(tr("Open video…"), this, &LivePage::openVideo), m_start}, 8),
                    markSidePanel(createRow({player, sidePanel}), 1, 304));
}

void LivePage::connectSignals()
{
    const FrameSource* source = &m_live.getSource();
    connect(source, &FrameSource::runningChanged, this, &LivePage::showRunning);
    connect(source, &FrameSource::errorOccurred, this, &LivePage::showSourceError);
    connect(source, &FrameSource::frameReady, this, &LivePage::showFrame);
    connect(&m_live, &LiveSession::recognised, this, &LivePage::showResult);
    connect(&m_live, &LiveSession::failed, &getSession().getAnalysisService(), &AnalysisService::failed);
    connect(&m_live, &LiveSession::captureProgressed, this, [this](double, int track) { m_selectedTrack = track; });
    connect(m_view, &PhotoView::boxSelected, this, &LivePage::selectBox);
    connect(m_view, &LiveView::selectionActivated, this, &LivePage::nameSelectedFace);
    connect(m_mirror, &QCheckBox::toggled, m_view, &PhotoView::setMirrored);
}

void LivePage::showEvent(QShowEvent* /*event*/)
{
    m_cameras->listCameras();
}

void LivePage::hideEvent(QHideEvent* /*event*/)
{
    // A video keeps its position and its timeline.
    if (VideoPlayer* player = m_live.getSource().getPlayer())
        player->pause();
    else
        m_live.getSource().stop();
}

void LivePage::keyPressEvent(QKeyEvent* event)
{
    if (!m_transport->handleKey(*event))
        Page::keyPressEvent(event);
}

void LivePage::toggleCamera()
{
    if (m_live.getSource().isRunning()) {
        m_live.getSource().stop();
        return;
    }
    m_videoPath.clear();
    m_mirror->setChecked(true);
    m_cameras->listCameras();
    m_live.getSource().startCamera(m_cameras->getCameraId());
}

void LivePage::openVideo()
{
    promptForFile(this, tr("Open video"),
                  tr("Videos (*.mp4 *.m4v *.mkv *.mov *.avi *.webm *.mts *.m2ts *.mpg *.wmv *.3gp)"),
                  [this](const QString& path) { playVideo(path); });
}

void LivePage::playVideo(const QString& path)
{
    m_videoPath = path;
    m_mirror->setChecked(false);
    m_live.getSource().startVideo(m_videoPath);
    m_view->setFocus();
}

void LivePage::retrySource()
{
    if (m_videoPath.isEmpty())
        toggleCamera();
    else
        playVideo(m_videoPath);
}

void LivePage::takeSnapshot()
{
    emit snapshotTaken({tr("Snapshot"), m_view->getImage()});
}

void LivePage::showRunning(bool running)
{
    m_start->setText(running ? tr("Stop") : tr("Start camera"));
    m_start->setAccessibleName(m_start->text());
    m_view->setEmptyText(running ? tr("Starting…") : tr("Start the camera, or drop a video here."));
    m_view->setImage({});
    m_snapshot->setEnabled(false);
    m_retry->hide();
    // Its hints are for a person in front of the camera.
    m_status->setVisible(m_live.getSource().getPlayer() == nullptr);
    m_transport->setPlayer(m_live.getSource().getPlayer());
    m_timeline->setVideo(m_live.getSource().getPlayer(), m_videoPath);
    m_selectedTrack = 0;
    showResult({});
}

void LivePage::showSourceError(const QString& message)
{
    m_view->setEmptyText(message);
    m_view->setAccessibleDescription(message);
    m_retry->show();
}

void LivePage::showFrame(const LiveFrame& frame)
{
    m_view->setImage(frame.image);
    m_snapshot->setEnabled(true);
    if (frame.isContinuous)
        return;
    // The labels of the frame before a seek must not lie on the faces after it.
    m_selectedTrack = 0;
    m_view->setBoxes({});
}

void LivePage::showResult(const LiveResult& result)
{
    m_faces = result.faces;
    showFaces();
}

const TrackedFace* LivePage::findSelectedFace() const
{
    const auto found = std::ranges::find(m_faces, m_selectedTrack, &TrackedFace::id);
    return m_faces.empty() ? nullptr : found == m_faces.end() ? m_faces.data() : &*found;
}

PhotoView::Box LivePage::createBox(const TrackedFace& face) const
{
    const QRectF rect = toRect(face.box);
    if (m_live.isCapturing() && face.id == m_selectedTrack)
        return {rect, m_enrolment->getPrompt(), 2};
    if (!face.name.isEmpty())
        return {rect, face.name, 0};
    if (m_live.isWaitingForModels())
        return {rect, tr("Preparing…"), 1, true};
    const bool isUndecided = !face.isScored && !getSession().getEngine().getState().library->isEmpty();
    return {rect, isUndecided ? QString() : tr("Unknown"), 1, true};
}

void LivePage::showFaces()
{
    const TrackedFace* selected = findSelectedFace();
    if (selected != nullptr && !m_live.isCapturing())
        m_selectedTrack = selected->id;
    std::vector<PhotoView::Box> boxes(m_faces.size());
    std::ranges::transform(m_faces, boxes.begin(), std::bind_front(&LivePage::createBox, this));
    m_view->setBoxes(boxes, selected != nullptr ? static_cast<int>(selected - m_faces.data()) : -1);
    m_facePanel->setFace(selected);
    m_enrolment->setTrack(selected != nullptr ? selected->id : 0);
    m_status->setText(selected != nullptr ? getQualityHint(selected->qualityIssue) : QString());
}

void LivePage::selectBox(int boxIndex)
{
    if (m_live.isCapturing())
        return;
    m_selectedTrack = m_faces[boxIndex].id;
    showFaces();
}

void LivePage::nameSelectedFace()
{
    const TrackedFace* face = findSelectedFace();
    if (face == nullptr || !face->name.isEmpty() || m_live.isCapturing())
        return;
    m_enrolment->nameFace(face->face);
    if (VideoPlayer* player = m_live.getSource().getPlayer())
        player->pause();
}

} // namespace ef::ui
