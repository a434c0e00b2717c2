#include "ui/models/accuracy_models.h"

#include "core/base/text.h"

namespace ef::ui {

MethodAccuracyModel::MethodAccuracyModel(QObject* parent)
    : TableModel({tr("Method"), tr("Named rightly"), tr("Wrongly"), tr("Unknown"), tr("Nearest is right"),
                  tr("95% interval"), tr("In top five"), tr("Without copies"), tr("F1")},
                 parent)
{
}

void MethodAccuracyModel::setEvaluation(const std::shared_ptr<const Evaluation>& evaluation)
{
    beginResetModel();
    m_evaluation = evaluation;
    endResetModel();
}

int MethodAccuracyModel::getRowCount() const
{
    return m_evaluation ? getElementCount(m_evaluation->methods) : 0;
}

TableModel::Cell MethodAccuracyModel::getCell(int row, int column) const
{
    const MethodResult& result = m_evaluation->methods[row];
    switch (column) {
    case NameColumn:
        return {result.method->name};
    case NamedCorrectlyColumn:
    case NamedWronglyColumn:
    case UnknownColumn: {
        if (!result.verdicts)
            return {"–"};
        const std::array counts{result.verdicts->namedCorrectly, result.verdicts->namedWrongly,
                                result.verdicts->unknown};
        return createPercentCell(
            AccuracyCounter{counts[column - NamedCorrectlyColumn], result.top1.probeCount}.getAccuracy());
    }
    case F1Column:
        return createPercentCell(result.classification.macroAverage.f1);
    case Top1Column:
        return createPercentCell(result.top1.getAccuracy());
    case IntervalColumn: {
        const auto [lower, upper] = result.top1.getConfidenceInterval();
        return {tr("%1 to %2").arg(formatPercent(lower), formatPercent(upper))};
    }
    case Top5Column:
        return createPercentCell(result.top5.getAccuracy());
    default:
        return createPercentCell(result.withoutDuplicates.getAccuracy());
    }
}

PersonAccuracyModel::PersonAccuracyModel(QObject* parent)
    : TableModel({tr("Person"), tr("Recall"), tr("Precision"), tr("F1"), tr("Test photos")}, parent)
{
}

void PersonAccuracyModel::setResult(const std::shared_ptr<const Evaluation>& evaluation, int methodIndex)
{
    beginResetModel();
    m_evaluation = evaluation;
    m_methodIndex = methodIndex;
    m_labels = evaluation->split.train->getSortedLabels();
    std::erase_if(m_labels,
                  [&](int label) { return evaluation->methods[methodIndex].perPerson[label].probeCount == 0; });
    endResetModel();
}

int PersonAccuracyModel::getRowCount() const
{
    return getElementCount(m_labels);
}

TableModel::Cell PersonAccuracyModel::getCell(int row, int column) const
{
    const int label = m_labels[row];
    const AccuracyCounter& counter = m_evaluation->methods[m_methodIndex].perPerson[label];
    const ClassMetrics& metrics = m_evaluation->methods[m_methodIndex].classification.perPerson[label];
    switch (column) {
    case NameColumn:
        return {m_evaluation->split.train->getPersonNames()[label]};
    case AccuracyColumn:
        return createPercentCell(counter.getAccuracy());
    case PrecisionColumn:
        return createPercentCell(metrics.precision);
    case F1Column:
        return createPercentCell(metrics.f1);
    default:
        return {QString::number(counter.probeCount), counter.probeCount};
    }
}

} // namespace ef::ui
