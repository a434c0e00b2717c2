#include "core/image/codecs/decoders.h"

#include <jxl/decode_cxx.h>
#include <jxl/encode.h>

namespace ef {
namespace {

/// Reads up to the basic information, whose size is that of the upright image. Null if the file is damaged.
JxlDecoderPtr openJpegXl(const QByteArray& bytes, JxlBasicInfo& info)
{
    JxlDecoderPtr reader = JxlDecoderMake(nullptr);
    JxlDecoderSubscribeEvents(reader.get(), JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
    JxlDecoderSetInput(reader.get(), getUnsignedData(bytes), bytes.size());
    if (JxlDecoderProcessInput(reader.get()) != JXL_DEC_BASIC_INFO ||
        JxlDecoderGetBasicInfo(reader.get(), &info) != JXL_DEC_SUCCESS)
        reader.reset();
    return reader;
}

std::optional<ImageHeader> readJpegXlHeader(const QByteArray& bytes)
{
    const JxlSignature signature = JxlSignatureCheck(getUnsignedData(bytes), bytes.size());
    if (signature != JXL_SIG_CODESTREAM && signature != JXL_SIG_CONTAINER)
        return std::nullopt;
    ImageHeader header{.format = "JPEG XL", .bytesPerPixel = 20};
    if (JxlBasicInfo info; openJpegXl(bytes, info))
        header.size = QSize(static_cast<int>(info.xsize), static_cast<int>(info.ysize));
    return header;
}

/// The first frame of an animation.
DecodedImage decodeJpegXl(const QByteArray& bytes, int /*maxReduction*/)
{
    JxlBasicInfo info;
    const JxlDecoderPtr reader = openJpegXl(bytes, info);
    if (!reader || JxlDecoderProcessInput(reader.get()) != JXL_DEC_COLOR_ENCODING)
        return {};
    if (info.uses_original_profile == JXL_FALSE) {
        // A lossy image with an ICC profile is otherwise returned in linear light.
        JxlColorEncoding encoding;
        JxlColorEncodingSetToSRGB(&encoding, info.num_color_channels == 1 ? JXL_TRUE : JXL_FALSE);
        JxlDecoderSetPreferredColorProfile(reader.get(), &encoding);
    }
    QImage image(static_cast<int>(info.xsize), static_cast<int>(info.ysize),
                 info.alpha_bits > 0 ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
    const JxlPixelFormat format{4, JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN, 0};
    if (image.isNull() || JxlDecoderProcessInput(reader.get()) != JXL_DEC_NEED_IMAGE_OUT_BUFFER ||
        JxlDecoderSetImageOutBuffer(reader.get(), &format, image.bits(), image.sizeInBytes()) != JXL_DEC_SUCCESS ||
        JxlDecoderProcessInput(reader.get()) != JXL_DEC_FULL_IMAGE)
        return {};
    return {image};
}

} // namespace

const Decoder jpegXlDecoder{readJpegXlHeader, decodeJpegXl};

} // namespace ef
