#pragma once

#include <QByteArray>

#include <optional>

namespace ef {

/// The 16- or 32-bit value of `tag` in the first directory of a TIFF file or an EXIF block.
std::optional<quint32> readTiffTag(QByteArrayView tiff, quint16 tag);

/// 1 to 8; 1 if there is none. The block may start with "Exif\0\0".
int readExifOrientation(QByteArrayView exif);

/// The EXIF block of a PNG or WebP file, or else nothing.
QByteArrayView findExifChunk(QByteArrayView file);

} // namespace ef
