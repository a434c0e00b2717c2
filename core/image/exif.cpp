#include "core/image/exif.h"

#include <QtEndian>

namespace ef {

std::optional<quint32> readTiffTag(QByteArrayView tiff, quint16 tag)
{
    constexpr int entrySize = 12;
    constexpr int shortType = 3;
    const bool isLittleEndian = tiff.startsWith("II*");
    if (!isLittleEndian && !tiff.startsWith(QByteArrayView("MM\0*", 4)))
        return std::nullopt;
    const auto readInteger = [&]<typename Integer>(Integer outOfRangeValue, qint64 offset) {
        if (offset + qint64{sizeof(Integer)} > tiff.size())
            return outOfRangeValue;
        return isLittleEndian ? qFromLittleEndian<Integer>(tiff.data() + offset)
                              : qFromBigEndian<Integer>(tiff.data() + offset);
    };
    const qint64 directory = readInteger(quint32{}, 4);
    const int entryCount = readInteger(quint16{}, directory);
    for (int index = 0; index < entryCount; ++index) {
        const qint64 entry = directory + 2 + index * entrySize;
        if (readInteger(quint16{}, entry) == tag)
            return readInteger(quint16{}, entry + 2) == shortType ? readInteger(quint16{}, entry + 8)
                                                                  : readInteger(quint32{}, entry + 8);
    }
    return std::nullopt;
}

int readExifOrientation(QByteArrayView exif)
{
    constexpr quint16 orientationTag = 0x112;
    constexpr QByteArrayView prefix("Exif\0\0", 6);
    const quint32 orientation =
        readTiffTag(exif.startsWith(prefix) ? exif.sliced(prefix.size()) : exif, orientationTag).value_or(1);
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

QByteArrayView findExifChunk(QByteArrayView file)
{
    constexpr int headerSize = 8;
    const bool isPng = file.startsWith("\x89PNG");
    if (!isPng && !file.startsWith("RIFF"))
        return {};
    // A PNG chunk is its length, type, data and CRC. A RIFF chunk is its type, length and data, padded to even length.
    for (qint64 offset = isPng ? 8 : 12; offset + headerSize <= file.size();) {
        const qint64 length = isPng ? qFromBigEndian<quint32>(file.data() + offset)
                                    : qFromLittleEndian<quint32>(file.data() + offset + 4);
        if (offset + headerSize + length > file.size())
            break;
        if (file.sliced(offset + (isPng ? 4 : 0)).startsWith(isPng ? "eXIf" : "EXIF"))
            return file.sliced(offset + headerSize, length);
        offset += headerSize + length + (isPng ? 4 : length % 2);
    }
    return {};
}

} // namespace ef
