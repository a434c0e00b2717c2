#include "ui/pages/evaluate/evaluate_page.h"

#include "core/base/files.h"
#include "core/workflows/evaluation/report.h"
#include "ui/pages/evaluate/accuracy_tab.h"
#include "ui/pages/evaluate/experiment_tab.h"
#include "ui/pages/evaluate/mistakes_tab.h"
#include "ui/pages/evaluate/open_set_tab.h"
#include "ui/pages/evaluate/sweep_tab.h"
#include "ui/widgets/dialogs.h"

#include <QJsonDocument>

namespace ef::ui {

EvaluatePage::EvaluatePage(Session& session) : Page(session)
{
    setUpTabs();
    setUpLayout();
    connect(&session.getAnalysisService(), &AnalysisService::workingChanged, this, &EvaluatePage::updateButtons);
    connect(&session.getEngine(), &Engine::documentChanged, this, &EvaluatePage::updateReportValidity);
}

void EvaluatePage::setUpTabs()
{
    auto* accuracyTab = new AccuracyTab;
    connect(accuracyTab, &AccuracyTab::methodSelected, this, &EvaluatePage::showMethod);
    addReportTab(accuracyTab, tr("Accuracy"));
    addReportTab(new MistakesTab, tr("Mistakes"));
    addReportTab(new SweepTab(getSession().getEngine()), tr("Choosing K"));
    addReportTab(new OpenSetTab, tr("Strangers"));
    addReportTab(new ExperimentTab(&Evaluation::ablations,
                                   assignObjectName(new Chart(tr("What each step is worth")), "ablationChart"),
                                   tr("Eigenface weights and a classifier, with one step switched off at a time.")),
                 tr("Each step"));
    addReportTab(
        new ExperimentTab(
            &Evaluation::ladder,
            assignObjectName(new Chart(tr("From plain eigenfaces to a network, one change at a time")), "ladderChart"),
            tr("It starts from the nearest photo on whole photos, with up to 2,000 eigenfaces. Each rung keeps the "
               "changes before it.")),
        tr("Ladder"));
}

void EvaluatePage::addReportTab(ReportTab* tab, const QString& title)
{
    m_reportTabs.push_back(tab);
    m_tabs->addTab(tab, title);
}

void EvaluatePage::setUpLayout()
{
    m_seedBox->setPrefix(tr("Seed "));
    m_seedBox->setRange(0, 999);
    m_exportButton->setEnabled(false);
    m_ladderButton->setToolTip(tr("Builds up from plain eigenfaces to the best method, on the latest test photos."));
    m_foldsButton->setToolTip(tr("Tests the library's method on each fifth of the photos in turn."));
    m_outdatedNote->setText(tr("Out of date: the library or its settings have changed since this test."));
    QLabel* placeholder =
        createWrappedLabel(tr("\"Test on a fifth\" sets a fifth of each person's photos aside, fits every method on "
                              "the rest,\nand shows where each goes wrong. Your library is not changed."));
    placeholder->setAlignment(Qt::AlignCenter);
    m_stack->addWidget(placeholder);
    m_stack->addWidget(
        createContainer(createColumn({m_outdatedNote, m_overlapWarning, {m_tabs, 1}, m_settingsLabel}, smallGap)));
    buildPageLayout(tr("Evaluate"), tr("How often is it right about unseen photos?"),
                    createRow({m_exportButton, m_ladderButton, m_foldsButton, m_directoryButton, m_seedBox,
                               markPrimary(m_holdoutButton)},
                              8),
                    createColumn({createCard(createColumn({m_stack}))}));
}

void EvaluatePage::evaluateHoldout()
{
    m_testDirectory.clear();
    requestEvaluation(EvaluationKind::AllMethods);
}

void EvaluatePage::evaluateLadder()
{
    requestEvaluation(EvaluationKind::Ladder);
}

void EvaluatePage::evaluateFolds()
{
    m_testDirectory.clear();
    requestEvaluation(EvaluationKind::CrossValidation);
}

void EvaluatePage::promptForTestDirectory()
{
    promptForDirectory(this, tr("Choose a folder of test photos"), [this](const QString& path) {
        m_testDirectory = path;
        requestEvaluation(EvaluationKind::AllMethods);
    });
}

void EvaluatePage::requestEvaluation(EvaluationKind kind)
{
    m_request.submit(
        createEvaluationQuery(getSession().getEngine().getState().library, kind, m_testDirectory, m_seedBox->value()),
        this, &EvaluatePage::showEvaluation);
}

void EvaluatePage::showEvaluation(const EvaluationPtr& evaluation)
{
    m_evaluation = evaluation;
    for (ReportTab* tab : m_reportTabs) {
        m_tabs->setTabVisible(m_tabs->indexOf(tab), tab->hasContent(*evaluation));
        tab->showEvaluation(evaluation);
    }
    if (!evaluation->ladder.empty())
        m_tabs->setCurrentWidget(m_reportTabs.back());
    else if (evaluation->sweep.empty() || !m_tabs->isTabVisible(m_tabs->currentIndex()))
        m_tabs->setCurrentIndex(0);
    m_settingsLabel->setText(formatSampleSizes(*evaluation) + ' ' + formatSettings(*evaluation) + '.');
    m_overlapWarning->setText(formatOverlapWarning(*evaluation));
    m_overlapWarning->setVisible(evaluation->trainingOverlapCount > 0);
    showMethod(0);
    m_stack->setCurrentIndex(1);
    m_exportButton->setEnabled(true);
    updateReportValidity();
}

void EvaluatePage::showMethod(int methodIndex)
{
    for (ReportTab* tab : m_reportTabs)
        tab->showMethod(m_evaluation, methodIndex);
}

void EvaluatePage::updateButtons(bool isWorking)
{
    for (QPushButton* button : {m_holdoutButton, m_directoryButton, m_ladderButton, m_foldsButton})
        button->setEnabled(!isWorking);
}

void EvaluatePage::updateReportValidity()
{
    const DocumentState& state = getSession().getEngine().getState();
    const bool isOtherDocument = std::exchange(m_generation, state.generation) != state.generation;
    if (isOtherDocument) {
        m_request.cancel();
        m_testDirectory.clear();
    }
    if (!m_evaluation)
        return;
    const Library& train = *m_evaluation->split.train;
    m_outdatedNote->setVisible(train.getHeader().revision != state.library->getHeader().revision);
    // A report holds faces, so it must not outlive its document or a person's removal. Other edits only outdate it.
    const auto isRemoved = [&](const QString& name) { return !state.library->getPersonNames().contains(name); };
    if (isOtherDocument || std::ranges::any_of(train.getPersonNames(), isRemoved)) {
        m_stack->setCurrentIndex(0);
        m_exportButton->setEnabled(false);
    }
}

void EvaluatePage::exportReport()
{
    promptForSavePath(this, tr("evaluation"), {tr("CSV table (*.csv)"), tr("JSON (*.json)")},
                      [evaluation = m_evaluation](const QString& path) {
                          if (path.endsWith(".json", Qt::CaseInsensitive))
                              writeOutputFile(path, OutputFormat::Json, QJsonDocument(toJson(*evaluation)).toJson());
                          else
                              writeOutputFile(path, OutputFormat::Csv, toCsv(*evaluation));
                      });
}

} // namespace ef::ui
