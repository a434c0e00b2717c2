#pragma once

#include "core/storage/database.h"

namespace ef {

constexpr int libraryFormatVersion = 2;
constexpr int libraryApplicationId = 0x45494746; // "EIGF"

enum class Access { Read, Write };

/// Starts a transaction and returns the file's format version. Throws Error unless the file is a whole library of a
/// version that this program can read.
int beginTransaction(Database& database, const QString& path, Access access);

/// Starts a transaction on an empty file, and creates every table.
void createSchema(Database& database);

/// Replaces format 1's table of faces by the current format's tables, which the caller must fill.
void replaceFormat1Tables(Database& database);

} // namespace ef
