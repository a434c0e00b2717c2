#include "core/image/codecs/decoders.h"

#include <avif/avif.h>

#include <array>
#include <memory>

namespace ef {
namespace {

using AvifReader = std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)>;

/// Null if the file is damaged.
AvifReader parseAvif(const QByteArray& bytes)
{
    AvifReader reader(avifDecoderCreate(), avifDecoderDestroy);
    reader->strictFlags = AVIF_STRICT_DISABLED; // Early encoders left out boxes that are mandatory now.
    reader->ignoreExif = reader->ignoreXMP = AVIF_TRUE;
    reader->imageDimensionLimit = 0;
    if (avifDecoderSetIOMemory(reader.get(), getUnsignedData(bytes), bytes.size()) != AVIF_RESULT_OK ||
        avifDecoderParse(reader.get()) != AVIF_RESULT_OK)
        reader.reset();
    return reader;
}

std::optional<ImageHeader> readAvifHeader(const QByteArray& bytes)
{
    const avifROData data{getUnsignedData(bytes), static_cast<size_t>(bytes.size())};
    if (avifPeekCompatibleFileType(&data) == AVIF_FALSE)
        return std::nullopt;
    ImageHeader header{.format = "AVIF", .bytesPerPixel = 10};
    if (const AvifReader reader = parseAvif(bytes))
        header.size = QSize(static_cast<int>(reader->image->width), static_cast<int>(reader->image->height));
    return header;
}

int getAvifOrientation(const avifImage& image)
{
    // By mirroring (none, top to bottom, left to right), then by anticlockwise quarter turns, which come first.
    constexpr std::array<std::array<int, 4>, 3> orientations{{{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}}};
    const int mirroring = (image.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + (image.imir.mode & 1) : 0;
    return orientations[mirroring][(image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle & 3 : 0];
}

/// The first frame of an animation.
DecodedImage decodeAvif(const QByteArray& bytes, int /*maxReduction*/)
{
    const AvifReader reader = parseAvif(bytes);
    if (!reader || avifDecoderNextImage(reader.get()) != AVIF_RESULT_OK)
        return {};
    avifRGBImage target;
    avifRGBImageSetDefaults(&target, reader->image);
    QImage image(static_cast<int>(target.width), static_cast<int>(target.height),
                 reader->image->alphaPlane != nullptr ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
    target.depth = 8;
    target.pixels = image.bits();
    target.rowBytes = image.bytesPerLine();
    if (image.isNull() || avifImageYUVToRGB(reader->image, &target) != AVIF_RESULT_OK)
        return {};
    return {image, getAvifOrientation(*reader->image)};
}

} // namespace

const Decoder avifFormatDecoder{readAvifHeader, decodeAvif};

} // namespace ef
