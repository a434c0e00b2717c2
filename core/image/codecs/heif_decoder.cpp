#include "core/image/codecs/decoders.h"

#include <QtEndian>

#include <libheif/heif.h>

#include <memory>

namespace ef {
namespace {

/// Renames every item reference among the boxes in [begin, end) but `dimg`, which lists an image's tiles.
void disableOptionalReferences(char* begin, const char* end, int depth = 0)
{
    constexpr int headerSize = 8;
    constexpr int fullHeaderSize = 12;
    while (end - begin >= fullHeaderSize) {
        const qint64 size = qFromBigEndian<quint32>(begin);
        if (size < headerSize || size > end - begin)
            return;
        const QByteArray type(begin + 4, 4);
        if (depth == 2 && type != "dimg")
            std::ranges::copy(std::string_view("free"), begin + 4);
        else if (depth < 2 && type == (depth == 0 ? "meta" : "iref"))
            disableOptionalReferences(begin + fullHeaderSize, begin + size, depth + 1);
        begin += size;
    }
}

class HeifFile {
public:
    explicit HeifFile(QByteArray bytes) : m_bytes(std::move(bytes))
    {
        if (tryParse())
            return;
        // libheif 1.15 refuses an auxiliary image or metadata that two images share, as in photos from iOS 18.
        char* data = m_bytes.data();
        disableOptionalReferences(data, data + m_bytes.size());
        tryParse();
    }

    /// Null if the file is damaged.
    [[nodiscard]] const heif_image_handle* getPrimaryImage() const { return m_handle.get(); }

private:
    bool tryParse()
    {
        m_context.reset(heif_context_alloc());
        heif_image_handle* primary = nullptr;
        if (heif_context_read_from_memory_without_copy(m_context.get(), m_bytes.constData(), m_bytes.size(), nullptr)
                .code == heif_error_Ok) {
            heif_context_get_primary_image_handle(m_context.get(), &primary);
        }
        m_handle.reset(primary);
        return primary != nullptr;
    }

    QByteArray m_bytes;
    std::unique_ptr<heif_context, decltype(&heif_context_free)> m_context{nullptr, heif_context_free};
    std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> m_handle{nullptr,
                                                                                      heif_image_handle_release};
};

std::optional<ImageHeader> readHeifHeader(const QByteArray& bytes)
{
    constexpr int signatureSize = 12;
    if (bytes.size() < signatureSize ||
        heif_check_filetype(getUnsignedData(bytes), signatureSize) == heif_filetype_no ||
        !QByteArray(heif_get_file_mime_type(getUnsignedData(bytes), signatureSize)).startsWith("image/"))
        return std::nullopt;
    ImageHeader header{.format = "HEIC", .bytesPerPixel = 10};
    const HeifFile file(bytes);
    if (const heif_image_handle* handle = file.getPrimaryImage())
        header.size = {heif_image_handle_get_width(handle), heif_image_handle_get_height(handle)};
    return header;
}

DecodedImage decodeHeif(const QByteArray& bytes, int /*maxReduction*/)
{
    const HeifFile file(bytes);
    if (file.getPrimaryImage() == nullptr)
        return {};
    const bool hasAlpha = heif_image_handle_has_alpha_channel(file.getPrimaryImage()) != 0;
    heif_image* decoded = nullptr;
    const heif_error error =
        heif_decode_image(file.getPrimaryImage(), &decoded, heif_colorspace_RGB,
                          hasAlpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, nullptr);
    if (error.code != heif_error_Ok)
        return {.image = {}, .unsupportedFeature = error.code == heif_error_Unsupported_feature ? error.message : ""};
    int stride = 0;
    const uint8_t* pixels = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    return {QImage(
        pixels, heif_image_get_width(decoded, heif_channel_interleaved),
        heif_image_get_height(decoded, heif_channel_interleaved), stride,
        hasAlpha ? QImage::Format_RGBA8888 : QImage::Format_RGB888,
        [](void* owner) { heif_image_release(static_cast<heif_image*>(owner)); }, decoded)};
}

} // namespace

const Decoder heifDecoder{readHeifHeader, decodeHeif};

} // namespace ef
