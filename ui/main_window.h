#pragma once

#include "ui/directory_importer.h"
#include "ui/page.h"
#include "ui/widgets/status_bar.h"

#include <QListWidget>
#include <QMainWindow>
#include <QStackedWidget>

class QMimeData;

namespace ef::ui {

enum class PageId { Eigenfaces, Rebuild, Identify, Live, People, Evaluate, Explore };

/// The sidebar and the pages. It sends whatever is dropped, pasted or opened to where it belongs.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Engine& engine);
    ~MainWindow() override;
    Q_DISABLE_COPY_MOVE(MainWindow)

    /// With the program's arguments: a library or a directory, then photos. All are optional.
    void start(QStringList paths);
    void showPage(PageId id);
    [[nodiscard]] Page* getPage(PageId id) const { return m_pages[static_cast<int>(id)]; }
    [[nodiscard]] Session& getSession() { return m_session; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void addPages();
    QWidget* createSidebar();
    QWidget* createEmptyState();
    void addActions();
    void connectEngine();
    void showCurrentPage();
    void showDocument();
    void showImportSummary(const QString& summary, const std::vector<SkippedFile>& skippedFiles);
    void promptForFaceChoice(const QString& person, const Faces& faces);

    void handleMimeData(const QMimeData& mime);
    void handlePaths(const QStringList& paths);
    void handlePhotos(const std::vector<PhotoSource>& photos);
    void identify(const std::vector<PhotoSource>& photos);

    Engine& m_engine;
    Session m_session;
    DirectoryImporter m_importer{this, m_session};
    QListWidget* m_navigation = assignAccessibleName(new QListWidget, tr("Pages"));
    QStackedWidget* m_stack = new QStackedWidget;
    StatusBar* m_status = new StatusBar;
    QLabel* m_libraryName = createWrappedLabel({}, TextStyle::Heading);
    QLabel* m_librarySize = assignNames(createWrappedLabel(), "libraryStatusLabel", tr("Library status"));

    std::vector<Page*> m_pages;
    QString m_fitStatus; ///< Empty unless models are being fitted.
};

} // namespace ef::ui
