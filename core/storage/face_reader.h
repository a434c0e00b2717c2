#pragma once

#include "core/library/library.h"
#include "core/storage/database.h"

namespace ef {

/// Images are nearly all of a library's memory, and answering from stored models needs none of them.
enum class ImageLoadPolicy { Eager, Lazy };

/// The faces in order of id, with their stored embeddings. Lazy faces read their images from `path` later.
/// Throws Error if a face fails its check.
std::vector<FaceRecord> readFaces(Database& database, const QString& path, ImageLoadPolicy policy,
                                  const TaskContext& task);

ScannedFiles readScannedFiles(Database& database);

/// What faces.checksum holds.
QByteArray computeFaceChecksum(const QByteArray& geometry, const Face& face);

} // namespace ef
