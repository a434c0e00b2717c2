#pragma once

#include "ui/session.h"

#include <QAction>

class QMainWindow;

namespace ef::ui {

struct WindowActions {
    QAction* openDirectory = nullptr;
    QAction* openPhotos = nullptr;
    QAction* paste = nullptr;
    QList<QAction*> pages;
};

/// Fills the menu bar, and keeps the list of recent libraries. The window's own actions join File, Edit and View.
void addMenus(QMainWindow& window, Session& session, const WindowActions& actions);

void applySavedTheme();

} // namespace ef::ui
