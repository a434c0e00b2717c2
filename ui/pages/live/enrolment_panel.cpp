#include "ui/pages/live/enrolment_panel.h"

#include "core/base/text.h"
#include "ui/widgets/dialogs.h"

#include <QLineEdit>
#include <QMessageBox>

namespace ef::ui {

EnrolmentPanel::EnrolmentPanel(Session& session, LiveSession& live) : m_session(session), m_live(live)
{
    m_name->setEditable(true);
    m_name->setCompleter(nullptr);
    m_name->setInsertPolicy(QComboBox::NoInsert);
    m_name->lineEdit()->setPlaceholderText(tr("Name"));
    m_progress->setTextVisible(false);
    m_prompt->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    m_prompt->setAlignment(Qt::AlignTop);
    setLayout(createColumn({createCard(createColumn({createLabel(tr("Teach it a face"), TextStyle::Heading),
                                                     createRow({{m_name, 1}, m_button}, 8), m_progress, m_prompt},
                                                    smallGap))}));
    connect(m_name, &QComboBox::currentTextChanged, this, &EnrolmentPanel::updateButton);
    connect(m_name->lineEdit(), &QLineEdit::returnPressed, m_button, &QPushButton::click);
    connect(&session.getEngine(), &Engine::documentChanged, this, &EnrolmentPanel::updateNames);
    connect(&live, &LiveSession::captureProgressed, this, &EnrolmentPanel::showProgress);
    connect(&live, &LiveSession::enrolmentEnded, this, &EnrolmentPanel::showOutcome);
    connect(&live, &LiveSession::mismatchDetected, this, &EnrolmentPanel::confirmMismatch);
    connect(&live.getSource(), &FrameSource::runningChanged, this, &EnrolmentPanel::updateButton);
    showInstructions();
}

void EnrolmentPanel::nameFace(const FacePtr& face)
{
    promptForName(this, tr("Who is this?"), m_session.getSortedNames(), {},
                  [this, face, editor = m_session.getEngine().createEditor()](const QString& person) {
                      m_live.enrolFaces(editor, person, {face});
                  });
}

void EnrolmentPanel::toggleCapture()
{
    if (m_live.isCapturing())
        m_live.cancelCapture();
    else
        m_live.startCapture(normaliseName(m_name->currentText()), m_track);
    updateButton();
}

void EnrolmentPanel::showProgress(double fraction)
{
    m_progress->setValue(qRound(100 * fraction));
    m_prompt->setText(m_live.getSource().getPlayer() != nullptr ? tr("Collecting frames…")
                                                                : CaptureSession::getPrompt(fraction));
}

void EnrolmentPanel::showInstructions()
{
    m_progress->reset();
    m_prompt->setText(tr("Click an unknown face to name it, or choose a name to add today's light."));
    updateButton();
}

void EnrolmentPanel::showOutcome(LiveSession::EnrolmentOutcome outcome, const QString& person, int faceCount)
{
    showInstructions();
    if (outcome == LiveSession::EnrolmentOutcome::Added)
        m_prompt->setText(tr("Kept %1 of %2.").arg(formatCount(faceCount, Noun::Photo), person));
    else if (outcome == LiveSession::EnrolmentOutcome::Cancelled)
        m_prompt->setText(tr("Nothing was kept."));
    else
        m_prompt->setText(m_live.getSource().isPaused() ? tr("Too few frames showed the face. Pause on one that does.")
                                                        : tr("The face was not in view for long enough. Try again."));
}

void EnrolmentPanel::confirmMismatch(const QString& person, const Faces& faces, const std::function<void()>& addAnyway)
{
    showOutcome(LiveSession::EnrolmentOutcome::Cancelled, person, 0);
    auto* box = new QMessageBox(
        QMessageBox::Warning, tr("Someone else?"),
        tr("This does not look like %1.\n\nAdding another person's face causes wrong names.").arg(person),
        QMessageBox::Cancel, window());
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setIconPixmap(QPixmap::fromImage(
        createThumbnail(*faces.front()).scaled(96, 96, Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    const QPushButton* addButton =
        assignObjectName(box->addButton(tr("Add anyway"), QMessageBox::AcceptRole), "addAnywayButton");
    box->setDefaultButton(QMessageBox::Cancel);
    connect(addButton, &QPushButton::clicked, this, addAnyway);
    box->open();
}

void EnrolmentPanel::updateNames()
{
    const QString typedName = m_name->currentText();
    m_name->clear();
    m_name->addItems(m_session.getSortedNames());
    m_name->setCurrentText(typedName);
    updateButton();
}

void EnrolmentPanel::updateButton()
{
    const QString name = normaliseName(m_name->currentText());
    const bool isKnown = m_session.getEngine().getState().library->findPersonIndex(name) >= 0;
    m_button->setText(m_live.isCapturing() ? tr("Cancel") : isKnown ? tr("That's me") : tr("Enrol"));
    m_button->setAccessibleName(m_button->text());
    m_button->setEnabled(m_live.getSource().isRunning() && !name.isEmpty());
    m_name->setEnabled(!m_live.isCapturing());
}

} // namespace ef::ui
