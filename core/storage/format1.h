#pragma once

#include "core/library/library.h"
#include "core/storage/database.h"

// Reads libraries of format 1, in which one table held everything about a face.
namespace ef {

/// Throws Error if a face fails its check.
std::vector<FaceRecord> readFormat1Faces(Database& database, const TaskContext& task);

/// Format 1's default method gives way to the current default. Any other was the user's choice, and stays.
void upgradeFormat1Settings(LibraryHeader& header);

} // namespace ef
