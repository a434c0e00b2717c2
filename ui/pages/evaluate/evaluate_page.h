#pragma once

#include "ui/page.h"
#include "ui/pages/evaluate/report_tab.h"

#include <QSpinBox>
#include <QStackedWidget>
#include <QTabWidget>

namespace ef::ui {

/// Each method's accuracy on photos outside its training set.
class EvaluatePage : public Page {
    Q_OBJECT

public:
    explicit EvaluatePage(Session& session);

private:
    void setUpTabs();
    void addReportTab(ReportTab* tab, const QString& title);
    void setUpLayout();
    void evaluateHoldout();
    void evaluateLadder();
    void evaluateFolds();
    void promptForTestDirectory();
    void requestEvaluation(EvaluationKind kind);
    void showEvaluation(const EvaluationPtr& evaluation);
    void showMethod(int methodIndex);
    void updateButtons(bool isWorking);
    void updateReportValidity();
    void exportReport();

    EvaluationPtr m_evaluation;
    QString m_testDirectory; ///< Of the latest test; empty for a hold-out split.
    int m_generation = 0;    ///< Of the document that m_evaluation and m_request belong to.
    std::vector<ReportTab*> m_reportTabs;
    QStackedWidget* m_stack = new QStackedWidget;
    QTabWidget* m_tabs = assignNames(new QTabWidget, "reportTabs", tr("Report"));
    QLabel* m_outdatedNote = assignNames(createWrappedLabel({}, TextStyle::Warning), "outdatedNote", tr("Out of date"));
    QLabel* m_settingsLabel = assignNames(createWrappedLabel(), "evaluationSettingsLabel", tr("Settings"));
    QLabel* m_overlapWarning = assignNames(createWrappedLabel({}, TextStyle::Warning), "overlapWarning", tr("Warning"));
    QSpinBox* m_seedBox = assignNames(new QSpinBox, "holdoutSeedBox", tr("Seed"));
    QPushButton* m_holdoutButton =
        assignObjectName(createButton(tr("Test on a fifth"), this, &EvaluatePage::evaluateHoldout), "holdoutButton");
    QPushButton* m_directoryButton = assignObjectName(
        createButton(tr("Test on a folder…"), this, &EvaluatePage::promptForTestDirectory), "testDirectoryButton");
    QPushButton* m_ladderButton =
        assignObjectName(createButton(tr("Ladder"), this, &EvaluatePage::evaluateLadder), "ladderButton");
    QPushButton* m_foldsButton =
        assignObjectName(createButton(tr("5 folds"), this, &EvaluatePage::evaluateFolds), "foldsButton");
    QPushButton* m_exportButton =
        assignObjectName(createButton(tr("Export…"), this, &EvaluatePage::exportReport), "exportReportButton");
    Request m_request{getSession().getAnalysisService(), Request::Kind::LongTask};
};

} // namespace ef::ui
