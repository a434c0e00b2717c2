#include "core/image/decoding.h"

#include "core/image/memory_budget.h"
#include "core/image/photo.h"

#include <QCoreApplication>
#include <QDir>
#include <QLibrary>
#include <QMimeDatabase>

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

/// The module's libraries take longer to load than a portrait takes to identify, so only a file that needs them does.
Expected<const Decoder* const*> loadModuleDecoders()
{
    const QDir programs(QCoreApplication::applicationDirPath());
    const QString name = EIGENFACES_CODECS_NAME;
    QLibrary library(programs.filePath(programs.exists(name) ? name : EIGENFACES_INSTALLED_CODECS "/" + name));
    if (const QFunctionPointer entryPoint = library.resolve("getModuleDecoders"))
        return reinterpret_cast<decltype(&getModuleDecoders)>(entryPoint)();
    return makeFailure(ErrorCode::MissingAsset,
                       QObject::tr("the decoders for its format cannot be loaded (%1)").arg(library.errorString()));
}

std::optional<EncodedImage> tryDecoder(const Decoder& decoder, const QByteArray& bytes)
{
    return decoder.readHeader(bytes).transform(
        [&](const ImageHeader& header) { return EncodedImage{bytes, &decoder, header}; });
}

cv::Mat applyExifOrientation(cv::Mat pixels, int orientation)
{
    // Orientations 5 to 8 are 1 to 4 after a transposition. The flip codes are OpenCV's.
    constexpr std::array flipCodes{1, -1, 0};
    if (orientation > 4)
        pixels = pixels.t();
    if (const int flipIndex = (orientation - 1) % 4; flipIndex > 0)
        cv::flip(pixels, pixels, flipCodes[flipIndex - 1]);
    return pixels;
}

bool canAllocate(qint64 byteCount)
{
    void* block = ::operator new(byteCount, std::nothrow);
    const bool isAllocated = block != nullptr;
    ::operator delete(block);
    return isAllocated;
}

std::unexpected<Error> makeOutOfMemoryFailure(QSize size)
{
    return makeFailure(
        ErrorCode::OutOfMemory,
        QObject::tr("there is not enough memory for its %1 x %2 pixels").arg(size.width()).arg(size.height()));
}

std::unexpected<Error> explainFailure(const ImageHeader& header, const DecodedImage& decoded, qint64 requiredBytes)
{
    const QString format = QString::fromLatin1(header.format);
    if (!decoded.unsupportedFeature.isEmpty())
        return makeFailure(
            ErrorCode::UnsupportedFormat,
            QObject::tr("this kind of %1 file is not supported: %2").arg(format, decoded.unsupportedFeature));
    // Decoders report a failed allocation as they do damage.
    if (!canAllocate(2 * requiredBytes))
        return makeOutOfMemoryFailure(header.size);
    return makeFailure(ErrorCode::Damaged, QObject::tr("the %1 data is damaged or cut short").arg(format));
}

} // namespace

Expected<EncodedImage> parseImage(const QByteArray& bytes)
{
    if (bytes.isEmpty())
        return makeFailure(ErrorCode::Damaged, QObject::tr("the file is empty"));
    const std::optional<EncodedImage> builtIn =
        tryDecoder(jpegDecoder, bytes).or_else([&] { return tryDecoder(qtDecoder, bytes); });
    // Most RAW files are TIFF files too.
    if (builtIn && builtIn->header.format != "TIFF")
        return *builtIn;
    static const Expected<const Decoder* const*> moduleDecoders = loadModuleDecoders();
    if (!moduleDecoders)
        return std::unexpected(moduleDecoders.error());
    for (const Decoder* const* decoder = *moduleDecoders; *decoder != nullptr; ++decoder) {
        if (const std::optional<EncodedImage> encoded = tryDecoder(**decoder, bytes))
            return *encoded;
    }
    if (builtIn)
        return *builtIn;
    return makeFailure(ErrorCode::UnsupportedFormat,
                       QObject::tr("it is not a photo in a known format (its content is %1)")
                           .arg(QMimeDatabase().mimeTypeForData(bytes).name()));
}

Expected<cv::Mat> decodeImage(const EncodedImage& encoded, int reduction)
{
    static MemoryBudget budget(1024);
    const QSize size = encoded.header.size;
    const qint64 pixelCount = size.isEmpty() ? 0 : qint64{size.width()} * size.height();
    const qint64 requiredBytes = pixelCount * encoded.header.bytesPerPixel + 3 * pixelCount / reduction / reduction;
    const MemoryBudget::Reservation reservation = budget.reserve(requiredBytes);
    try {
        const DecodedImage decoded = encoded.decoder->decode(encoded.bytes, reduction);
        if (decoded.image.isNull())
            return explainFailure(encoded.header, decoded, requiredBytes);
        const double appliedReduction =
            std::sqrt(static_cast<double>(pixelCount) / decoded.image.width() / decoded.image.height());
        const int remainingReduction =
            std::max(1, reduction >> std::clamp(cvRound(std::log2(std::max(1.0, appliedReduction))), 0, 3));
        return applyExifOrientation(reduceImage(decoded.image, remainingReduction), decoded.orientation);
    } catch (const std::bad_alloc&) {
        return makeOutOfMemoryFailure(size);
    } catch (const cv::Exception& error) {
        if (error.code != cv::Error::StsNoMem)
            throw;
        return makeOutOfMemoryFailure(size);
    }
}

cv::Mat reduceImage(const QImage& image, int reduction)
{
    // In bands, so that no second copy of a large image is made.
    constexpr int bandHeight = 64;
    if (reduction == 1 && image.height() <= 16 * bandHeight)
        return toBgr(image);
    cv::Mat pixels(std::max(1, image.height() / reduction), std::max(1, image.width() / reduction), CV_8UC3);
    for (int top = 0; top < pixels.rows; top += bandHeight) {
        const cv::Mat band = pixels.rowRange(top, std::min(pixels.rows, top + bandHeight));
        const QRect source(0, top * reduction, band.cols * reduction, band.rows * reduction);
        cv::resize(toBgr(image.copy(source)), band, band.size(), 0, 0, cv::INTER_AREA);
    }
    return pixels;
}

Expected<StoredGeometry> readStoredGeometry(const QByteArray& bytes)
{
    return parseImage(bytes).and_then([](const EncodedImage& encoded) -> Expected<StoredGeometry> {
        constexpr int maxReduction = 8;
        const DecodedImage decoded = encoded.decoder->decode(encoded.bytes, maxReduction);
        if (decoded.image.isNull())
            return makeFailure(ErrorCode::Damaged, QObject::tr("it cannot be decoded"));
        // LibRaw's header gives the size before its own rotation.
        const QSize size = encoded.header.size;
        const bool isTransposed = size.width() > size.height() && decoded.image.width() < decoded.image.height();
        return StoredGeometry{isTransposed ? size.transposed() : size, decoded.orientation};
    });
}

} // namespace ef
