#pragma once

#include <QImage>

#include <optional>

namespace ef {

struct ImageHeader {
    QByteArray format;            ///< Its name in messages, such as "JPEG".
    QSize size{};                 ///< Invalid if the header is damaged.
    int bytesPerPixel = 4;        ///< An estimate of the decoder's peak memory.
    bool supportsScaling = false; ///< Whether a reduced image is faster to decode.
};

struct DecodedImage {
    QImage image;                 ///< Null on failure.
    int orientation = 1;          ///< The EXIF orientation that remains to be applied.
    QString unsupportedFeature{}; ///< Set if the failure is not due to damage.
};

struct Decoder {
    /// Returns nullopt for a file of another format.
    std::optional<ImageHeader> (*readHeader)(const QByteArray& bytes);
    /// May divide both sides by a power of 2 up to `maxReduction`.
    DecodedImage (*decode)(const QByteArray& bytes, int maxReduction);
};

extern const Decoder jpegDecoder;
/// PNG, WebP, TIFF, BMP, GIF and the other formats of QImageReader.
extern const Decoder qtDecoder;

// The rest are in the codec module.
extern const Decoder avifFormatDecoder;
extern const Decoder heifDecoder;
extern const Decoder jpegXlDecoder;
extern const Decoder rawDecoder;
/// Qt's own reader refuses the many TGA files that have no footer or are compressed.
extern const Decoder targaDecoder;

/// The module's entry point: its decoders in the order in which to try them, terminated by null.
extern "C" [[gnu::visibility("default")]] const Decoder* const* getModuleDecoders();

inline const uint8_t* getUnsignedData(const QByteArray& bytes)
{
    return reinterpret_cast<const uint8_t*>(bytes.constData());
}

} // namespace ef
