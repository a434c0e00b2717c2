#pragma once

#include "ui/pages/evaluate/report_tab.h"
#include "ui/widgets/chart.h"

namespace ef::ui {

/// A bar for each configuration of the ablations or of the ladder.
class ExperimentTab : public ReportTab {
    Q_OBJECT

public:
    using Results = std::vector<ExperimentResult> Evaluation::*;

    ExperimentTab(Results results, Chart* chart, const QString& note);

    [[nodiscard]] bool hasContent(const Evaluation& evaluation) const override
    {
        return !(evaluation.*m_results).empty();
    }
    void showEvaluation(const EvaluationPtr& evaluation) override;

private:
    Results m_results;
    Chart* m_chart;
};

} // namespace ef::ui
