#pragma once

#include <QImage>
#include <QVideoFrame>

namespace ef {

/// Upright and as its source means it to be seen, from any pixel format. Any thread may call it.
QImage convertFrameToImage(QVideoFrame frame);

/// A frame that owns its bytes. A camera's frames point into driver buffers, which Qt 6.4 unmaps on stop and on unplug.
/// Invalid if `frame` cannot be mapped.
QVideoFrame copyFrame(QVideoFrame frame);

} // namespace ef
