#include "core/image/codecs/decoders.h"
#include "core/image/exif.h"

#include <QBuffer>
#include <QImageReader>
#include <QtEndian>

#include <climits>

namespace ef {
namespace {

constexpr int bmpFileHeaderSize = 14;
constexpr int bmpPixelOffsetField = 10;

qint64 readBmpField(const QByteArray& bytes, int offset)
{
    return offset + 4 <= bytes.size() ? qFromLittleEndian<quint32>(bytes.data() + offset) : 0;
}

/// Qt misreads the 52- and 56-byte headers of Photoshop and GIMP. They are prefixes of the 108-byte one.
QByteArray extendBmpHeader(QByteArray bytes)
{
    constexpr quint32 extendedSize = 108;
    const qint64 size = bytes.startsWith("BM") ? readBmpField(bytes, bmpFileHeaderSize) : 0;
    if ((size != 52 && size != 56) || bytes.size() < bmpFileHeaderSize + size)
        return bytes;
    bytes.insert(bmpFileHeaderSize + size, extendedSize - size, '\0');
    qToLittleEndian(extendedSize, bytes.data() + bmpFileHeaderSize);
    qToLittleEndian(static_cast<quint32>(readBmpField(bytes, bmpPixelOffsetField) + extendedSize - size),
                    bytes.data() + bmpPixelOffsetField);
    return bytes;
}

/// Qt leaves the missing rows of a BMP unset and reports success.
bool isBmpTruncated(const QByteArray& bytes, QSize size)
{
    if (readBmpField(bytes, bmpFileHeaderSize) < 40)
        return false;
    const bool isUncompressed = readBmpField(bytes, 30) == 0 || readBmpField(bytes, 30) == 3;
    const qint64 rowBytes = (size.width() * (readBmpField(bytes, 28) & 0xFFFF) + 31) / 32 * 4;
    return bytes.size() < readBmpField(bytes, bmpPixelOffsetField) +
                              (isUncompressed ? rowBytes * size.height() : readBmpField(bytes, 34));
}

/// Whether a TIFF file starts with a reduced copy of its image, as the RAW files of most cameras do.
bool startsWithThumbnail(const QByteArray& bytes)
{
    constexpr quint16 subfileTypeTag = 254;
    return (readTiffTag(bytes, subfileTypeTag).value_or(0) & 1) != 0;
}

/// A QImageReader that is positioned at the main image of a file in memory.
struct MemoryImageReader {
    explicit MemoryImageReader(const QByteArray& bytes) : isThumbnail(startsWithThumbnail(bytes))
    {
        // Our own limit on pixels replaces Qt's on bytes, which refuses a 48-megapixel photo.
        [[maybe_unused]] static const bool isLimitRaised = (QImageReader::setAllocationLimit(4096), true);
        buffer.setData(extendBmpHeader(bytes));
        reader.setDevice(&buffer);
        reader.setDecideFormatFromContent(true);
        reader.setAutoTransform(true);
        if (isThumbnail && reader.imageCount() > 1) {
            const int thumbnailWidth = reader.size().width();
            isThumbnail = !reader.jumpToImage(1) || reader.size().width() <= thumbnailWidth;
        }
    }

    /// Qt gives the height of a top-down BMP as it is stored: negative.
    [[nodiscard]] QSize getSize() const
    {
        const QSize size = reader.size();
        return size.width() > 0 ? QSize(size.width(), std::abs(std::max(size.height(), -INT_MAX))) : size;
    }

    QBuffer buffer;
    QImageReader reader;
    bool isThumbnail;
};

std::optional<ImageHeader> readQtHeader(const QByteArray& bytes)
{
    const MemoryImageReader source(bytes);
    const QByteArray format = source.reader.format();
    // A TGA header resembles a cursor file's, and neither cursors nor drawings are photos.
    if (format.isEmpty() || format == "ico" || format == "tga" || format.startsWith("svg"))
        return std::nullopt;
    const int depth = QImage::toPixelFormat(source.reader.imageFormat()).bitsPerPixel();
    return ImageHeader{format.toUpper(), source.getSize(), std::max(4, depth / 8)};
}

DecodedImage decodeWithQt(const QByteArray& bytes, int /*maxReduction*/)
{
    MemoryImageReader source(bytes);
    if (source.isThumbnail)
        return {.image = {}, .unsupportedFeature = "an unknown RAW format behind a thumbnail"};
    if (bytes.startsWith("BM") && isBmpTruncated(bytes, source.getSize()))
        return {};
    const QImage image = source.reader.read();
    if (const QByteArrayView exif = findExifChunk(bytes); !exif.isEmpty())
        return {image, readExifOrientation(exif)};
    // ImageMagick and Exiv2 store it in a PNG's text, as a name, a length and hexadecimal digits.
    const QString profile = image.text("Raw profile type exif") + image.text("Raw profile type APP1");
    return {image, readExifOrientation(QByteArray::fromHex(profile.simplified().section(' ', 2).toLatin1()))};
}

} // namespace

const Decoder qtDecoder{readQtHeader, decodeWithQt};

} // namespace ef
