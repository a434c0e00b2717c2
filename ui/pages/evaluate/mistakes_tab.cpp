#include "ui/pages/evaluate/mistakes_tab.h"

#include "core/base/text.h"
#include "core/workflows/evaluation/report.h"
#include "core/workflows/identify.h"

#include <QPainter>

namespace ef::ui {
namespace {

/// The thumbnail of `face`, with that of `inset` in its corner.
QImage renderWithInset(const Face& face, const Face& inset)
{
    QImage image(224, 224, QImage::Format_RGB32);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(image.rect(), createThumbnail(face));
    painter.fillRect(124, 124, 100, 100, Qt::white);
    painter.drawImage(QRect(128, 128, 96, 96), createThumbnail(inset));
    return image;
}

} // namespace

MistakesTab::MistakesTab()
{
    m_probes->setEmptyText(tr("There are none."));
    QPushButton* allButton = createButton(tr("All mistakes"), this, &MistakesTab::showAllMistakes);
    setLayout(
        createRow({{m_confusion, 4}, {createColumn({createRow({{m_heading, 1}, allButton}), {m_probes, 1}}), 5}}));
    connect(m_confusion, &ConfusionView::cellSelected, this, &MistakesTab::showCell);
}

void MistakesTab::showMethod(const EvaluationPtr& evaluation, int methodIndex)
{
    m_evaluation = evaluation;
    m_methodIndex = methodIndex;
    showAllMistakes();
}

void MistakesTab::showAllMistakes()
{
    const Library& train = *m_evaluation->split.train;
    m_confusion->setCells(train.getPersonNames(), train.getSortedLabels(),
                          computeConfusionMatrix(*m_evaluation, getResult()));
    showProbes(
        tr("Where %1 went wrong; the nearest photo of its answer is in the corner").arg(getResult().method->name),
        [](int trueLabel, int predictedLabel) { return predictedLabel >= 0 && trueLabel != predictedLabel; });
}

void MistakesTab::showCell(int trueLabel, int predictedLabel)
{
    const QStringList& names = m_evaluation->split.train->getPersonNames();
    showProbes(tr("%1 taken for %2").arg(names[trueLabel], names[predictedLabel]),
               [=](int row, int column) { return row == trueLabel && column == predictedLabel; });
}

void MistakesTab::showProbes(const QString& heading, const std::function<bool(int, int)>& predicate)
{
    const std::vector<int>& predictions = getResult().predictions;
    const std::vector<int> indices = findIndices(getElementCount(predictions), [&](int index) {
        return predicate(m_evaluation->trueLabels[index], predictions[index]);
    });
    m_heading->setText(heading);
    m_probes->showTiles(getElementCount(indices), [evaluation = m_evaluation, indices, predictions](int row) {
        const Library& train = *evaluation->split.train;
        const FaceRecord& probe = evaluation->split.test[indices[row]];
        const int predictedLabel = predictions[indices[row]];
        const FacePtr match =
            findClosestFace(train, *evaluation->space, predictedLabel, evaluation->space->computeWeights({probe.face}));
        return Tile{renderWithInset(*probe.face, *match), probe.person,
                    tr("as %1").arg(train.getPersonNames()[predictedLabel]), probe.face->source};
    });
}

} // namespace ef::ui
