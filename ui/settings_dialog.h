#pragma once

#include "core/engine/engine.h"

class QWidget;

namespace ef::ui {

/// How the open library turns faces into eigenfaces. Accepting it refits in the background.
void showSettings(QWidget* parent, Engine& engine);

} // namespace ef::ui
