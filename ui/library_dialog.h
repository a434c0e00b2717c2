#pragma once

#include "ui/session.h"

namespace ef::ui {

/// The recent libraries, and every untitled one.
QStringList listKnownLibraries();

/// Notes the open library as the last and as a recent one.
void recordRecentLibrary(const DocumentState& state);

/// The library that was open last; empty for the sample.
QString getLastLibraryPath();

/// Lists the known libraries, to open, rename or delete them.
void showLibraries(QWidget* parent, Session& session);

} // namespace ef::ui
