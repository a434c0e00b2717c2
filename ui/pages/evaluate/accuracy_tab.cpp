#include "ui/pages/evaluate/accuracy_tab.h"

#include "core/base/text.h"

#include <QHeaderView>

namespace ef::ui {

namespace {

QString formatHeadline(const Evaluation& evaluation, const MethodResult& result)
{
    if (!evaluation.folds.empty()) {
        QStringList accuracies;
        for (const AccuracyCounter& fold : evaluation.folds)
            accuracies << formatPercent(fold.getAccuracy());
        return QObject::tr("By %1, the nearest person is right for %2 of each fold's photos.")
            .arg(result.method->name, accuracies.join(", "));
    }
    const QString photos = formatCount(result.top1.probeCount, Noun::Photo);
    if (!result.verdicts)
        return QObject::tr("By %1, the nearest person is right for %2 of %3.")
            .arg(result.method->name, QString::number(result.top1.correctCount), photos);
    return QObject::tr("Of %1, Identify by %2 would name %L3 rightly and %L4 wrongly, and leave %L5 unknown.")
        .arg(photos, result.method->name)
        .arg(result.verdicts->namedCorrectly)
        .arg(result.verdicts->namedWrongly)
        .arg(result.verdicts->unknown);
}

} // namespace

AccuracyTab::AccuracyTab()
{

    m_personTable->setSortingEnabled(true);
    QLabel* heading = createLabel(tr("By person, for the selected method"), TextStyle::Heading);
    setLayout(createColumn({m_summary, m_methodTable, heading, {m_personTable, 1}}, 8));
    connect(m_methodTable, &TableView::rowSelected, this, &AccuracyTab::methodSelected);
}

void AccuracyTab::showEvaluation(const EvaluationPtr& evaluation)
{
    const int rowCountWithHeader = getElementCount(evaluation->methods) + 1;
    m_methodTable->setFixedHeight(rowCountWithHeader * m_methodTable->verticalHeader()->defaultSectionSize() + 8);
    m_methodModel->setEvaluation(evaluation);
    const QSignalBlocker blocker(this);
    m_methodTable->selectRow(0);
}

void AccuracyTab::showMethod(const EvaluationPtr& evaluation, int methodIndex)
{
    m_summary->setText(formatHeadline(*evaluation, evaluation->methods[methodIndex]));
    m_personModel->setResult(evaluation, methodIndex);
}

} // namespace ef::ui
