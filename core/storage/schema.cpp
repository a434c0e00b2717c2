#include "core/storage/schema.h"

#include <QFileInfo>

namespace ef {

namespace {

void createFaceTables(Database& database)
{
    for (const char* statement : {
             "CREATE TABLE photos (id INTEGER PRIMARY KEY, hash BLOB NOT NULL, path TEXT NOT NULL, size INTEGER, "
             "modified INTEGER, UNIQUE (hash, path))",
             "CREATE TABLE persons (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
             "CREATE TABLE faces (id INTEGER PRIMARY KEY, photo INTEGER NOT NULL REFERENCES photos, "
             "person INTEGER REFERENCES persons, state TEXT NOT NULL, cluster INTEGER, geometry BLOB NOT NULL, "
             "checksum BLOB NOT NULL)",
             "CREATE TABLE images (face INTEGER PRIMARY KEY REFERENCES faces, checksum BLOB NOT NULL, "
             "data BLOB NOT NULL)",
             "CREATE TABLE embeddings (face INTEGER PRIMARY KEY REFERENCES faces, version INTEGER NOT NULL, "
             "checksum BLOB NOT NULL, data BLOB NOT NULL)",
             "CREATE TABLE rejections (face INTEGER REFERENCES faces, person INTEGER REFERENCES persons, "
             "PRIMARY KEY (face, person)) WITHOUT ROWID",
         })
        database.execute(statement);
    database.execute(QString("PRAGMA user_version = %1").arg(libraryFormatVersion));
}

} // namespace

int beginTransaction(Database& database, const QString& path, Access access)
{
    database.execute(access == Access::Read ? "BEGIN DEFERRED" : "BEGIN IMMEDIATE");
    if (database.queryValue("PRAGMA application_id").toInt() != libraryApplicationId)
        throw Error(ErrorCode::UnsupportedFormat, QObject::tr("%1 is not an Eigenfaces library.").arg(path));
    const int version = database.queryValue("PRAGMA user_version").toInt();
    if (version > libraryFormatVersion) {
        throw Error(ErrorCode::NewerFormat,
                    QObject::tr("%1 was saved by a newer Eigenfaces (format %2). Update the program to open it.")
                        .arg(path, QString::number(version)));
    }
    if (QFileInfo(path).size() <
        database.queryValue("PRAGMA page_count").toLongLong() * database.queryValue("PRAGMA page_size").toLongLong())
        database.failAsDamaged(QObject::tr("its end is missing"));
    return version;
}

void createSchema(Database& database)
{
    database.execute("PRAGMA page_size = 32768");
    database.execute("PRAGMA journal_mode = MEMORY"); // A file that is not completed is deleted.
    database.execute("BEGIN");
    database.execute(QString("PRAGMA application_id = %1").arg(libraryApplicationId));
    database.execute("CREATE TABLE library (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, header TEXT NOT NULL, "
                     "checksum BLOB NOT NULL)");
    database.execute("CREATE TABLE models (kind TEXT PRIMARY KEY, faces INTEGER NOT NULL, key BLOB NOT NULL, "
                     "checksum BLOB NOT NULL, data BLOB NOT NULL)");
    createFaceTables(database);
}

void replaceFormat1Tables(Database& database)
{
    database.execute("DROP TABLE faces");
    createFaceTables(database);
}

} // namespace ef
