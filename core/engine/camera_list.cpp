#include "core/engine/camera_list.h"

#include "core/engine/v4l2_shim.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace ef {
namespace {

bool isGreyFormat(const QCameraFormat& format)
{
    return format.pixelFormat() == QVideoFrameFormat::Format_Y8 ||
           format.pixelFormat() == QVideoFrameFormat::Format_Y16;
}

bool isInfrared(const QCameraDevice& device)
{
    return std::ranges::all_of(device.videoFormats(), isGreyFormat) ||
           device.description().contains(QRegularExpression("\\bIR\\b"));
}

/// The UVC driver joins the product's name and the interface's, which repeats it, and truncates both to 31 bytes.
QString getProductName(const QCameraDevice& device)
{
    const QString description = device.description().simplified();
    const QString product = description.section(':', 0, 0);
    const QString firstWord = description.section(':', 1).trimmed().section(' ', 0, 0);
    return product.startsWith(firstWord) && !product.isEmpty() ? product : description;
}

} // namespace

QList<CameraInfo> describeCameras(const QList<QCameraDevice>& devices)
{
    std::vector<std::pair<int, CameraInfo>> ranked;
    QStringList names;
    for (const QCameraDevice& device : devices) {
        if (device.videoFormats().isEmpty())
            continue;
        const bool infrared = isInfrared(device);
        names << (infrared ? QObject::tr("%1 (infrared)").arg(getProductName(device)) : getProductName(device));
        ranked.emplace_back(infrared ? 2 : static_cast<int>(hasFrameSizeRange(device.id())),
                            CameraInfo{device, names.back()});
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<int, CameraInfo>::first);
    QList<CameraInfo> cameras;
    for (auto& [rank, camera] : ranked) {
        if (names.count(camera.label) > 1)
            camera.label += QString(" (%1)").arg(QFileInfo(QString::fromUtf8(camera.device.id())).fileName());
        cameras << camera;
    }
    return cameras;
}

QCameraFormat selectCameraFormat(const QCameraDevice& device)
{
    return std::ranges::max(device.videoFormats(), {}, [](const QCameraFormat& format) {
        return std::tuple(!isGreyFormat(format), std::min(29.0F, format.maxFrameRate()),
                          -std::abs(format.resolution().height() - 720));
    });
}

} // namespace ef
