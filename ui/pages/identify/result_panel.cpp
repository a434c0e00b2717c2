#include "ui/pages/identify/result_panel.h"

namespace ef::ui {

ResultPanel::ResultPanel(Session& session) : m_answerTab(new AnswerTab(session)), m_methodsTab(new MethodsTab(session))
{
    assignNames(this, "resultTabs", tr("Results"));
    addResultTab(m_answerTab, tr("Answer"));
    addResultTab(m_methodsTab, tr("All methods"));
    addResultTab(new VerifyTab(session), tr("Verify"));
    connect(m_answerTab, &AnswerTab::suggestionRejected, this, &ResultPanel::suggestionRejected);
    connect(this, &QTabWidget::currentChanged, this, &ResultPanel::requestCurrentDetails);
    showPlaceholder(tr("Who is this?"), tr("The name will appear here."));
}

void ResultPanel::addResultTab(ResultTab* tab, const QString& title)
{
    m_tabs.push_back(tab);
    addTab(tab, title);
}

void ResultPanel::showIdentification(const Identification& result)
{
    for (ResultTab* tab : m_tabs)
        tab->showIdentification(result);
    for (ResultTab* tab : m_tabs)
        setTabEnabled(indexOf(tab), tab != m_methodsTab || !result.candidates.empty());
    requestCurrentDetails();
}

void ResultPanel::showPending()
{
    for (ResultTab* tab : m_tabs)
        tab->clearResult();
}

void ResultPanel::showPlaceholder(const QString& headline, const QString& explanation)
{
    showPending();
    m_answerTab->showPlaceholder(headline, explanation);
    setCurrentWidget(m_answerTab);
    for (ResultTab* tab : m_tabs)
        setTabEnabled(indexOf(tab), tab == m_answerTab);
}

void ResultPanel::requestCurrentDetails()
{
    if (currentIndex() >= 0)
        m_tabs[currentIndex()]->requestDetails();
}

} // namespace ef::ui
