#include "ui/pages/live/camera_box.h"

#include <QSettings>

namespace ef::ui {
namespace {

/// It holds a label, since device numbers depend on the order of plugging in.
constexpr auto cameraSettingsKey = "camera";

} // namespace

CameraBox::CameraBox(FrameSource& source) : m_source(source)
{
    setObjectName("cameraBox");
    setAccessibleName(tr("Camera"));
    setSizeAdjustPolicy(AdjustToContents);
    setMaximumWidth(320);
    connect(&source, &FrameSource::camerasChanged, this, &CameraBox::listCameras);
    connect(this, &QComboBox::activated, this, &CameraBox::applyChoice);
}

void CameraBox::listCameras()
{
    const QList<CameraInfo> cameras = m_source.listCameras();
    clear();
    for (const CameraInfo& camera : cameras)
        addItem(camera.label, camera.device.id());
    setEnabled(!cameras.isEmpty());
    if (cameras.isEmpty())
        addItem(tr("No camera"));
    const QByteArray runningId = m_source.getCameraId();
    setCurrentIndex(std::max(0, runningId.isEmpty() ? findText(QSettings().value(cameraSettingsKey).toString())
                                                    : findData(runningId)));
}

void CameraBox::applyChoice()
{
    QSettings().setValue(cameraSettingsKey, currentText());
    if (!m_source.getCameraId().isEmpty() && m_source.getCameraId() != getCameraId())
        m_source.startCamera(getCameraId());
}

} // namespace ef::ui
