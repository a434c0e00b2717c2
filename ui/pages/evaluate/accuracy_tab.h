#pragma once

#include "ui/models/accuracy_models.h"
#include "ui/pages/evaluate/report_tab.h"
#include "ui/widgets/table_view.h"

namespace ef::ui {

/// Accuracy by method, and by person for the selected method.
class AccuracyTab : public ReportTab {
    Q_OBJECT

public:
    AccuracyTab();

    void showEvaluation(const EvaluationPtr& evaluation) override;
    void showMethod(const EvaluationPtr& evaluation, int methodIndex) override;

signals:
    void methodSelected(int methodIndex);

private:
    QLabel* m_summary = assignNames(createWrappedLabel({}, TextStyle::Heading), "evaluationHeadline", tr("Result"));
    MethodAccuracyModel* m_methodModel = new MethodAccuracyModel(this);
    PersonAccuracyModel* m_personModel = new PersonAccuracyModel(this);
    TableView* m_methodTable =
        assignObjectName(new TableView(tr("Accuracy by method"), m_methodModel), "methodAccuracyTable");
    TableView* m_personTable =
        assignObjectName(new TableView(tr("Accuracy by person"), m_personModel), "personAccuracyTable");
};

} // namespace ef::ui
