#include "ui/pages/evaluate/open_set_tab.h"

#include "core/base/text.h"

namespace ef::ui {

OpenSetTab::OpenSetTab()
{
    setLayout(createColumn({{createRow({m_errorChart, m_rocChart}), 1}, m_summary}));
}

void OpenSetTab::showMethod(const EvaluationPtr& evaluation, int methodIndex)
{
    const MethodResult& result = evaluation->methods[methodIndex];
    Plot errors{tr("Threshold"), {{tr("Strangers named"), {}}, {tr("Friends missed"), {}}}};
    Plot roc{tr("Strangers named"), {{tr("Friends named rightly"), {}}}};
    roc.percentX = true;
    m_summary->setText(tr("There are too few people to spare any as strangers."));
    if (const auto& rates = result.errorRates) {
        for (const OperatingPoint& point : rates->curve) {
            errors.series[0].points << QPointF(point.threshold, point.fpir);
            errors.series[1].points << QPointF(point.threshold, point.fnir);
            roc.series[0].points.prepend({point.fpir, 1 - point.fnir});
        }
        m_errorChart->setCursorX(rates->current.threshold);
        roc.marks = {{{rates->current.fpir, 1 - rates->current.fnir}, tr("Your setting")}};
        m_summary->setText(tr("At your setting (the line), %5 names %1 of %2 of strangers and misses %3 of "
                              "friends. The equal error rate is %4. Choose another method under Accuracy.")
                               .arg(formatPercent(rates->current.fpir), formatCount(rates->impostorCount, Noun::Photo),
                                    formatPercent(rates->current.fnir), formatPercent(rates->equalErrorRate),
                                    result.method->name));
    }
    m_errorChart->setPlot(errors);
    m_rocChart->setPlot(roc);
}

} // namespace ef::ui
