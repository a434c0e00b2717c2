#include "ui/main_window.h"

#include "core/base/text.h"
#include "core/workflows/sample.h"
#include "ui/explore/explore_page.h"
#include "ui/library_dialog.h"
#include "ui/menus.h"
#include "ui/pages/demo_probe_list.h"
#include "ui/pages/eigenfaces_page.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/pages/identify/identify_page.h"
#include "ui/pages/live_page.h"
#include "ui/pages/people/people_page.h"
#include "ui/pages/rebuild_page.h"
#include "ui/settings_dialog.h"
#include "ui/theme.h"
#include "ui/widgets/dialogs.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileInfo>
#include <QListWidget>
#include <QMimeData>
#include <QMimeDatabase>
#include <QSettings>
#include <QStackedWidget>

namespace ef::ui {
namespace {

bool isLibraryFile(const QString& path)
{
    const QMimeType type = QMimeDatabase().mimeTypeForFile(path);
    return path.endsWith(".eigenfaces", Qt::CaseInsensitive) || type.inherits("application/vnd.sqlite3") ||
           type.inherits("application/x-sqlite3");
}

} // namespace

MainWindow::MainWindow(Engine& engine) : m_engine(engine), m_session(engine)
{
    setWindowIcon(loadIcon("app"));
    setAcceptDrops(true);
    addPages();
    m_stack->addWidget(createEmptyState());
    QBoxLayout* content = createColumn({{m_stack, 1}, m_status}, 0);
    content->setContentsMargins(18, 12, 18, 8);
    setCentralWidget(createContainer(createRow({createSidebar(), {content, 1}}, 0)));
    addActions();
    connectEngine();
    resize(1280, 720);
    restoreGeometry(QSettings().value("geometry").toByteArray());
    // Never start on Live: enumerating cameras would delay the window.
    const auto last =
        static_cast<PageId>(std::clamp(QSettings().value("page").toInt(), 0, getElementCount(m_pages) - 1));
    showPage(last == PageId::Live ? PageId::Eigenfaces : last);
}

MainWindow::~MainWindow()
{
    // The pages use the session, which would otherwise go first.
    delete takeCentralWidget();
}

void MainWindow::addPages()
{
    const auto identifyPhoto = [this](const PhotoSource& photo) { identify({photo}); };
    auto* live = new LivePage(m_session);
    connect(live, &LivePage::snapshotTaken, this, identifyPhoto);
    auto* people = new PeoplePage(m_session);
    connect(&m_importer, &DirectoryImporter::albumScanStarted, this, [this, people] {
        showPage(PageId::People);
        people->expectUnnamedFaces();
    });
    connect(people, &PeoplePage::directoryImportRequested, &m_importer, &DirectoryImporter::promptForDirectory);
    m_pages = {new EigenfacesPage(m_session, createDemoProbeList(m_session, identifyPhoto)),
               new RebuildPage(m_session),
               new IdentifyPage(m_session, createDemoProbeList(m_session, identifyPhoto)),
               live,
               people,
               new EvaluatePage(m_session),
               new ExplorePage(m_session)};
    const QStringList icons{"eigenfaces", "rebuild", "identify", "live", "people", "evaluate", "explore"};
    for (Page* page : m_pages) {
        auto* item = new QListWidgetItem(loadIcon(icons[m_stack->count()]), page->accessibleName(), m_navigation);
        item->setSizeHint({0, fontMetrics().height() + 22});
        m_stack->addWidget(page);
    }
    connect(m_navigation, &QListWidget::currentRowChanged, this, &MainWindow::showCurrentPage);
}

QWidget* MainWindow::createSidebar()
{
    m_navigation->setProperty("role", "list");
    m_navigation->setIconSize({20, 20});
    m_navigation->setSpacing(1);
    m_navigation->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QPushButton* open = createButton(tr("Open a folder…"), &m_importer, &DirectoryImporter::promptForDirectory);
    open->setIcon(loadIcon("folder"));
    open->setToolTip(tr("An album, or photos sorted by person"));
    QPushButton* settings = assignObjectName(
        createButton(tr("Settings…"), this, [this] { showSettings(this, m_engine); }), "settingsButton");
    settings->setIcon(loadIcon("settings"));
    QBoxLayout* about = createColumn({m_libraryName, m_librarySize}, 2);
    about->setContentsMargins(4, 0, 0, 4);
    QWidget* bar = createContainer(createColumn({{m_navigation, 1}, about, open, settings}, smallGap));
    bar->layout()->setContentsMargins(10, 12, 10, 12);
    bar->setObjectName("sidebar");
    bar->setFixedWidth(176);
    return bar;
}

QWidget* MainWindow::createEmptyState()
{
    return createPlaceholder(
        tr("No eigenfaces yet"),
        tr("Eigenfaces are the ways in which faces differ, so they take at least two different photos."),
        createRow({markPrimary(createButton(tr("Open a folder…"), &m_importer, &DirectoryImporter::promptForDirectory)),
                   createButton(tr("Add people"), this, [this] { showPage(PageId::People); }),
                   createButton(tr("Open the sample"), this, [this] { m_engine.open(getSamplePath()); })},
                  8));
}

void MainWindow::addActions()
{
    const auto action = [this](const QString& text, const QKeySequence& shortcut,
                               const std::function<void()>& command) {
        auto* result = new QAction(text, this);
        result->setShortcut(shortcut);
        connect(result, &QAction::triggered, this, command);
        return result;
    };
    QList<QAction*> pages;
    for (int index = 0; index < getElementCount(m_pages); ++index)
        pages << action(m_pages[index]->accessibleName(), QKeySequence(QString("Ctrl+%1").arg(index + 1)),
                        [this, index] { m_navigation->setCurrentRow(index); });
    addMenus(*this, m_session,
             {action(tr("Open &Folder…"), QKeySequence::Open, [this] { m_importer.promptForDirectory(); }),
              action(tr("&Identify Photos…"), Qt::CTRL | Qt::Key_I,
                     [this] { promptForPhotos(this, [this](const auto& photos) { identify(photos); }); }),
              action(tr("&Paste Photo"), QKeySequence::Paste,
                     [this] {
                         if (const QMimeData* mime = QApplication::clipboard()->mimeData())
                             handleMimeData(*mime);
                     }),
              pages});
}

void MainWindow::connectEngine()
{
    AnalysisService* analysisService = &m_session.getAnalysisService();
    connect(&m_engine, &Engine::documentChanged, this, &MainWindow::showDocument);
    connect(&m_engine, &Engine::fittingChanged, this, [this](bool fitting) {
        m_fitStatus = fitting ? tr("Fitting…") : QString();
        showDocument();
    });
    connect(&m_engine, &Engine::fitProgressed, this, [this](const Progress& progress) {
        if (m_fitStatus.isEmpty())
            return;
        m_fitStatus =
            progress.totalCount > 0
                ? tr("Fitting… %1")
                      .arg(formatPercent(static_cast<double>(progress.completedCount) / progress.totalCount, 0))
                : tr("Fitting…");
        showDocument();
    });
    connect(&m_session, &Session::spaceChanged, this, &MainWindow::showCurrentPage);
    connect(&m_engine, &Engine::progressed, m_status, &StatusBar::showProgress);
    connect(analysisService, &AnalysisService::progressed, m_status, &StatusBar::showProgress);
    connect(&m_engine, &Engine::workingChanged, m_status, &StatusBar::endProgress);
    connect(analysisService, &AnalysisService::workingChanged, m_status, &StatusBar::endProgress);
    connect(&m_engine, &Engine::failed, m_status, &StatusBar::showError);
    connect(analysisService, &AnalysisService::failed, m_status, &StatusBar::showError);
    connect(m_status, &StatusBar::cancelRequested, &m_engine, &Engine::cancel);
    connect(m_status, &StatusBar::cancelRequested, analysisService, &AnalysisService::cancelLongTasks);
    connect(&m_engine, &Engine::cancelled, this,
            [this] { m_status->showNotice(tr("Cancelled. The library is as it was.")); });
    connect(analysisService, &AnalysisService::exportFinished, this,
            [this](const QString& directory) { m_status->showNotice(tr("Saved in %1").arg(directory)); });
    connect(&m_engine, &Engine::imported, this, &MainWindow::showImportSummary);
    connect(analysisService, &AnalysisService::photosExported, this, &MainWindow::showImportSummary);
    connect(&m_engine, &Engine::faceChoiceNeeded, this, &MainWindow::promptForFaceChoice);
}

void MainWindow::showImportSummary(const QString& summary, const std::vector<SkippedFile>& skippedFiles)
{
    QStringList lines;
    for (const SkippedFile& file : skippedFiles)
        lines << tr("%1: %2").arg(file.path, file.reason);
    m_status->showNotice(summary, lines);
}

void MainWindow::promptForFaceChoice(const QString& person, const Faces& faces)
{
    promptForFace(this, person, faces,
                  [editor = m_engine.createEditor(), person](const FacePtr& face) { editor.addFaces(person, {face}); });
}

void MainWindow::start(QStringList paths)
{
    const QString first = paths.value(0);
    if (QFileInfo(first).isDir() && paths.size() > 1) {
        // The photos that follow are to be identified, so the directory names people.
        m_engine.resume({});
        m_engine.openDirectory(paths.takeFirst());
    } else if (QFileInfo(first).isDir()) {
        m_engine.resume({});
        m_importer.openUnlessAmbiguous(paths.takeFirst());
    } else if (!paths.isEmpty() && isLibraryFile(first)) {
        m_engine.open(paths.takeFirst());
        m_engine.resume({});
    } else {
        m_engine.resume(getLastLibraryPath());
    }
    if (!paths.isEmpty()) {
        showPage(PageId::Identify);
        connect(
            &m_engine, &Engine::workingChanged, this, [this, paths] { handlePaths(paths); }, Qt::SingleShotConnection);
    }
    QStringList missing;
    if (getDefaultDetector() != Detector::YuNet)
        missing << tr("This build lacks the YuNet detector, so faces are found by Haar cascades, less accurately.");
    if (isSampleSynthetic())
        missing << tr("This build lacks the sample photos, so the sample's faces are drawn.");
    if (!missing.isEmpty())
        m_status->showNotice(missing.join(' '));
}

void MainWindow::showPage(PageId id)
{
    m_navigation->setCurrentRow(static_cast<int>(id));
}

void MainWindow::showCurrentPage()
{
    const int index = m_navigation->currentRow();
    m_importer.setAddsByDefault(m_pages[index] == getPage(PageId::People));
    // Until the first library has loaded, a disabled page avoids a flash of the empty state.
    const bool loaded = !m_session.getLibrary().isEmpty() || m_session.getLibrary().getHeader().revision != 0;
    const bool isMissingSpace = m_pages[index]->needsSpace() && !m_session.hasSpace();
    m_pages[index]->setEnabled(!isMissingSpace);
    m_stack->setCurrentIndex(isMissingSpace && loaded ? getElementCount(m_pages) : index);
}

void MainWindow::showDocument()
{
    const DocumentState& state = m_engine.getState();
    setWindowTitle(tr("%1 – Eigenfaces").arg(state.getTitle()));
    m_libraryName->setText(state.getTitle());
    m_libraryName->setToolTip(createPlainTooltip(state.path));
    const QString status = state.isMissing          ? tr("Not saved: its file is gone")
                           : !m_fitStatus.isEmpty() ? m_fitStatus
                           : state.isSample()       ? tr("Drop in your own folder")
                                                    : tr("All changes saved");
    m_librarySize->setText(
        tr("%1, %2\n%3")
            .arg(formatCount(state.library->getGallery().personCount, Noun::Person),
                 formatCount(state.library->getTotalFaceCount(), Noun::Face).replace(' ', QChar::Nbsp), status));
}

void MainWindow::handleMimeData(const QMimeData& mime)
{
    QStringList paths;
    for (const QUrl& url : mime.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    if (!paths.isEmpty() && (QFileInfo::exists(paths.front()) || !mime.hasImage()))
        handlePaths(paths);
    else if (const auto image = mime.imageData().value<QImage>(); !image.isNull())
        handlePhotos({{tr("Pasted picture"), image}});
    else
        m_status->showError(tr("That holds no picture or file. Eigenfaces fetches nothing from the web, so copy the "
                               "picture itself, or save it first."));
}

void MainWindow::handlePaths(const QStringList& paths)
{
    const QString& first = paths.front();
    const bool acceptsDirectories = m_stack->currentWidget() == getPage(PageId::Identify);
    m_status->dismiss();
    if (isLibraryFile(first)) {
        m_engine.open(first);
    } else if (paths.size() == 1 && QFileInfo(first).isDir() && !acceptsDirectories) {
        m_importer.previewDirectory(first);
    } else if (QMimeDatabase().mimeTypeForFile(first).name().startsWith("video/")) {
        showPage(PageId::Live);
        qobject_cast<LivePage*>(getPage(PageId::Live))->playVideo(first);
    } else {
        std::vector<PhotoSource> photos;
        for (const QString& path : paths)
            photos.push_back({path});
        handlePhotos(photos);
    }
}

void MainWindow::handlePhotos(const std::vector<PhotoSource>& photos)
{
    if (!m_pages[m_navigation->currentRow()]->handlePhotos(photos))
        identify(photos);
}

void MainWindow::identify(const std::vector<PhotoSource>& photos)
{
    showPage(PageId::Identify);
    getPage(PageId::Identify)->handlePhotos(photos);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!event->mimeData()->hasUrls() && !event->mimeData()->hasImage())
        return;
    // Never a move, after which the source would delete the user's file.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    handleMimeData(*event->mimeData());
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    QSettings().setValue("geometry", saveGeometry());
    QSettings().setValue("page", m_navigation->currentRow());
}

void MainWindow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::ActivationChange && isActiveWindow())
        m_engine.refresh();
    QMainWindow::changeEvent(event);
}

} // namespace ef::ui
