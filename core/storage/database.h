#pragma once

#include "core/base/error.h"

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariantList>

namespace ef {

/// One SQLite connection on one thread. Failures throw Error, and what was not committed is rolled back.
class Database {
public:
    /// The file must exist. Messages call it `displayPath`.
    Database(const QString& path, QString displayPath);

    ~Database() = default;
    Q_DISABLE_COPY_MOVE(Database)

    QSqlQuery prepare(const QString& statement);
    void execute(QSqlQuery& query, const QVariantList& values = {}) const;
    QSqlQuery execute(const QString& statement, const QVariantList& values = {});
    /// Unlike QSqlQuery::next, it does not mistake a damaged page for the end.
    bool fetchNextRow(QSqlQuery& query) const;
    /// The first column of the first row, if there is one.
    QVariant queryValue(const QString& statement, const QVariantList& values = {});

    [[noreturn]] void failAsDamaged(const QString& reason) const;

private:
    [[noreturn]] void fail(const QSqlError& error) const;

    struct Connection {
        QString name;
        ~Connection() { QSqlDatabase::removeDatabase(name); }
    };

    QString m_displayPath;
    Connection m_connection; ///< Declared first, so that it outlives the handle.
    QSqlDatabase m_database;
};

} // namespace ef
