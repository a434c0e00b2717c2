#pragma once

#include "ui/pages/people/groups_tab.h"
#include "ui/pages/people/persons_tab.h"

#include <QStackedWidget>

namespace ef::ui {

/// The library's named people and unnamed faces. It requests the advice and the audit that both tabs show.
class PeoplePage : public Page {
    Q_OBJECT
public:
    explicit PeoplePage(Session& session);

    [[nodiscard]] bool needsSpace() const override { return false; }
    bool handlePhotos(const std::vector<PhotoSource>& photos) override;
    /// Turns to the unnamed faces as soon as there are any.
    void expectUnnamedFaces() { m_expectsUnnamedFaces = true; }

signals:
    void directoryImportRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* createEmptyState();
    void updateLibrary();
    void showAdvice(const std::shared_ptr<const NamingAdvice>& advice);
    void showAudit(const std::shared_ptr<const LabelAudit>& audit);
    void requestAudit();
    void showState();
    void addPerson();
    void addPhotos(const Editor& editor, const QString& name, const std::vector<PhotoSource>& photos);

    ReviewState m_state;
    int m_generation = 0;
    std::weak_ptr<const Library> m_fittedLibrary;
    bool m_expectsUnnamedFaces = false;
    PersonsTab* m_persons = new PersonsTab(getSession());
    GroupsTab* m_groups = new GroupsTab(getSession());
    QTabWidget* m_tabs = assignNames(new QTabWidget, "peopleTabs", tr("People"));
    QStackedWidget* m_stack = new QStackedWidget;
    Request m_request{getSession().getAnalysisService()};
    Request m_auditRequest{getSession().getAnalysisService()};
};

} // namespace ef::ui
