#include "ui/pages/evaluate/sweep_tab.h"

#include "core/base/text.h"
#include "ui/method_names.h"

namespace ef::ui {

SweepTab::SweepTab(Engine& engine) : m_engine(engine)
{
    QLabel* note = createWrappedLabel(
        tr("More eigenfaces always help on training photos, but not on unseen ones. The %1 methods have no K.")
            .arg(formatMethodNames([](Method method) { return method->input != MethodInput::LeadingWeights; })));
    setLayout(createColumn({{m_chart, 1}, createRow({{note, 1}, m_applyButton})}));
}

void SweepTab::showEvaluation(const EvaluationPtr& evaluation)
{
    m_bestComponentCount = evaluation->findBestComponentCount();
    constexpr auto dotted = Series::Shape::Dotted;
    Plot sweep{
        tr("K, for %1").arg(evaluation->sweepMethod->name),
        {{tr("Test photos"), {}, dotted}, {tr("Training photos"), {}, dotted}, {tr("Validation photos"), {}, dotted}}};
    sweep.rootX = true;
    sweep.yTitle = tr("Nearest person is right");
    for (const SweepPoint& point : evaluation->sweep) {
        sweep.series[0].points << QPointF(point.componentCount, point.test);
        sweep.series[1].points << QPointF(point.componentCount, point.training);
        if (point.validation)
            sweep.series[2].points << QPointF(point.componentCount, *point.validation);
    }
    if (sweep.series.back().points.isEmpty())
        sweep.series.pop_back();
    m_chart->setPlot(sweep);
    m_chart->setCursorX(m_bestComponentCount);
    m_applyButton->setText(tr("Use K = %1, the best on validation photos").arg(m_bestComponentCount));
    m_applyButton->setVisible(m_bestComponentCount > 0);
}

void SweepTab::applyBestComponentCount()
{
    m_engine.createEditor().changeSettings(
        [count = m_bestComponentCount](Settings& settings) { settings.componentCount = count; });
}

} // namespace ef::ui
