#include "core/storage/database.h"

#include "core/base/files.h"

#include <QFileInfo>
#include <QSqlError>

#include <atomic>

namespace ef {
namespace {

QString createConnectionName()
{
    static std::atomic<int> count{0};
    return QString::number(++count);
}

} // namespace

Database::Database(const QString& path, QString displayPath)
    : m_displayPath(std::move(displayPath)), m_connection{createConnectionName()},
      m_database(QSqlDatabase::addDatabase("QSQLITE", m_connection.name))
{
    const QFileInfo file(path);
    if (isMissing(path))
        throw Error(ErrorCode::NotFound, QObject::tr("%1 does not exist.").arg(m_displayPath));
    if (file.exists() && !file.isFile())
        throw Error(ErrorCode::UnsupportedFormat, QObject::tr("%1 is not an Eigenfaces library.").arg(m_displayPath));
    if (!file.isReadable())
        throw Error(ErrorCode::PermissionDenied, QObject::tr("Cannot read %1: permission denied.").arg(m_displayPath));
    m_database.setDatabaseName(file.absoluteFilePath());
    m_database.setConnectOptions("QSQLITE_BUSY_TIMEOUT=120000");
    if (!m_database.open())
        fail(m_database.lastError());
    execute("PRAGMA trusted_schema = OFF");
    execute("PRAGMA cell_size_check = ON");
    execute("PRAGMA secure_delete = ON");
}

QSqlQuery Database::prepare(const QString& statement)
{
    QSqlQuery query(m_database);
    query.setForwardOnly(true);
    if (!query.prepare(statement))
        fail(query.lastError());
    return query;
}

void Database::execute(QSqlQuery& query, const QVariantList& values) const
{
    for (int index = 0; index < values.size(); ++index)
        query.bindValue(index, values[index]);
    if (!query.exec())
        fail(query.lastError());
}

QSqlQuery Database::execute(const QString& statement, const QVariantList& values)
{
    QSqlQuery query = prepare(statement);
    execute(query, values);
    return query;
}

bool Database::fetchNextRow(QSqlQuery& query) const
{
    const bool more = query.next();
    if (query.lastError().isValid())
        fail(query.lastError());
    return more;
}

QVariant Database::queryValue(const QString& statement, const QVariantList& values)
{
    QSqlQuery query = execute(statement, values);
    return fetchNextRow(query) ? query.value(0) : QVariant();
}

void Database::failAsDamaged(const QString& reason) const
{
    throw Error(ErrorCode::Damaged,
                QObject::tr("%1 is damaged or cut short: %2. It was left as it is.").arg(m_displayPath, reason));
}

void Database::fail(const QSqlError& error) const
{
    enum SqliteCode {
        Logic = 1,
        Locked = 5,
        ReadOnly = 8,
        InputOutput = 10,
        Corrupt = 11,
        Full = 13,
        CannotOpen = 14,
        NotADatabase = 26
    };
    constexpr int primaryCode = 0xFF;
    constexpr int moved = ReadOnly | 4 << 8;
    if (error.nativeErrorCode().toInt() == moved)
        throw Error(ErrorCode::LibraryChanged,
                    QObject::tr("Another program has just replaced or moved %1. Try again.").arg(m_displayPath));
    switch (error.nativeErrorCode().toInt() & primaryCode) {
    case NotADatabase:
        throw Error(ErrorCode::UnsupportedFormat, QObject::tr("%1 is not an Eigenfaces library.").arg(m_displayPath));
    case Logic:
    case Corrupt:
        failAsDamaged(error.databaseText());
    case Locked:
        throw Error(ErrorCode::Busy,
                    QObject::tr("%1 is busy in another program. Try again when that has finished.").arg(m_displayPath));
    case ReadOnly:
    case CannotOpen:
        throw Error(ErrorCode::PermissionDenied,
                    QObject::tr("Cannot change %1: the file or its folder is read-only.").arg(m_displayPath));
    case InputOutput:
    case Full:
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot use %1: the disk is full or failing. Nothing was changed.").arg(m_displayPath));
    default:
        throw Error(ErrorCode::InputOutput,
                    QObject::tr("Cannot use %1: %2. Nothing in it was changed.").arg(m_displayPath, error.text()));
    }
}

} // namespace ef
