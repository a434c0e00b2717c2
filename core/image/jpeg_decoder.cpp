#include "core/image/codecs/decoders.h"
#include "core/image/exif.h"

#include <jpeglib.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
// After jpeglib.h, whose configuration selects its message codes.
#include <jerror.h>

namespace ef {
namespace {

/// libjpeg fills missing data with grey and only warns. This reads its warnings to tell whether any pixel is missing.
class JpegReader {
public:
    explicit JpegReader(const QByteArray& bytes) : m_bytes(bytes)
    {
        m_state.err = jpeg_std_error(&m_errors);
        m_state.client_data = this;
        m_errors.error_exit = abortDecoding;
        m_errors.emit_message = handleMessage;
    }
    ~JpegReader() { jpeg_destroy_decompress(&m_state); }
    Q_DISABLE_COPY_MOVE(JpegReader)

    ImageHeader readHeader()
    {
        ImageHeader header{.format = "JPEG", .supportsScaling = true};
        if (tryCall([this] { parseHeader(); })) {
            header.size = QSize(static_cast<int>(m_state.image_width), static_cast<int>(m_state.image_height));
            // The coefficients of a progressive file are all held until its last scan.
            header.bytesPerPixel = 2 + (jpeg_has_multiple_scans(&m_state) != 0 ? 2 * m_state.num_components : 0);
        }
        return header;
    }

    DecodedImage decode(int maxReduction)
    {
        DecodedImage result;
        const bool isComplete = tryCall([&] {
            parseHeader();
            m_state.scale_denom = std::min(maxReduction, DCTSIZE);
            m_state.out_color_space = m_state.num_components == 4 ? JCS_CMYK : JCS_EXT_BGR;
            jpeg_start_decompress(&m_state);
            if (m_hasReachedEndOfFile && !hasAllScans())
                ERREXIT(&m_state, JERR_INPUT_EOF);
            readPixels(result.image);
        });
        if (!isComplete)
            return {.image = {}, .unsupportedFeature = getUnsupportedFeature()};
        for (auto* marker = m_state.marker_list; marker != nullptr && result.orientation == 1; marker = marker->next)
            result.orientation = readExifOrientation({marker->data, marker->data_length});
        return result;
    }

private:
    /// libjpeg reports an error by longjmp, so `action` must hold no object with a destructor across its calls.
    bool tryCall(const auto& action)
    {
        if (setjmp(m_errorTarget) != 0)
            return false;
        action();
        return true;
    }

    [[noreturn]] static void abortDecoding(j_common_ptr state)
    {
        std::longjmp(static_cast<JpegReader*>(state->client_data)->m_errorTarget, 1);
    }

    static void handleMessage(j_common_ptr common, int /*level*/)
    {
        auto& reader = *static_cast<JpegReader*>(common->client_data);
        const jpeg_decompress_struct& state = reader.m_state;
        const int code = common->err->msg_code;
        reader.m_hasReachedEndOfFile |= code == JWRN_JPEG_EOF;
        // At the end of the file libjpeg inserts an end marker. Before a real one, some encoders omit a few blocks.
        const bool lacksData = (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC) && state.unread_marker == JPEG_EOI;
        if (lacksData && (reader.m_hasReachedEndOfFile || state.input_iMCU_row + 1 < state.total_iMCU_rows))
            abortDecoding(common);
        // The arithmetic decoder does not warn of missing data.
        if (reader.m_hasReachedEndOfFile && state.arith_code != 0)
            abortDecoding(common);
    }

    void parseHeader()
    {
        // An interrupted copy can leave zeros in place of the rest, and they would decode as blocks.
        constexpr qsizetype maxTrailingZeroCount = 8;
        qsizetype size = m_bytes.size();
        while (m_bytes[size - 1] == 0)
            --size;
        jpeg_create_decompress(&m_state);
        jpeg_mem_src(&m_state, getUnsignedData(m_bytes), std::min(m_bytes.size(), size + maxTrailingZeroCount));
        jpeg_save_markers(&m_state, JPEG_APP0 + 1, 0xFFFF);
        jpeg_read_header(&m_state, TRUE);
    }

    [[nodiscard]] bool hasAllScans() const
    {
        for (int component = 0; component < m_state.num_components; ++component) {
            if (m_state.comp_info[component].quant_table == nullptr ||
                (m_state.coef_bits != nullptr &&
                 std::ranges::any_of(m_state.coef_bits[component], [](int missingBits) { return missingBits != 0; })))
                return false;
        }
        return true;
    }

    /// Whatever follows the last row is not read: phones put their own data there.
    void readPixels(QImage& image)
    {
        const bool isCmyk = m_state.out_color_space == JCS_CMYK;
        image = QImage(static_cast<int>(m_state.output_width), static_cast<int>(m_state.output_height),
                       isCmyk ? QImage::Format_RGB32 : QImage::Format_BGR888);
        for (int y = 0; y < image.height(); ++y) {
            uchar* row = image.scanLine(y);
            jpeg_read_scanlines(&m_state, &row, 1);
            // Adobe stores the inks inverted.
            for (uchar* ink = row; isCmyk && ink < row + 4 * image.width(); ink += 4)
                *reinterpret_cast<QRgb*>(ink) =
                    qRgb(ink[0] * ink[3] / 255, ink[1] * ink[3] / 255, ink[2] * ink[3] / 255);
        }
    }

    [[nodiscard]] QString getUnsupportedFeature() const
    {
        if (m_errors.msg_code == JERR_BAD_PRECISION)
            return QString("%1-bit samples").arg(m_state.data_precision);
        return m_errors.msg_code == JERR_SOF_UNSUPPORTED ? "lossless or hierarchical coding" : "";
    }

    const QByteArray& m_bytes;
    jpeg_decompress_struct m_state{};
    jpeg_error_mgr m_errors{};
    std::jmp_buf m_errorTarget{};
    bool m_hasReachedEndOfFile = false;
};

std::optional<ImageHeader> readJpegHeader(const QByteArray& bytes)
{
    return bytes.startsWith("\xFF\xD8") ? std::optional(JpegReader(bytes).readHeader()) : std::nullopt;
}

DecodedImage decodeJpeg(const QByteArray& bytes, int maxReduction)
{
    return JpegReader(bytes).decode(maxReduction);
}

} // namespace

const Decoder jpegDecoder{readJpegHeader, decodeJpeg};

} // namespace ef
