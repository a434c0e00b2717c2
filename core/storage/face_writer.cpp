#include "core/storage/face_writer.h"

#include "core/base/files.h"
#include "core/storage/face_reader.h"
#include "core/storage/records.h"

#include <ranges>

namespace ef {

namespace {

constexpr auto insertPhotoStatement = "INSERT OR IGNORE INTO photos (hash, path) VALUES (?, ?)";

/// Qt binds a null string as NULL. A camera frame has no path.
QString getStoredPath(const Face& face)
{
    return face.source.isNull() ? QString("") : face.source;
}

void deleteFaces(Database& database, const std::vector<FaceId>& ids, const TaskContext& task)
{
    for (const char* statement : {"DELETE FROM rejections WHERE face = ?", "DELETE FROM embeddings WHERE face = ?",
                                  "DELETE FROM images WHERE face = ?", "DELETE FROM faces WHERE id = ?"}) {
        QSqlQuery query = database.prepare(statement);
        for (const FaceId id : ids) {
            task.throwIfCancelled();
            database.execute(query, {id});
        }
    }
    // Models can reproduce the faces that they were fitted on.
    database.execute("DELETE FROM models");
}

void writeLabels(Database& database, const std::map<FaceId, FaceLabel>& labels)
{
    QSqlQuery insertPerson = database.prepare("INSERT OR IGNORE INTO persons (name) VALUES (?)");
    QSqlQuery update = database.prepare(
        "UPDATE faces SET person = (SELECT id FROM persons WHERE name = ?), state = ?, cluster = ? WHERE id = ?");
    QSqlQuery deleteRejections = database.prepare("DELETE FROM rejections WHERE face = ?");
    QSqlQuery insertRejection =
        database.prepare("INSERT INTO rejections (face, person) SELECT ?, id FROM persons WHERE name = ?");
    QSet<QString> names;
    for (const FaceLabel& label : labels | std::views::values) {
        if (!label.person.isEmpty() && !names.contains(label.person))
            database.execute(insertPerson, {*names.insert(label.person)});
    }
    for (const auto& [id, label] : labels) {
        database.execute(update, {label.person, getStateName(label.state), encodeCluster(label.cluster), id});
        database.execute(deleteRejections, {id});
        for (const QString& name : label.rejectedNames)
            database.execute(insertRejection, {id, name});
    }
}

/// Adds each face's label to `labels`, which are written together because a rejection may name any person.
void insertFaces(Database& database, const std::vector<FaceRecord>& records, std::map<FaceId, FaceLabel>& labels,
                 const TaskContext& task)
{
    QSqlQuery insertPhoto = database.prepare(insertPhotoStatement);
    QSqlQuery insertFace = database.prepare("INSERT INTO faces (id, photo, state, geometry, checksum) VALUES (?, "
                                            "(SELECT id FROM photos WHERE hash = ? AND path = ?), '', ?, ?)");
    QSqlQuery insertImages = database.prepare("INSERT INTO images (face, checksum, data) VALUES (?, ?, ?)");
    for (const auto& [index, record] : std::views::enumerate(records)) {
        task.reportProgress(QObject::tr("Saving the library"), static_cast<int>(index), getElementCount(records));
        const Face& face = *record.face;
        const QByteArray geometry = encodeGeometry(face);
        const QByteArray images = encodeImages(face);
        database.execute(insertPhoto, {face.photoHash, getStoredPath(face)});
        database.execute(insertFace, {record.id, face.photoHash, getStoredPath(face), geometry,
                                      computeFaceChecksum(geometry, face)});
        database.execute(insertImages, {record.id, computeContentHash(images), images});
        labels.try_emplace(record.id, record.getLabel());
    }
    insertMissingEmbeddings(database, records);
}

void writeSources(Database& database, const Change& change)
{
    QSqlQuery insertPhoto = database.prepare(insertPhotoStatement);
    QSqlQuery selectGeometry = database.prepare("SELECT geometry FROM faces WHERE id = ?");
    QSqlQuery update = database.prepare(
        "UPDATE faces SET photo = (SELECT id FROM photos WHERE hash = ? AND path = ?), checksum = ? WHERE id = ?");
    for (const FaceId id : change.applied.sources | std::views::keys) {
        const Face& face = *change.library->findRecord(id)->face;
        // The geometry in memory differs from the stored one if another detector has realigned the face.
        database.execute(selectGeometry, {id});
        const QByteArray geometry =
            database.fetchNextRow(selectGeometry) ? selectGeometry.value(0).toByteArray() : QByteArray();
        database.execute(insertPhoto, {face.photoHash, getStoredPath(face)});
        database.execute(update, {face.photoHash, getStoredPath(face), computeFaceChecksum(geometry, face), id});
    }
}

QSqlQuery prepareScannedFileUpsert(Database& database)
{
    return database.prepare(
        "INSERT INTO photos (hash, path, size, modified) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (hash, path) DO UPDATE SET (size, modified) = (excluded.size, excluded.modified)");
}

} // namespace

void insertLibrary(Database& database, const Library& library, const TaskContext& task)
{
    std::map<FaceId, FaceLabel> labels;
    insertFaces(database, library.listAllRecords(), labels, task);
    writeLabels(database, labels);
    QSqlQuery upsert = prepareScannedFileUpsert(database);
    for (const auto& [path, file] : library.getScannedFiles().asKeyValueRange())
        database.execute(upsert, {file.hash, path, file.size, file.modifiedMs});
}

void writeChange(Database& database, const Library& previous, const Change& change, const TaskContext& task)
{
    const Edit& edit = change.applied;
    if (!edit.removed.empty())
        deleteFaces(database, edit.removed, task);
    std::map<FaceId, FaceLabel> labels = edit.relabelled;
    insertFaces(database, edit.added, labels, task);
    writeLabels(database, labels);
    writeSources(database, change);

    bool mayOrphanPhotos = !edit.removed.empty() || !edit.sources.empty();
    QSqlQuery upsert = prepareScannedFileUpsert(database);
    for (const auto& [path, file] : edit.scannedFiles) {
        if (const auto old = previous.getScannedFiles().find(path); old != previous.getScannedFiles().end()) {
            database.execute(upsert, {old->hash, path, {}, {}});
            mayOrphanPhotos = true;
        }
        if (file)
            database.execute(upsert, {file->hash, path, file->size, file->modifiedMs});
    }
    if (mayOrphanPhotos)
        database.execute("DELETE FROM photos WHERE size IS NULL AND id NOT IN (SELECT photo FROM faces)");
    if (!edit.removed.empty() || !edit.relabelled.empty())
        database.execute("DELETE FROM persons WHERE id NOT IN (SELECT person FROM faces WHERE person IS NOT NULL)");
}

void insertMissingEmbeddings(Database& database, const std::vector<FaceRecord>& records)
{
    // An intact row is left untouched, so that nothing is written for it.
    QSqlQuery insert =
        database.prepare("INSERT INTO embeddings (face, version, checksum, data) VALUES (?, ?, ?, ?) "
                         "ON CONFLICT (face) DO UPDATE SET (version, checksum, data) = (excluded.version, "
                         "excluded.checksum, excluded.data) "
                         "WHERE (version, checksum, data) != (excluded.version, excluded.checksum, excluded.data)");
    for (const FaceRecord& record : records) {
        if (const auto embedding = record.face->embedding.get()) {
            const QByteArray bytes = encodeEmbedding(*embedding);
            database.execute(insert, {record.id, embeddingVersion, computeContentHash(bytes), bytes});
        }
    }
}

} // namespace ef
