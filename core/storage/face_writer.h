#pragma once

#include "core/library/library.h"
#include "core/storage/database.h"

// Changes to the tables of faces, inside the caller's transaction.
namespace ef {

/// Fills the empty tables with every face and scanned file.
void insertLibrary(Database& database, const Library& library, const TaskContext& task);

/// Turns the file's `previous` into `change.library`, and deletes the persons and photos that nothing refers to.
void writeChange(Database& database, const Library& previous, const Change& change, const TaskContext& task);

/// Stores the embeddings that these faces have and the file lacks.
void insertMissingEmbeddings(Database& database, const std::vector<FaceRecord>& records);

} // namespace ef
