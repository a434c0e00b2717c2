#include "core/engine/document.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/storage/model_cache.h"
#include "core/workflows/library_access.h"
#include "core/workflows/sample.h"

#include <QDir>

namespace ef {
namespace {

QString getUntitledPath(const QString& name)
{
    createDirectory(getUntitledDirectory());
    return getUntitledDirectory() + '/' + name + ".eigenfaces";
}

QString findUnusedPath(const QString& name)
{
    QString path = getUntitledPath(name);
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = getUntitledPath(name + ' ' + QString::number(number));
    return path;
}

/// One directory in one layout always has the same untitled library, whatever the user has renamed that to.
QString findDirectoryLibraryPath(const QString& directory, std::optional<PhotoLayout> layout)
{
    const QFileInfo real(QFileInfo(directory).canonicalFilePath());
    const QString key = real.filePath() + (layout ? '\n' + getLayoutName(*layout) : QString());
    const QString suffix = " [" + computeContentHash(key.toUtf8()).toHex().left(8) + ']';
    const QStringList matches = listLibraryPaths({}).filter(suffix + ".eigenfaces");
    return matches.isEmpty() ? getUntitledPath(sanitiseFileName(real.fileName()) + suffix) : matches.front();
}

[[noreturn]] void throwFileMissing(const QString& path)
{
    throw Error(ErrorCode::NotFound,
                QObject::tr("%1 has been deleted or moved. Use Save Library As to keep this library.").arg(path));
}

} // namespace

bool DocumentState::isSample() const
{
    return path == getSamplePath();
}

bool DocumentState::isUntitled() const
{
    return QFileInfo(path).path() == getUntitledDirectory();
}

QString DocumentState::getTitle() const
{
    return isSample() ? QObject::tr("Sample") : getLibraryTitle(path);
}

DocumentState Document::getState() const
{
    return {m_path,
            m_library,
            m_undo.empty() ? QString() : m_undo.back().text,
            m_redo.empty() ? QString() : m_redo.back().text,
            m_generation,
            m_isMissing};
}

void Document::requireGeneration(int generation) const
{
    if (generation != m_generation)
        throw Error(ErrorCode::LibraryChanged,
                    QObject::tr("Nothing was changed: the library that this was meant for is no longer open."));
}

bool Document::adoptFileContents(LibraryPtr library)
{
    const bool isSameLibrary = library->descendsFrom(*m_library);
    if (isSameLibrary)
        m_library = std::move(library);
    else
        resetDocument(m_path, std::move(library));
    return isSameLibrary;
}

void Document::discardIfEmpty() const
{
    try {
        if (m_library->getTotalFaceCount() == 0 && getState().isUntitled() &&
            readRevision(m_path) == m_library->getHeader().revision)
            deleteLibraryFile(m_path);
    } catch (const Error& error) {
        qInfo("The empty library was not deleted: %s", error.what());
    }
}

void Document::resetDocument(const QString& path, LibraryPtr library)
{
    if (!isSameFile(path, m_path))
        discardIfEmpty();
    ++m_generation;
    m_isMissing = false;
    m_path = QFileInfo(path).absoluteFilePath();
    m_library = std::move(library);
    m_undo.clear();
    m_redo.clear();
}

void Document::open(const QString& path, const TaskContext& task)
{
    resetDocument(path, openLibrary(path, task));
}

void Document::openAlbum(const QString& directory, const TaskContext& task)
{
    const QString path = findDirectoryLibraryPath(directory, PhotoLayout::Album);
    resetDocument(path, QFileInfo::exists(path) ? openLibrary(path, task) : createEmptyLibrary(path));
}

ImportResult Document::openDirectory(const QString& directory, const TaskContext& task,
                                     std::optional<PhotoLayout> layout)
{
    const DirectoryScan scan = scanDirectory(directory, task, layout);
    const QString path = findDirectoryLibraryPath(directory, layout);
    ImportRequest request{.libraryPath = path, .scan = scan, .sourceName = directory, .options = {.skipRemoved = true}};
    if (QFileInfo::exists(path))
        request.existing = path == m_path && readRevision(path) == m_library->getHeader().revision
                               ? m_library
                               : openLibrary(path, task);
    // The eigenspace is fitted before the file is created, so that Cancel leaves nothing behind at any stage.
    request.aroundCreation = [&](const LibraryPtr& library, const auto& write) {
        const ModelCache models(loadSampleCohort, library, {.file = path});
        std::ignore = models.getEigenspace(task);
        write(task);
        storeIfPossible(models);
    };
    ImportOutcome outcome = importIntoFile(request, task);
    resetDocument(path, outcome.library);
    return std::move(outcome.import);
}

void Document::startEmpty()
{
    const QString path = findUnusedPath(QObject::tr("Untitled"));
    resetDocument(path, createEmptyLibrary(path));
}

void Document::renameFile(const QString& path, const QString& title)
{
    const bool isOpen = isSameFile(path, m_path);
    const QString newPath = renameLibraryFile(path, title);
    if (isOpen)
        m_path = newPath;
}

void Document::deleteFile(const QString& path)
{
    const bool isOpen = isSameFile(path, m_path);
    deleteLibraryFile(path);
    if (isOpen)
        open(getSamplePath(), {});
}

void Document::saveAs(const QString& path, const TaskContext& task)
{
    bool ownsFile = false;
    try {
        const LibraryPtr stored =
            readRevision(m_path) == m_library->getHeader().revision ? m_library : openLibrary(m_path, task);
        ownsFile = stored->descendsFrom(*m_library);
        if (ownsFile)
            m_library = stored;
    } catch (const Error& error) {
        qInfo("Saving the library in memory: %s", error.what());
    }
    if (ownsFile && isSameFile(path, m_path))
        return;
    createLibrary(path, *m_library, OverwritePolicy::Replace, task);
    // An untitled library moves: a copy left behind would keep people who are later removed.
    if (ownsFile && getState().isUntitled())
        QFile::remove(m_path);
    m_path = QFileInfo(path).absoluteFilePath();
    m_isMissing = false;
}

void Document::refresh(const TaskContext& task)
{
    if (m_path.isEmpty())
        return;
    const bool wasMissing = std::exchange(m_isMissing, isMissing(m_path));
    if (m_isMissing && !wasMissing)
        throwFileMissing(m_path);
    if (!m_isMissing && readRevision(m_path) != m_library->getHeader().revision)
        adoptFileContents(openLibrary(m_path, task));
}

Edit Document::commit(const EditPlan& plan, const TaskContext& task)
{
    const bool onSample = m_path.isEmpty() || getState().isSample();
    m_isMissing = !onSample && isMissing(m_path);
    if (m_isMissing)
        throwFileMissing(m_path);
    // Checked under the file's lock, where nothing can replace it before the commit.
    const auto checkedPlan = [&, generation = m_generation](const Library& current) {
        if (&current != m_library.get() && !adoptFileContents(std::make_shared<Library>(current)))
            requireGeneration(generation);
        return plan(current);
    };
    const LibraryPtr known = m_library;
    Change change = onSample ? applyEdit(*known, plan(*known)) : editLibrary(m_path, known, checkedPlan, task);
    if (onSample) {
        if (change.applied.isEmpty())
            return {};
        const QString copy = findUnusedPath(QObject::tr("My library"));
        createLibrary(copy, *change.library, OverwritePolicy::Refuse, task);
        m_path = copy;
    }
    m_library = change.library;
    return std::move(change.inverse);
}

void Document::edit(const QString& text, const EditPlan& plan, const TaskContext& task, bool extendsLastStep)
{
    if (Edit inverse = commit(plan, task); !inverse.isEmpty()) {
        if (extendsLastStep && !m_undo.empty() && m_undo.back().text == text)
            mergeInverseEdits(m_undo.back().edit, inverse);
        else
            m_undo.push_back({text, std::move(inverse)});
        m_redo.clear();
    }
}

ImportResult Document::add(const QString& text, const DirectoryScan& scan, const TaskContext& task)
{

    ImportResult import = importPhotos(scan, m_library.get(), {}, task);
    import.requireFaces(QObject::tr("those photos"));
    edit(text, [&](const Library&) { return Edit{.added = import.records}; }, task);
    return import;
}

void Document::replay(std::vector<Step>& from, std::vector<Step>& to)
{
    if (from.empty())
        return;
    Edit inverse = commit([&](const Library&) { return from.back().edit; }, {});
    to.push_back({from.back().text, std::move(inverse)});
    from.pop_back();
}

void Document::undo()
{
    replay(m_undo, m_redo);
}

void Document::redo()
{
    replay(m_redo, m_undo);
}

void storeIfPossible(const ModelCache& models)
{
    try {
        models.store();
    } catch (const Error& error) {
        qInfo("The models were not stored: %s", error.what());
    }
}

} // namespace ef
