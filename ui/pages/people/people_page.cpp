#include "ui/pages/people/people_page.h"

#include "ui/widgets/dialogs.h"

#include <QTabBar>
#include <QTabWidget>

namespace ef::ui {

PeoplePage::PeoplePage(Session& session) : Page(session)
{
    m_tabs->addTab(m_persons, tr("Named"));
    m_tabs->addTab(m_groups, tr("Unnamed"));
    m_stack->addWidget(m_tabs);
    m_stack->addWidget(createEmptyState());
    buildPageLayout(tr("People"),
                    tr("Drop a folder or photos here to add them. Every change is saved at once, and can be undone."),
                    createRow({createButton(tr("Add a person…"), this, &PeoplePage::addPerson),
                               markPrimary(assignObjectName(
                                   createButton(tr("Add a folder…"), this, &PeoplePage::directoryImportRequested),
                                   "addDirectoryButton"))},
                              8),
                    createColumn({m_stack}));
    connect(&session.getEngine(), &Engine::documentChanged, this, &PeoplePage::updateLibrary);
    connect(&session.getEngine(), &Engine::modelsReady, this, [this](const ModelCachePtr& models) {
        m_fittedLibrary = models->getLibraryPointer();
        requestAudit();
    });
    connect(m_tabs, &QTabWidget::currentChanged, this, &PeoplePage::showState);
}

QWidget* PeoplePage::createEmptyState()
{
    QWidget* state = createPlaceholder(
        tr("Nobody is here yet"),
        tr("Drop a folder of photos here. It need not be sorted: the faces are grouped for you to name.\n"
           "You can also add one person from a photo, or enrol on the Live page."),
        createRow({markPrimary(createButton(tr("Add a folder…"), this, &PeoplePage::directoryImportRequested))}));
    return assignObjectName(state, "peopleEmptyState");
}

void PeoplePage::showEvent(QShowEvent* /*event*/)
{
    updateLibrary();
    requestAudit();
}

void PeoplePage::updateLibrary()
{
    const Engine& engine = getSession().getEngine();
    const LibraryPtr& library = engine.getState().library;
    if (!isVisible() || library == m_state.library)
        return;
    const bool isSameDocument =
        std::exchange(m_generation, engine.getState().generation) == engine.getState().generation;
    m_state = isSameDocument ? ReviewState{library, m_state.advice} : ReviewState{library};
    m_request.cancel();
    m_auditRequest.cancel();

    const int unconfirmedCount = getElementCount(library->getUnconfirmedRecords());
    {
        // showState follows in any case.
        const QSignalBlocker blocker(m_tabs);
        m_stack->setCurrentIndex(library->getTotalFaceCount() > 0 ? 0 : 1);
        m_tabs->tabBar()->setVisible(unconfirmedCount > 0);
        if (unconfirmedCount == 0) {
            m_tabs->setCurrentWidget(m_persons);
        } else if (std::exchange(m_expectsUnnamedFaces, false) || (!isSameDocument && library->isEmpty())) {
            m_tabs->setCurrentWidget(m_groups);
            m_groups->setFocus();
        }
    }
    showState();
    if (!library->isEmpty())
        m_request.submit(createAdviceQuery(engine.getModels()), this, &PeoplePage::showAdvice);
}

void PeoplePage::showAdvice(const std::shared_ptr<const NamingAdvice>& advice)
{
    m_state.advice = advice;
    showState();
}

void PeoplePage::requestAudit()
{
    // It fits a model of its own, so it waits for the library's.
    const ModelCachePtr& models = getSession().getEngine().getModels();
    if (m_fittedLibrary.lock() == m_state.library && models->getLibraryPointer() == m_state.library &&
        m_state.audit->library != m_state.library && isVisible())
        m_auditRequest.submit(createAuditQuery(models), this, &PeoplePage::showAudit);
}

void PeoplePage::showAudit(const std::shared_ptr<const LabelAudit>& audit)
{
    m_state.audit = audit;
    showState();
}

void PeoplePage::showState()
{
    if (m_tabs->currentWidget() == m_groups)
        m_groups->showState(m_state);
    else
        m_persons->showState(m_state);
}

void PeoplePage::addPhotos(const Editor& editor, const QString& name, const std::vector<PhotoSource>& photos)
{
    m_persons->selectLater(name);
    m_tabs->setCurrentWidget(m_persons);
    editor.addPhotos(name, photos);
}

void PeoplePage::addPerson()
{
    promptForName(this, tr("What is their name? You will choose their photos next."), getSession().getSortedNames(), {},
                  [this, editor = getSession().getEngine().createEditor()](const QString& name) {
                      promptForPhotos(this, std::bind_front(&PeoplePage::addPhotos, this, editor, name));
                  });
}

bool PeoplePage::handlePhotos(const std::vector<PhotoSource>& photos)
{
    const Editor editor = getSession().getEngine().createEditor();
    if (const QString person = m_persons->getCurrentPerson(); m_persons->isVisible() && !person.isEmpty())
        editor.addPhotos(person, photos);
    else
        promptForName(this, tr("Who is in these photos?"), getSession().getSortedNames(), {},
                      [this, editor, photos](const QString& name) { addPhotos(editor, name, photos); });
    return true;
}

} // namespace ef::ui
