#pragma once

#include "core/library/library.h"

// The bytes inside a library file's rows, as docs/file-format.md lays them out.
namespace ef {

constexpr int geometryByteCount = 77;

/// The detector, the two boxes, the landmarks and the score.
QByteArray encodeGeometry(const Face& face);
/// Returns false if the size or a value is impossible.
[[nodiscard]] bool decodeGeometry(const QByteArray& bytes, Face& face);

QByteArray encodeImages(const Face& face);
/// Nothing if the bytes are too few for a crop.
std::optional<FaceImages> decodeImages(const QByteArray& bytes);

QByteArray encodeEmbedding(const RowVector& embedding);
/// Nothing unless the bytes are a unit vector of embeddingSize floats.
std::optional<RowVector> decodeEmbedding(const QByteArray& bytes);

/// faces.cluster: null, the id, or for a manual assignment -1 - id.
QVariant encodeCluster(const std::optional<ClusterAssignment>& cluster);
std::optional<ClusterAssignment> decodeCluster(const QVariant& value);

QByteArray encodeHeader(const LibraryHeader& header);
/// Throws Error with the cause.
LibraryHeader decodeHeader(const QByteArray& json);

/// Covers the header and each face's label, so that a lost row or an altered name is detected.
QByteArray computeManifestChecksum(const QByteArray& header, const Library& library);

} // namespace ef
