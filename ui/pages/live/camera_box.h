#pragma once

#include "core/engine/frame_source.h"

#include <QComboBox>

namespace ef::ui {

/// Lists the cameras, switches a running one at once, and remembers the choice.
class CameraBox : public QComboBox {
    Q_OBJECT

public:
    explicit CameraBox(FrameSource& source);

    void listCameras();
    /// Empty if there is no camera.
    [[nodiscard]] QByteArray getCameraId() const { return currentData().toByteArray(); }

private:
    void applyChoice();

    FrameSource& m_source;
};

} // namespace ef::ui
