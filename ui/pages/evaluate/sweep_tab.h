#pragma once

#include "core/engine/engine.h"
#include "ui/pages/evaluate/report_tab.h"
#include "ui/widgets/chart.h"

namespace ef::ui {

/// Accuracy against the component count K.
class SweepTab : public ReportTab {
    Q_OBJECT

public:
    explicit SweepTab(Engine& engine);

    [[nodiscard]] bool hasContent(const Evaluation& evaluation) const override { return !evaluation.sweep.empty(); }
    void showEvaluation(const EvaluationPtr& evaluation) override;

private:
    void applyBestComponentCount();

    Engine& m_engine;
    int m_bestComponentCount = 0;
    Chart* m_chart = assignObjectName(new Chart(tr("Accuracy against K")), "sweepChart");
    QPushButton* m_applyButton = assignNames(createButton({}, this, &SweepTab::applyBestComponentCount),
                                             "applyBestKButton", tr("Adopt the best K"));
};

} // namespace ef::ui
