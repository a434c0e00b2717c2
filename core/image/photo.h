#pragma once

#include "core/base/error.h"

#include <QImage>

#include <opencv2/core.hpp>

namespace ef {

constexpr int maxPhotoMegapixels = 250;

/// A photo before it is decoded: a file, or pixels from the clipboard, a drag or the camera.
struct PhotoSource {
    QString path; ///< Only a caption when there is an image.
    QImage image{};
};

/// An upright photo, shrunk if it was large.
struct Photo {
    cv::Mat pixels;    ///< 8-bit BGR.
    float scale = 1;   ///< Original pixels per pixel of `pixels`.
    QByteArray hash{}; ///< Of the file's bytes, or of the pixels if there was no file.
    QString path{};
};

/// Photos are halved while their longer side stays at least this large, which speeds up JPEG decoding.
constexpr int workingSide = 1400;

/// The error message is the cause alone, such as "the file is empty".
Expected<Photo> loadPhoto(const PhotoSource& source, int side = workingSide);
/// Without its hash and path.
Expected<Photo> decodePhoto(const QByteArray& bytes, int side = workingSide);

/// Deep copies between Qt and OpenCV. Mats are 8-bit grey or BGR; what is transparent becomes white.
cv::Mat toBgr(const QImage& image);
QImage toImage(const cv::Mat& pixels);
cv::Mat toGrey(const cv::Mat& pixels);
/// Fills a 32-bit image with an opaque one of any size, smoothly.
void resizeInto(QImage& target, const QImage& source);

QByteArray encodeImage(const QImage& image, const char* format, int quality = -1);

/// Throws Error if `path` holds anything but a PNG or JPEG file that saveImage wrote.
void checkImageOutputPath(const QString& path);

/// In the format that the path's suffix names, after checkImageOutputPath. Throws Error.
void saveImage(const QImage& image, const QString& path);

/// "*.jpg *.png ...", for file dialogs.
QString getPhotoNameFilters();

} // namespace ef
