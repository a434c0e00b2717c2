#include "core/engine/frame_image.h"

#include <QScopeGuard>

#include <opencv2/imgproc.hpp>

#include <map>
#include <ranges>
#include <span>

namespace ef {
namespace {

struct PlaneLayout {
    int bits = 8;
    bool pairedChroma = false;
    cv::ColorConversionCodes conversion = cv::COLOR_YUV2BGRA_NV12;
    int chromaLineStep = 1; ///< 2 if there is chroma for every line, of which half is enough.
};

/// Null unless the frame is YUV in planes. Of those, Qt 6.4 drops 10 bits, shears odd widths and crashes on 4:2:2.
QImage convertPlanarFrame(QVideoFrame& frame)
{
    static const std::map<QVideoFrameFormat::PixelFormat, PlaneLayout> layouts{
        {QVideoFrameFormat::Format_YUV420P, {}},
        {QVideoFrameFormat::Format_YV12, {.conversion = cv::COLOR_YUV2BGRA_NV21}},
        {QVideoFrameFormat::Format_YUV422P, {.chromaLineStep = 2}},
        {QVideoFrameFormat::Format_YUV420P10, {.bits = 10}},
        {QVideoFrameFormat::Format_NV12, {.pairedChroma = true}},
        {QVideoFrameFormat::Format_NV21, {.pairedChroma = true, .conversion = cv::COLOR_YUV2BGRA_NV21}},
        {QVideoFrameFormat::Format_P010, {.bits = 16, .pairedChroma = true}},
        {QVideoFrameFormat::Format_P016, {.bits = 16, .pairedChroma = true}}};
    const auto found = layouts.find(frame.pixelFormat());
    const cv::Size chromaSize(frame.width() / 2, frame.height() / 2);
    if (found == layouts.end() || chromaSize.empty() || !frame.map(QVideoFrame::ReadOnly))
        return {};
    const auto unmap = qScopeGuard([&] { frame.unmap(); });
    const PlaneLayout& layout = found->second;
    const auto plane = [&](int index, cv::Size size, int channels, size_t lineStep) {
        return cv::Mat(size, CV_MAKETYPE(layout.bits > 8 ? CV_16U : CV_8U, channels),
                       const_cast<uchar*>(std::as_const(frame).bits(index)), lineStep * frame.bytesPerLine(index));
    };
    cv::Mat chroma;
    if (layout.pairedChroma)
        chroma = plane(1, chromaSize, 2, 1);
    else
        cv::merge(
            std::vector{plane(1, chromaSize, 1, layout.chromaLineStep), plane(2, chromaSize, 1, layout.chromaLineStep)},
            chroma);

    // OpenCV takes 8 bits in video range, with black at 16 and white at 235.
    const bool fullRange = frame.surfaceFormat().colorRange() == QVideoFrameFormat::ColorRange_Full;
    const double rangeScale = fullRange ? 219.0 / 255 : 1;
    const double gain = std::ldexp(rangeScale, 8 - layout.bits);
    cv::Mat luma;
    plane(0, chromaSize * 2, 1, 1).convertTo(luma, CV_8U, gain, fullRange ? 16 : 0);
    cv::Mat scaledChroma; // `chroma` may point into the read-only frame.
    chroma.convertTo(scaledChroma, CV_8U, gain, 128 * (1 - rangeScale));
    QImage image(luma.cols, luma.rows, QImage::Format_RGB32);
    cv::cvtColorTwoPlane(luma, scaledChroma, cv::Mat(luma.size(), CV_8UC4, image.bits()), layout.conversion);
#if QT_VERSION >= QT_VERSION_CHECK(6, 8, 0)
    // As toImage would.
    image = image.transformed(QTransform().rotate(static_cast<int>(frame.surfaceFormat().rotation())));
#endif
    return image;
}

} // namespace

QImage convertFrameToImage(QVideoFrame frame)
{
    // Qt versions differ on whether toImage applies these, so they are taken off the frame and applied here.
    const bool mirrored = frame.mirrored();
    frame.setMirrored(false);
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
    const int angle = static_cast<int>(frame.rotation());
    frame.setRotation(QtVideo::Rotation::None);
#else
    const int angle = frame.rotationAngle();
    frame.setRotationAngle(QVideoFrame::Rotation0);
#endif
    QImage image = convertPlanarFrame(frame);
    if (image.isNull())
        image = frame.toImage().convertToFormat(QImage::Format_RGB32);
    return image.transformed(QTransform().scale(mirrored ? -1 : 1, 1).rotate(angle));
}

QVideoFrame copyFrame(QVideoFrame frame)
{
    QVideoFrame copy(frame.surfaceFormat());
    if (!copy.map(QVideoFrame::WriteOnly) || !frame.map(QVideoFrame::ReadOnly))
        return {};
    for (int plane = 0; plane < std::min(frame.planeCount(), copy.planeCount()); ++plane) {
        const std::span source(std::as_const(frame).bits(plane), frame.mappedBytes(plane));
        const std::span target(copy.bits(plane), copy.mappedBytes(plane));
        // A compressed frame is one run of bytes. Otherwise the strides may differ.
        const bool isCompressed = frame.pixelFormat() == QVideoFrameFormat::Format_Jpeg;
        const auto sourceLines =
            source | std::views::chunk(isCompressed ? std::ssize(source) : frame.bytesPerLine(plane));
        const auto targetLines =
            target | std::views::chunk(isCompressed ? std::ssize(target) : copy.bytesPerLine(plane));
        for (const auto& [from, to] : std::views::zip(sourceLines, targetLines))
            std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
    }
    frame.unmap();
    copy.unmap();
    copy.setMirrored(frame.mirrored());
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
    copy.setRotation(frame.rotation());
#else
    copy.setRotationAngle(frame.rotationAngle());
#endif
    return copy;
}

} // namespace ef
