#pragma once

#include "ui/pages/evaluate/report_tab.h"
#include "ui/widgets/chart.h"

namespace ef::ui {

/// FPIR and FNIR against the threshold, and the ROC curve.
class OpenSetTab : public ReportTab {
    Q_OBJECT

public:
    OpenSetTab();

    [[nodiscard]] bool hasContent(const Evaluation& evaluation) const override
    {
        return evaluation.methods.front().verdicts.has_value();
    }
    void showMethod(const EvaluationPtr& evaluation, int methodIndex) override;

private:
    Chart* m_errorChart = assignObjectName(new Chart(tr("Errors against the threshold")), "errorRateChart");
    Chart* m_rocChart = assignObjectName(new Chart(tr("ROC curve")), "rocChart");
    QLabel* m_summary = assignObjectName(createWrappedLabel(), "errorRateSummary");
};

} // namespace ef::ui
