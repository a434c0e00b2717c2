#pragma once

#include "ui/pages/identify/answer_tab.h"
#include "ui/pages/identify/methods_tab.h"
#include "ui/pages/identify/verify_tab.h"

#include <QTabWidget>

namespace ef::ui {

/// The results for one face, one ResultTab for each kind.
class ResultPanel : public QTabWidget {
    Q_OBJECT

public:
    explicit ResultPanel(Session& session);

    void showIdentification(const Identification& result);
    /// Clears every tab until the next result.
    void showPending();
    void showPlaceholder(const QString& headline, const QString& explanation);

signals:
    void suggestionRejected();

private:
    void addResultTab(ResultTab* tab, const QString& title);
    void requestCurrentDetails();

    AnswerTab* m_answerTab;
    MethodsTab* m_methodsTab;
    std::vector<ResultTab*> m_tabs;
};

} // namespace ef::ui
