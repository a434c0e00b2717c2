#include "core/image/codecs/decoders.h"

#include <libraw/libraw.h>

#include <memory>

namespace ef {
namespace {

/// Null unless LibRaw finds sensor data.
std::unique_ptr<LibRaw> openRaw(const QByteArray& bytes)
{
    auto reader = std::make_unique<LibRaw>(LIBRAW_OPIONS_NO_MEMERR_CALLBACK | LIBRAW_OPIONS_NO_DATAERR_CALLBACK);
    if (reader->open_buffer(const_cast<char*>(bytes.constData()), bytes.size()) != LIBRAW_SUCCESS)
        reader.reset();
    return reader;
}

std::optional<ImageHeader> readRawHeader(const QByteArray& bytes)
{
    const std::unique_ptr<LibRaw> reader = openRaw(bytes);
    if (!reader)
        return std::nullopt;
    return ImageHeader{
        "RAW", {reader->imgdata.sizes.width, reader->imgdata.sizes.height}, 20, reader->imgdata.idata.filters != 0};
}

/// LibRaw ignores libjpeg's warnings, so the missing part of a lossy DNG would be grey.
bool isLossyDngTruncated(LibRaw& reader, const QByteArray& bytes)
{
    return QByteArray(reader.unpack_function_name()).startsWith("lossy_dng") &&
           bytes.lastIndexOf("\xFF\xD9") < bytes.lastIndexOf("\xFF\xD8\xFF");
}

DecodedImage decodeRaw(const QByteArray& bytes, int maxReduction)
{
    const std::unique_ptr<LibRaw> reader = openRaw(bytes);
    if (!reader || isLossyDngTruncated(*reader, bytes))
        return {};
    libraw_output_params_t& parameters = reader->imgdata.params;
    parameters.use_camera_wb = 1;
    parameters.half_size = maxReduction > 1 ? 1 : 0; // One pixel for each 2 x 2 cell needs no demosaicing.
    parameters.user_qual = 0;                        // Bilinear.
    int status = reader->unpack();
    if (status == LIBRAW_SUCCESS)
        status = reader->dcraw_process();
    if (status == LIBRAW_FILE_UNSUPPORTED)
        return {.image = {}, .unsupportedFeature = "its camera's compression"};
    if (status != LIBRAW_SUCCESS || reader->error_count() > 0)
        return {};
    int width = 0;
    int height = 0;
    int channelCount = 0;
    int bitDepth = 0;
    reader->get_mem_image_format(&width, &height, &channelCount, &bitDepth);
    if (channelCount != 1 && channelCount != 3)
        return {.image = {}, .unsupportedFeature = QString("%1 colour channels").arg(channelCount)};
    QImage image(width, height, channelCount == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    if (image.isNull() ||
        reader->copy_mem_image(image.bits(), static_cast<int>(image.bytesPerLine()), 0) != LIBRAW_SUCCESS)
        return {};
    return {image};
}

} // namespace

const Decoder rawDecoder{readRawHeader, decodeRaw};

} // namespace ef
