#pragma once

#include "ui/pages/evaluate/confusion_view.h"
#include "ui/pages/evaluate/report_tab.h"
#include "ui/widgets/tiles.h"

namespace ef::ui {

/// The selected method's confusion matrix, and the probes in its cells.
class MistakesTab : public ReportTab {
    Q_OBJECT

public:
    MistakesTab();

    void showMethod(const EvaluationPtr& evaluation, int methodIndex) override;

private:
    [[nodiscard]] const MethodResult& getResult() const { return m_evaluation->methods[m_methodIndex]; }
    void showAllMistakes();
    void showCell(int trueLabel, int predictedLabel);
    void showProbes(const QString& heading, const std::function<bool(int trueLabel, int predictedLabel)>& predicate);

    EvaluationPtr m_evaluation;
    int m_methodIndex = 0;
    ConfusionView* m_confusion = assignObjectName(new ConfusionView, "confusionView");
    QLabel* m_heading = createWrappedLabel({}, TextStyle::Heading);
    TileView* m_probes = assignObjectName(new TileView(tr("Test photos"), 112, 2), "probeTiles");
};

} // namespace ef::ui
