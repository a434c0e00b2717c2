#include "core/image/photo.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/photo_file.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QImageWriter>
#include <QPainter>

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

/// The metadata entry that tells the program's own outputs from a user's photos.
constexpr auto softwareKey = "Software";
constexpr auto softwareName = "Eigenfaces";

/// A BGRA view of a 32-bit image, without a copy. Writing through it requires that `image` is detached.
cv::Mat wrapAsBgra(const QImage& image)
{
    return {image.height(), image.width(), CV_8UC4, const_cast<uchar*>(image.constBits()),
            static_cast<size_t>(image.bytesPerLine())};
}

} // namespace

Expected<Photo> decodePhoto(const QByteArray& bytes, int side)
{
    return PhotoFile::openBytes(bytes).and_then([&](const PhotoFile& file) { return file.decode(side); });
}

Expected<Photo> loadPhoto(const PhotoSource& source, int side)
{
    return PhotoFile::open(source).and_then([&](const PhotoFile& file) { return file.decode(side); });
}

cv::Mat toBgr(const QImage& image)
{
    if (image.format() == QImage::Format_BGR888)
        return cv::Mat(image.height(), image.width(), CV_8UC3, const_cast<uchar*>(image.constBits()),
                       image.bytesPerLine())
            .clone();

    QImage opaque;
    if (image.hasAlphaChannel()) {
        opaque = QImage(image.size(), QImage::Format_RGB32);
        opaque.fill(Qt::white);
        QPainter(&opaque).drawImage(opaque.rect(), image);
    } else {
        opaque = image.convertToFormat(QImage::Format_RGB32);
    }
    if (opaque.isNull())
        throw std::bad_alloc();
    cv::Mat pixels;
    cv::cvtColor(wrapAsBgra(opaque), pixels, cv::COLOR_BGRA2BGR);
    return pixels;
}

QImage toImage(const cv::Mat& pixels)
{
    if (pixels.empty())
        return {};
    const bool grey = pixels.channels() == 1;
    QImage image(pixels.cols, pixels.rows, grey ? QImage::Format_Grayscale8 : QImage::Format_RGB32);
    if (grey)
        pixels.copyTo(cv::Mat(pixels.size(), CV_8UC1, image.bits(), image.bytesPerLine()));
    else
        cv::cvtColor(pixels, wrapAsBgra(image), cv::COLOR_BGR2BGRA);
    return image;
}

cv::Mat toGrey(const cv::Mat& pixels)
{
    if (pixels.channels() == 1)
        return pixels;
    cv::Mat grey;
    cv::cvtColor(pixels, grey, cv::COLOR_BGR2GRAY);
    return grey;
}

void resizeInto(QImage& target, const QImage& source)
{
    const QImage opaque = source.convertToFormat(QImage::Format_RGB32);
    const cv::Mat sourceView = wrapAsBgra(opaque);
    target.detach();
    const cv::Mat targetView = wrapAsBgra(target);
    cv::resize(sourceView, targetView, targetView.size(), 0, 0,
               sourceView.cols < 2 * targetView.cols ? cv::INTER_LINEAR : cv::INTER_AREA);
}

QByteArray encodeImage(const QImage& image, const char* format, int quality)
{
    QBuffer buffer;
    buffer.open(QIODevice::ReadWrite);
    QImageWriter writer(&buffer, format);
    writer.setQuality(quality);
    if (!writer.write(image))
        throw Error(ErrorCode::UnsupportedFormat,
                    QObject::tr("Cannot save a picture as \"%1\". Use .png or .jpg.").arg(QString::fromUtf8(format)));
    return buffer.data();
}

void checkImageOutputPath(const QString& path)
{
    checkReplaceable(path, QObject::tr("a PNG or JPEG picture that Eigenfaces wrote"),
                     [&] { return QImageReader(path).text(softwareKey) == softwareName; });
}

void saveImage(const QImage& image, const QString& path)
{
    checkImageOutputPath(path);
    QImage tagged = image;
    tagged.setText(softwareKey, softwareName);
    writeFile(path, encodeImage(tagged, QFileInfo(path).suffix().toLower().toUtf8().constData()));
}

QString getPhotoNameFilters()
{
    QStringList patterns;
    for (const QByteArray& format : QImageReader::supportedImageFormats())
        patterns << "*." + QString::fromLatin1(format);
    for (const char* suffix :
         {"avif", "heic", "heif", "hif", "jxl", "3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc",
          "mef",  "mos",  "mrw",  "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw"})
        patterns << "*." + QString::fromLatin1(suffix);
    return patterns.join(' ');
}

} // namespace ef
