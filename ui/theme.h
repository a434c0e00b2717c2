#pragma once

#include <QColor>
#include <QIcon>

namespace ef::ui {

enum class Theme { System, Light, Dark };

struct Colours {
    QColor window, card, line, edge;
    QColor text, muted, faint;
    QColor accent, onAccent, tint;
    QColor warning, warningTint;
};

void applyTheme(Theme theme);
const Colours& getColours();

/// Okabe and Ito's colours, which colour-blind eyes tell apart. They repeat after seven.
QColor getSeriesColour(int index);

/// One of resources/icons, by name.
QIcon loadIcon(const QString& name);

} // namespace ef::ui
