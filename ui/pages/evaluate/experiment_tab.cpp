#include "ui/pages/evaluate/experiment_tab.h"

#include "core/base/text.h"

namespace ef::ui {

ExperimentTab::ExperimentTab(Results results, Chart* chart, const QString& note) : m_results(results), m_chart(chart)
{
    setLayout(createColumn({{m_chart, 1}, createWrappedLabel(note)}));
}

void ExperimentTab::showEvaluation(const EvaluationPtr& evaluation)
{
    Plot plot{.xTitle = {},
              .series = {{tr("Nearest person is right"), {}, Series::Shape::Bars}},
              .yTitle = tr("Test photos")};
    for (const ExperimentResult& result : (*evaluation).*m_results) {
        plot.series[0].points << QPointF(getElementCount(plot.categories), result.accuracy);
        plot.marks.emplace_back(plot.series[0].points.back(), formatPercent(result.accuracy));
        plot.categories << result.name;
        plot.categoryDetails << (result.settings.method->input == MethodInput::LeadingWeights
                                     ? tr("K = %1").arg(result.settings.componentCount)
                                     : QString::number(result.settings.method->year));
    }
    m_chart->setPlot(plot);
}

} // namespace ef::ui
