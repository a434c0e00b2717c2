#include "ui/pages/identify/answer_tab.h"

#include "ui/method_names.h"
#include "ui/widgets/dialogs.h"

namespace ef::ui {
namespace {

QString formatExplanation(const Identification& result)
{
    if (result.candidates.empty())
        return QObject::tr("The library has nobody yet.");
    if (result.verdict == Verdict::NotAFace)
        return result.faceThreshold ? QObject::tr("It is too far from face space.")
                                    : QObject::tr("It lacks the layout of a face.");
    if (result.verdict == Verdict::Known && result.margin <= 0)
        return QObject::tr("Only the nearest, by %1.").arg(result.method->name);
    if (result.verdict == Verdict::Known)
        return QObject::tr("%1 sure, by %2.").arg(formatConfidence(result.confidence), result.method->name);
    if (result.isProbable)
        return QObject::tr("Just under the threshold of %1.").arg(result.method->name);
    return QObject::tr("By %1. The nearest is %2.").arg(result.method->name, result.candidates.front().name);
}

QString formatDistance(const Identification& result)
{
    const QString distance = QObject::tr("From face space at K = %1: %L2")
                                 .arg(result.componentCount)
                                 .arg(result.distanceFromSpace, 0, 'f', 1);
    return result.faceThreshold ? distance + QObject::tr(", limit %L1").arg(*result.faceThreshold, 0, 'f', 1)
                                : distance;
}

} // namespace

AnswerTab::AnswerTab(Session& session) : ResultTab(session)
{
    m_distance->setToolTip(tr("The distance is what the eigenfaces cannot rebuild of this face, in grey levels."));
    QPushButton* yesButton = markPrimary(
        assignObjectName(createButton(tr("Yes"), this, &AnswerTab::acceptSuggestion), "acceptSuggestionButton"));
    QPushButton* noButton =
        assignObjectName(createButton(tr("No"), this, &AnswerTab::suggestionRejected), "rejectSuggestionButton");
    yesButton->setToolTip(tr("Adds this face to that person."));
    m_suggestionButtons = createContainer(createRow({yesButton, noButton}, 8));
    QLayout* summary = createColumn({Stretch(), m_headline, m_explanation, Stretch()}, 0);
    setLayout(createColumn({createRow({m_alignedFace, {summary, 1}}),
                            m_suggestionButtons,
                            m_warning,
                            createColumn({m_baselineAnswer, m_distance}, 0),
                            {m_candidates, 1},
                            m_enrolButton},
                           8));
}

void AnswerTab::showIdentification(const Identification& result)
{
    m_face = result.face;
    m_alignedFace->setImage(toImage(m_face->getCrop()));
    m_headline->setText(result.getDisplayLabel());
    m_explanation->setText(formatExplanation(result));
    m_warning->setText(
        tr("This very photo is in the library, as %1, so a match proves nothing.").arg(result.enrolledName));
    m_warning->setVisible(!result.enrolledName.isEmpty());
    m_candidates->setCandidates(result.candidates);
    m_enrolButton->setEnabled(true);
    m_suggestion = result.getSuggestion();
    m_suggestionButtons->setVisible(result.isProbable);
    m_baselineRequest.cancel();
    const bool showsBaseline = !result.candidates.empty() && result.method != getBaselineMethod();
    m_baselineAnswer->setText(showsBaseline ? tr("Eigenfaces alone: …") : QString());
    m_baselineAnswer->setVisible(showsBaseline);
    m_distance->setText(result.candidates.empty() ? QString() : formatDistance(result));
    if (showsBaseline) {
        m_baselineRequest.submit(createIdentifyQuery(getSession().getEngine().getModels(), {m_face},
                                                     getBaselineMethod(), getSession().getIdentifyOptions()),
                                 this, &AnswerTab::showBaselineAnswer);
    }
}

void AnswerTab::showBaselineAnswer(const std::vector<Identification>& results)
{
    m_baselineAnswer->setText(tr("Eigenfaces alone: %1").arg(formatShortAnswer(results.front())));
}

void AnswerTab::acceptSuggestion()
{
    m_suggestionButtons->hide();
    getSession().getEngine().createEditor().addFaces(m_suggestion, {m_face});
}

void AnswerTab::clearResult()
{
    showPlaceholder(tr("Identifying…"), {});
}

void AnswerTab::showPlaceholder(const QString& headline, const QString& explanation)
{
    m_face = nullptr;
    m_baselineRequest.cancel();
    m_suggestionButtons->hide();
    m_baselineAnswer->clear();
    m_distance->clear();
    m_alignedFace->setImage({});
    m_headline->setText(headline);
    m_explanation->setText(explanation);
    m_warning->hide();
    m_candidates->setCandidates({});
    m_enrolButton->setEnabled(false);
}

void AnswerTab::promptForEnrolment()
{
    promptForName(this, tr("Who is this? Choose someone, or type a new name."), getSession().getSortedNames(), {},
                  [editor = getSession().getEngine().createEditor(), face = m_face](const QString& name) {
                      editor.addFaces(name, {face});
                  });
}

} // namespace ef::ui
