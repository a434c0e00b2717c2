#pragma once

#include "core/engine/live_session.h"
#include "ui/session.h"
#include "ui/widgets/widget_factory.h"

#include <QProgressBar>

namespace ef::ui {

/// Adds the selected live face to the library, under a new name or a known one.
class EnrolmentPanel : public QWidget {
    Q_OBJECT

public:
    EnrolmentPanel(Session& session, LiveSession& live);

    /// The track that the button enrols; 0 for the main face.
    void setTrack(int track) { m_track = track; }
    /// What the person being enrolled should do now.
    [[nodiscard]] QString getPrompt() const { return m_prompt->text(); }
    /// Asks who `face` is, and enrols it.
    void nameFace(const FacePtr& face);

private:
    void toggleCapture();
    void showProgress(double fraction);
    void showOutcome(LiveSession::EnrolmentOutcome outcome, const QString& person, int faceCount);
    void confirmMismatch(const QString& person, const Faces& faces, const std::function<void()>& addAnyway);
    void showInstructions();
    void updateNames();
    void updateButton();

    Session& m_session;
    LiveSession& m_live;
    int m_track = 0;
    QComboBox* m_name = assignObjectName(createComboBox(tr("Name to enrol"), {}), "enrolmentNameBox");
    QPushButton* m_button =
        assignObjectName(createButton(tr("Enrol"), this, &EnrolmentPanel::toggleCapture), "enrolButton");
    QLabel* m_prompt = assignNames(createWrappedLabel({}, TextStyle::Body), "enrolmentPromptLabel", tr("Prompt"));
    QProgressBar* m_progress = assignAccessibleName(new QProgressBar, tr("Enrolment progress"));
};

} // namespace ef::ui
