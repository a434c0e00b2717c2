#include "ui/pages/identify/methods_tab.h"

#include "ui/method_names.h"

namespace ef::ui {

MethodsTab::MethodsTab(Session& session) : ResultTab(session)
{
    QBoxLayout* rows = createColumn({}, smallGap);
    for (const Method method : getMethods())
        rows->addLayout(createMethodRow(method));
    setLayout(rows);
}

QLayout* MethodsTab::createMethodRow(Method method)
{
    auto* photo = new ImageView(tr("Closest photo by %1").arg(method->name), 0, 56);
    QLabel* label = assignNames(createWrappedLabel({}, TextStyle::Heading), method->name + "AnswerLabel",
                                tr("Answer by %1").arg(method->name));
    m_rows[method] = {photo, label};
    return createRow(
        {photo,
         {createColumn({Stretch(), label,
                        createWrappedLabel(tr("%1. %2").arg(QString::number(method->year), method->description)),
                        Stretch()},
                       0),
          1}});
}

void MethodsTab::showIdentification(const Identification& result)
{
    clearRows();
    m_face = result.candidates.empty() ? nullptr : result.face;
}

void MethodsTab::clearResult()
{
    clearRows();
    m_face = nullptr;
}

void MethodsTab::clearRows()
{
    m_request.cancel();
    for (const auto& [method, row] : m_rows) {
        row.photo->setImage({});
        row.label->setText(tr("%1: …").arg(method->name));
    }
}

void MethodsTab::requestDetails()
{
    clearRows();
    if (m_face)
        m_request.submit(createMethodComparisonQuery(getSession().getEngine().getModels(), m_face,
                                                     getSession().getIdentifyOptions()),
                         this, &MethodsTab::showComparison);
}

void MethodsTab::showComparison(const std::vector<Identification>& results)
{
    for (const auto& [method, row] : m_rows)
        row.label->setText(tr("%1: not for a library this large").arg(method->name));
    for (const Identification& result : results) {
        const Candidate& best = result.candidates.front();

        const MethodRow& row = m_rows.at(result.method);
        row.label->setText(tr("%1: %2").arg(result.method->name, formatShortAnswer(result)));
        row.photo->setImage(createThumbnail(*best.closest));
    }
}

} // namespace ef::ui
