#pragma once

#include "core/library/face_record.h"

namespace ef {

/// An XMP packet with the confirmed faces among `records` as Metadata Working Group regions, and their names as
/// keywords. `content` is the photo's file. Fails as decodePhoto does.
Expected<QByteArray> encodeXmpSidecar(const std::vector<FaceRecord>& records, const QByteArray& content);

} // namespace ef
