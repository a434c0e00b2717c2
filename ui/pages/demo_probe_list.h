#pragma once

#include "ui/session.h"

#include <QWidget>

namespace ef::ui {

/// Photos that were kept out of the sample. It shows only while the sample's people are in the library.
QWidget* createDemoProbeList(Session& session, const std::function<void(const PhotoSource&)>& identifyPhoto);

} // namespace ef::ui
