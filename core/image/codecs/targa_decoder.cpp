#include "core/image/codecs/decoders.h"

#include <QBuffer>

#include <memory>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#include <stb/stb_image.h>

namespace ef {
namespace {

QSize readTargaSize(const QByteArray& bytes)
{
    int width = -1;
    int height = -1;
    stbi_info_from_memory(getUnsignedData(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr);
    return {width, height};
}

std::optional<ImageHeader> readTargaHeader(const QByteArray& bytes)
{
    const QSize size = readTargaSize(bytes);
    return size.isValid() ? std::optional(ImageHeader{"TGA", size}) : std::nullopt;
}

/// stb_image leaves pixels unset when the data runs out, so its reads go through here, where that shows.
struct TargaStream {
    QBuffer buffer;
    bool isTruncated = false;

    static int read(void* self, char* data, int size)
    {
        auto& stream = *static_cast<TargaStream*>(self);
        const int count = static_cast<int>(std::max<qint64>(0, stream.buffer.read(data, size)));
        // Only the read-ahead into its own small buffer may come up short.
        stream.isTruncated |= count == 0 || (count < size && size != sizeof(stbi__context::buffer_start));
        return count;
    }
    static void skip(void* self, int size) { static_cast<TargaStream*>(self)->buffer.skip(size); }
    static int atEnd(void* self) { return static_cast<TargaStream*>(self)->buffer.atEnd() ? 1 : 0; }
};

DecodedImage decodeTarga(const QByteArray& bytes, int /*maxReduction*/)
{
    constexpr int maxRunLength = 128;
    const QSize size = readTargaSize(bytes);
    if (qint64{size.width()} * size.height() > bytes.size() * maxRunLength / 2)
        return {};
    TargaStream stream;
    stream.buffer.setData(bytes);
    stream.buffer.open(QIODevice::ReadOnly);
    const stbi_io_callbacks callbacks{TargaStream::read, TargaStream::skip, TargaStream::atEnd};
    int width = 0;
    int height = 0;
    // Alpha is dropped: many writers leave that channel at zero.
    std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_callbacks(&callbacks, &stream, &width, &height, nullptr, 3), stbi_image_free);
    if (!pixels || stream.isTruncated)
        return {};
    stbi_uc* data = pixels.release();
    return {QImage(data, width, height, qsizetype{width} * 3, QImage::Format_RGB888, stbi_image_free, data)};
}

} // namespace

const Decoder targaDecoder{readTargaHeader, decodeTarga};

} // namespace ef
