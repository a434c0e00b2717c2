#include "core/storage/library_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/storage/database.h"
#include "core/storage/face_writer.h"
#include "core/storage/format1.h"
#include "core/storage/records.h"
#include "core/storage/schema.h"
#include "core/storage/temporary_library_file.h"

#include <QtEndian>

#include <filesystem>

namespace ef {
namespace {

qint64 queryRevision(Database& database)
{
    return database.queryValue("SELECT revision FROM library").toLongLong();
}

void writeHeader(Database& database, const Library& library)
{
    const QByteArray header = encodeHeader(library.getHeader());
    database.execute(
        "INSERT OR REPLACE INTO library (id, revision, header, checksum) VALUES (1, ?, ?, ?)",
        {library.getHeader().revision, QString::fromUtf8(header), computeManifestChecksum(header, library)});
}

LibraryPtr readContents(Database& database, const QString& path, int version, ImageLoadPolicy policy,
                        const TaskContext& task)
{
    std::vector<FaceRecord> records =
        version == 1 ? readFormat1Faces(database, task) : readFaces(database, path, policy, task);
    const QByteArray stored = database.queryValue("SELECT header FROM library").toByteArray();

    LibraryHeader header;
    try {
        header = decodeHeader(stored);
    } catch (const Error& error) {
        database.failAsDamaged(getErrorMessage(error));
    }
    header.revision = queryRevision(database);
    if (version == 1)
        upgradeFormat1Settings(header);
    for (const FaceRecord& record : records) {
        if (record.id < 1 || record.id > header.lastId ||
            normaliseName(record.person).isEmpty() == (record.state == FaceState::Confirmed))
            database.failAsDamaged(QObject::tr("a face has an impossible number or no name"));
    }

    auto library = std::make_shared<Library>(header, std::move(records),
                                             version == 1 ? ScannedFiles() : readScannedFiles(database));
    if (computeManifestChecksum(stored, *library) != database.queryValue("SELECT checksum FROM library").toByteArray())
        database.failAsDamaged(QObject::tr("its list of faces fails its check"));
    return library;
}

void writeNewFile(const QString& temporaryFile, const QString& path, const Library& library, const TaskContext& task)
{
    Database database(temporaryFile, path);
    createSchema(database);
    insertLibrary(database, library, task);
    writeHeader(database, library);
    database.execute("COMMIT");
}

/// Where the file is stored: replacing a link would leave the old faces behind in its target.
QFileInfo resolveSymlinks(const QString& path)
{
    const QString canonicalPath = QFileInfo(path).canonicalFilePath();
    return QFileInfo(canonicalPath.isEmpty() ? path : canonicalPath);
}

/// The journal of a crashed or running edit would be played back into whatever file next takes the name. This rolls
/// back the one and waits for the other, and keeps further edits out while the result lives.
std::unique_ptr<Database> lockAndRecoverJournal(const QString& path)
{
    const QString journal = path + "-journal";
    const bool hasJournal = QFileInfo::exists(journal);
    std::unique_ptr<Database> database;
    try {
        database = std::make_unique<Database>(path, path);
        database->execute("BEGIN IMMEDIATE");
    } catch (const Error& error) {
        if (error.getCode() == ErrorCode::Busy)
            throw;
        database.reset(); // What is missing or no database has no edits to wait for.
    }
    // SQLite ignores a journal that was never completed, but it holds pages of the old file.
    if (hasJournal)
        QFile::remove(journal);

    return database;
}

} // namespace

LibraryPtr readLibrary(const QString& path, const TaskContext& task, ImageLoadPolicy policy)
{
    task.reportProgress(QObject::tr("Opening the library"));
    Database database(path, path);
    const int version = beginTransaction(database, path, Access::Read);
    return readContents(database, path, version, policy, task);
}

qint64 readRevision(const QString& path)
{
    Database database(path, path);
    beginTransaction(database, path, Access::Read);
    return queryRevision(database);
}

void checkLibraryOutputPath(const QString& path)
{
    checkReplaceable(path, QObject::tr("an Eigenfaces library"), [&] {
        constexpr int applicationIdOffset = 68;
        const QByteArray header = readFileHeader(path, applicationIdOffset + 4).leftJustified(applicationIdOffset + 4);
        return header.startsWith("SQLite format 3") &&
               qFromBigEndian<qint32>(header.data() + applicationIdOffset) == libraryApplicationId;
    });
}

void createLibrary(const QString& path, const Library& library, OverwritePolicy policy, const TaskContext& task)
{
    const QFileInfo target = resolveSymlinks(path);
    TemporaryLibraryFile lockedFile(target.dir());
    QTemporaryFile& temporaryFile = lockedFile.getFile();
    if (!temporaryFile.open())
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot write %1: %2.").arg(path, temporaryFile.errorString().toLower()));
    writeNewFile(temporaryFile.fileName(), path, library, task);
    temporaryFile.close();
    task.throwIfCancelled();
    if (policy == OverwritePolicy::Refuse && QFileInfo::exists(path))
        throw Error(ErrorCode::WouldOverwrite, QObject::tr("%1 exists already.").arg(path));

    checkLibraryOutputPath(path);
    const std::unique_ptr<Database> oldFile = lockAndRecoverJournal(target.filePath());
    std::error_code failure;
    if (policy == OverwritePolicy::Replace)
        std::filesystem::rename(temporaryFile.filesystemFileName(), target.filesystemAbsoluteFilePath(), failure);
    else if (!temporaryFile.rename(path))
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot write %1: %2.").arg(path, temporaryFile.errorString().toLower()));
    if (failure)
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot replace %1: %2.").arg(path, QString::fromStdString(failure.message())));
    temporaryFile.setAutoRemove(false);
}

Change commitEdit(const QString& path, const LibraryPtr& known, const EditPlan& plan, const TaskContext& task)
{
    Database database(path, path);
    const int version = beginTransaction(database, path, Access::Write);
    TemporaryLibraryFile::removeStaleFiles(resolveSymlinks(path).dir());
    const LibraryPtr current = known && known->getHeader().revision == queryRevision(database)
                                   ? known
                                   : readContents(database, path, version, ImageLoadPolicy::Eager, task);
    Change change = applyEdit(*current, plan(*current));
    if (change.applied.isEmpty())
        return {current, {}, {}};

    if (version == 1) {
        replaceFormat1Tables(database);
        insertLibrary(database, *current, task);
    }
    writeChange(database, *current, change, task);
    writeHeader(database, *change.library);
    database.execute("COMMIT");
    return change;
}

Expected<StoredModel> readModel(const QString& path, const QString& kind,
                                const std::function<bool(const StoredModel&)>& isUsable)
{
    Database database(path, path);
    beginTransaction(database, path, Access::Read);
    QSqlQuery row = database.execute("SELECT faces, key, checksum FROM models WHERE kind = ?", {kind});
    const bool exists = database.fetchNextRow(row);
    StoredModel model =
        exists ? StoredModel{kind, row.value(0).toInt(), row.value(1).toByteArray(), {}} : StoredModel();
    if (!exists || !isUsable(model))
        return makeFailure(ErrorCode::CacheMiss, QObject::tr("%1 holds no current %2 model.").arg(path, kind));
    model.data = database.queryValue("SELECT data FROM models WHERE kind = ?", {kind}).toByteArray();
    if (computeContentHash(model.data) != row.value(2).toByteArray())
        return makeFailure(ErrorCode::Damaged, QObject::tr("The %1 model in %2 fails its check.").arg(kind, path));
    return model;
}

void storeModels(const QString& path, const Library& library, const std::vector<StoredModel>& models)
{
    if (models.empty())
        return;
    Database database(path, path);
    const int version = beginTransaction(database, path, Access::Write);
    if (queryRevision(database) != library.getHeader().revision)
        return;
    if (version > 1)
        insertMissingEmbeddings(database, library.getRecords());
    for (const StoredModel& model : models) {
        database.execute("INSERT OR REPLACE INTO models (kind, faces, key, checksum, data) VALUES (?, ?, ?, ?, ?)",
                         {model.kind, model.faceCount, model.key, computeContentHash(model.data), model.data});
    }
    database.execute("COMMIT");
}

} // namespace ef
