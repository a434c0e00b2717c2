#pragma once

#include "ui/widgets/image_view.h"

namespace ef::ui {

/// The live picture. Up and Down choose a face, which leaves Left and Right to the video's controls.
class LiveView : public PhotoView {
    Q_OBJECT

public:
    LiveView();

signals:
    /// The selected box was clicked, or Enter was pressed.
    void selectionActivated();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace ef::ui
