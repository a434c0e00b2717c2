#include "ui/menus.h"

#include "core/workflows/export.h"
#include "core/workflows/sample.h"
#include "ui/library_dialog.h"
#include "ui/pages/people/photos_tab.h"
#include "ui/settings_dialog.h"
#include "ui/theme.h"
#include "ui/widgets/dialogs.h"

#include <QActionGroup>
#include <QDir>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace ef::ui {
namespace {

QAction* addCommand(QMenu* menu, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& command)
{
    QAction* action = menu->addAction(text);
    action->setShortcut(shortcut);
    QObject::connect(action, &QAction::triggered, menu, command);
    return action;
}

void populateRecentMenu(QMenu* menu, Engine& engine)
{
    menu->clear();
    for (const QString& path : listKnownLibraries())
        addCommand(menu, getLibraryTitle(path).replace('&', "&&"), {}, [&engine, path] { engine.open(path); });
    if (menu->isEmpty())
        menu->addAction(QObject::tr("None yet"))->setEnabled(false);
}

void addFileMenu(QMainWindow& window, Session& session, const WindowActions& actions)
{
    Engine& engine = session.getEngine();
    const QString filter = QObject::tr("Eigenfaces library (*.eigenfaces)");
    QMenu* menu = window.menuBar()->addMenu(QObject::tr("&File"));
    addCommand(menu, QObject::tr("&New Empty Library"), QKeySequence::New, [&engine] { engine.startEmpty(); });
    menu->addAction(actions.openDirectory);
    addCommand(menu, QObject::tr("Open &Library…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, [&window, &engine, filter] {
        promptForFile(&window, QObject::tr("Open library"), filter,
                      [&engine](const QString& path) { engine.open(path); });
    });
    QMenu* recent = menu->addMenu(QObject::tr("Open &Recent"));
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, &engine] { populateRecentMenu(recent, engine); });
    QObject::connect(&engine, &Engine::documentChanged, recent, recordRecentLibrary);
    addCommand(menu, QObject::tr("Li&braries…"), Qt::CTRL | Qt::Key_L,
               [&] { showLibraries(window.centralWidget(), session); });
    addCommand(menu, QObject::tr("Open the Sa&mple"), {}, [&engine] { engine.open(getSamplePath()); });
    menu->addAction(actions.openPhotos);
    menu->addSeparator();
    addCommand(menu, QObject::tr("&Save Library As…"), QKeySequence::Save, [&window, &engine, filter] {
        promptForSavePath(&window, engine.getState().getTitle(), {filter},
                          [editor = engine.createEditor()](const QString& path) { editor.saveAs(path); });
    });
    QAction* exportAll = addCommand(menu, QObject::tr("&Export Eigenfaces and Weights…"), Qt::CTRL | Qt::Key_E, [&] {
        promptForDirectory(&window, QObject::tr("Choose where to export"),
                           [&session, snapshot = session.getSnapshot()](const QString& parent) {
                               const QString directory = findUnusedDirectory(parent, "eigenfaces");
                               session.getAnalysisService().enqueueExport(directory, [=](const TaskContext& task) {
                                   exportSpace(*snapshot.library, *snapshot.space, snapshot.space->getComponentCount(),
                                               directory, task);
                               });
                           });
    });
    addCommand(menu, QObject::tr("&Write Names to Sidecars…"), {},
               [&] { promptSidecarExport(&window, session, findPhotosShowing(*engine.getState().library, {})); });
    exportAll->setEnabled(false);
    QObject::connect(&session, &Session::spaceChanged, exportAll,
                     [exportAll, &session] { exportAll->setEnabled(session.hasSpace()); });
    menu->addSeparator();
    addCommand(menu, QObject::tr("&Quit"), Qt::CTRL | Qt::Key_Q, [&window] { window.close(); });
}

void addEditMenu(QMainWindow& window, Engine& engine, QAction* paste)
{
    QMenu* menu = window.menuBar()->addMenu(QObject::tr("&Edit"));
    QAction* undo = addCommand(menu, {}, QKeySequence::Undo, [&engine] { engine.createEditor().undo(); });
    QAction* redo = addCommand(menu, {}, QKeySequence::Redo, [&engine] { engine.createEditor().redo(); });
    const auto synchronise = [undo, redo](const DocumentState& state) {
        undo->setText(QObject::tr("&Undo %1").arg(state.undoText).trimmed());
        undo->setEnabled(!state.undoText.isEmpty());
        redo->setText(QObject::tr("&Redo %1").arg(state.redoText).trimmed());
        redo->setEnabled(!state.redoText.isEmpty());
    };
    synchronise(engine.getState());
    QObject::connect(&engine, &Engine::documentChanged, menu, synchronise);
    menu->addSeparator();
    menu->addAction(paste);
    menu->addSeparator();
    addCommand(menu, QObject::tr("Library &Settings…"), Qt::CTRL | Qt::Key_Comma,
               [&] { showSettings(&window, engine); });
}

void addViewMenu(QMainWindow& window, const QList<QAction*>& pageActions)
{
    QMenu* menu = window.menuBar()->addMenu(QObject::tr("&View"));
    menu->addActions(pageActions);
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    const QStringList names{QObject::tr("&System Theme"), QObject::tr("Li&ght"), QObject::tr("&Dark")};
    for (int theme = 0; theme < names.size(); ++theme) {
        QAction* action = themes->addAction(addCommand(menu, names[theme], {}, [theme] {
            QSettings().setValue("theme", theme);
            applySavedTheme();
        }));
        action->setCheckable(true);
        action->setChecked(theme == QSettings().value("theme").toInt());
    }
}

} // namespace

void addMenus(QMainWindow& window, Session& session, const WindowActions& actions)
{
    addFileMenu(window, session, actions);
    addEditMenu(window, session.getEngine(), actions.paste);
    addViewMenu(window, actions.pages);
    addCommand(window.menuBar()->addMenu(QObject::tr("&Help")), QObject::tr("&About Eigenfaces"), {}, [&window] {
        QMessageBox::about(&window, QObject::tr("About Eigenfaces"),
                           QObject::tr("Eigenfaces %1, under the MIT licence.\n\nIt works on this machine alone, and "
                                       "never changes your photos. It is for learning: "
                                       "do not use it as a lock, or to identify strangers.\n\nThe sample photos are by "
                                       "AT&T Laboratories Cambridge. The YuNet "
                                       "detector is by Shiqi Yu and others.\n\nUntitled libraries are kept in %2.")
                               .arg(EIGENFACES_VERSION, getUntitledDirectory()));
    });
}

void applySavedTheme()
{
    applyTheme(static_cast<Theme>(std::clamp(QSettings().value("theme").toInt(), 0, 2)));
}

} // namespace ef::ui
