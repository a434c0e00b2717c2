#include "ui/library_dialog.h"

#include "ui/widgets/dialogs.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/widget_factory.h"

#include <QFileInfo>
#include <QSettings>

namespace ef::ui {
namespace {

constexpr auto recentLibrariesKey = "recentLibraries";

void addRecentPath(const QString& path)
{
    constexpr int maxRecentCount = 10;
    QStringList recent = QStringList{path} + QSettings().value(recentLibrariesKey).toStringList();
    recent.removeDuplicates();
    QSettings().setValue(recentLibrariesKey, recent.mid(0, maxRecentCount));
}

class LibrariesModel : public TableModel {
    Q_DECLARE_TR_FUNCTIONS(LibrariesModel)
public:
    explicit LibrariesModel(QObject* parent)
        : TableModel({tr("Library"), tr("People"), tr("Faces"), tr("Size"), tr("Changed"), tr("Kept in")}, parent)
    {
    }

    void setSummaries(const std::vector<LibrarySummary>& summaries)
    {
        beginResetModel();
        m_summaries = summaries;
        endResetModel();
    }
    [[nodiscard]] const QString& getPath(int row) const { return m_summaries[row].path; }

protected:
    [[nodiscard]] int getRowCount() const override { return getElementCount(m_summaries); }
    [[nodiscard]] Cell getCell(int row, int column) const override
    {
        const LibrarySummary& summary = m_summaries[row];
        const QLocale locale;
        const auto createCountCell = [&](int count) {
            return Cell{summary.error.isEmpty() ? locale.toString(count) : tr("Unreadable"), count};
        };
        const QString directory = QFileInfo(summary.path).path();
        return std::array<Cell, 6>{
            {{getLibraryTitle(summary.path)},
             createCountCell(summary.personCount),
             createCountCell(summary.faceCount),
             {locale.formattedDataSize(summary.byteCount, 1, QLocale::DataSizeSIFormat), summary.byteCount},
             {locale.toString(summary.modified.date(), QLocale::ShortFormat), summary.modified.toSecsSinceEpoch()},
             {directory == getUntitledDirectory() ? tr("This app") : directory}}}[column];
    }

private:
    std::vector<LibrarySummary> m_summaries;
};

class LibraryList : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(LibraryList)
public:
    explicit LibraryList(Session& session) : m_engine(session.getEngine()), m_request(session.getAnalysisService())
    {
        m_buttons = createContainer(createRow(
            {markPrimary(
                 assignObjectName(createButton(tr("Open"), this, &LibraryList::openLibrary), "openLibraryButton")),
             createShortcutButton("renameLibraryButton", tr("Rename…"), Qt::Key_F2, this, [this] { renameLibrary(); }),
             createShortcutButton("deleteLibraryButton", tr("Delete…"), QKeySequence::Delete, this,
                                  [this] { deleteLibrary(); }),
             Stretch()},
            8));
        setLayout(createColumn({{createCard(createColumn({m_table})), 1}, m_buttons}));
        m_table->setSortingEnabled(true);
        m_buttons->setEnabled(false);
        connect(m_table, &TableView::rowSelected, this, [this](int row) { m_path = m_model->getPath(row); });
        connect(m_table, &TableView::activated, this, &LibraryList::openLibrary);
        connect(&m_engine, &Engine::workingChanged, this, &LibraryList::requestSummaries);
        requestSummaries();
    }

private:
    void requestSummaries()
    {
        m_request.submit(Query<std::vector<LibrarySummary>>(std::bind_front(summariseLibraries, listKnownLibraries())),
                         this, &LibraryList::showSummaries);
    }

    void showSummaries(const std::vector<LibrarySummary>& summaries)
    {
        const int row = std::clamp(m_table->currentIndex().row(), 0, std::max(0, getElementCount(summaries) - 1));
        m_model->setSummaries(summaries);
        m_table->setCurrentIndex(m_table->model()->index(row, 0));
        m_buttons->setEnabled(!summaries.empty());
    }

    void openLibrary()
    {
        m_engine.open(m_path);
        window()->close();
    }

    void renameLibrary()
    {
        promptForName(this, tr("Type a new name for the library."), {}, getLibraryTitle(m_path),
                      [this, path = m_path](const QString& title) {
                          addRecentPath(getRenamedPath(path, title));
                          m_engine.renameLibrary(path, title);
                      });
    }

    void deleteLibrary()
    {
        promptForConfirmation(
            this,
            tr("Delete “%1”, with its names and faces? This cannot be undone. Your photos stay as they are.")
                .arg(getLibraryTitle(m_path)),
            tr("Delete"), [this, path = m_path] { m_engine.deleteLibrary(path); });
    }

    Engine& m_engine;
    QString m_path; ///< Of the current row.
    LibrariesModel* m_model = new LibrariesModel(this);
    TableView* m_table = assignObjectName(new TableView(tr("Libraries"), m_model), "librariesTable");
    QWidget* m_buttons = nullptr;
    Request m_request;
};

} // namespace

QStringList listKnownLibraries()
{
    return listLibraryPaths(QSettings().value(recentLibrariesKey).toStringList());
}

void recordRecentLibrary(const DocumentState& state)
{
    QSettings().setValue("lastLibrary", state.isSample() ? QString() : state.path);
    if (!state.isSample())
        addRecentPath(state.path);
}

QString getLastLibraryPath()
{
    return QSettings().value("lastLibrary").toString();
}

void showLibraries(QWidget* parent, Session& session)
{
    QDialog* dialog = createDialog(parent, QObject::tr("Libraries"), createColumn({{new LibraryList(session), 1}}),
                                   QDialogButtonBox::Close);
    dialog->resize(820, 440);
    dialog->open();
}

} // namespace ef::ui
