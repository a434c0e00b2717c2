#pragma once

#include <QCameraDevice>

namespace ef {

struct CameraInfo {
    QCameraDevice device;
    QString label; ///< Unique in its list.
};

/// The devices that have a usable format: colour cameras first, then virtual ones, then infrared ones.
QList<CameraInfo> describeCameras(const QList<QCameraDevice>& devices);

/// Colour at full speed and about 720p: more pixels add nothing for faces this near. `device` must have a format.
QCameraFormat selectCameraFormat(const QCameraDevice& device);

} // namespace ef
