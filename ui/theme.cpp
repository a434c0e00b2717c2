#include "ui/theme.h"

#include "core/base/files.h"

#include <QApplication>
#include <QStyle>
#include <QStyleHints>

#include <array>

namespace ef::ui {
namespace {

const Colours lightColours{0xF4F5F7, 0xFFFFFF, 0xE2E5EA, 0xCDD2DA, 0x1B2230, 0x5C6675,
                           0x98A0AC, 0x2563C9, 0xFFFFFF, 0xE3EDFC, 0xA84B00, 0xFDEBD8};
const Colours darkColours{0x15181D, 0x1E2229, 0x2C313A, 0x3D4450, 0xE8EBF0, 0xA0A9B7,
                          0x6A7381, 0x6CA8F5, 0x0E1A2C, 0x24354F, 0xF5A854, 0x45301A};
const Colours* currentColours = &lightColours;

bool isSystemDark()
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    return QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
#else
    static const bool dark = QApplication::palette().window().color().lightness() < 128;
    return dark;
#endif
}

} // namespace

void applyTheme(Theme theme)
{
    const bool systemDark = isSystemDark();
    currentColours = theme == Theme::Dark || (theme == Theme::System && systemDark) ? &darkColours : &lightColours;
    const Colours& colours = getColours();
    QPalette palette(colours.text, colours.card, colours.line, colours.edge, colours.edge, colours.text,
                     colours.onAccent, colours.card, colours.window);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.onAccent);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, colours.faint);

    QString sheet = QString::fromUtf8(readFile(":/style.qss"));
    const std::initializer_list<std::pair<const char*, QColor>> names{{"@window", colours.window},
                                                                      {"@card", colours.card},
                                                                      {"@line", colours.line},
                                                                      {"@edge", colours.edge},
                                                                      {"@text", colours.text},
                                                                      {"@muted", colours.muted},
                                                                      {"@faint", colours.faint},
                                                                      {"@accent", colours.accent},
                                                                      {"@onAccent", colours.onAccent},
                                                                      {"@tint", colours.tint},
                                                                      {"@warningTint", colours.warningTint},
                                                                      {"@warning", colours.warning}};
    for (const auto& [name, colour] : names)
        sheet.replace(name, colour.name());
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        // Where it is not installed, the system's font stands in.
        QFont font = QApplication::font();
        font.setFamilies({"Inter", font.family()});
        font.setPointSizeF(std::max(10.0, font.pointSizeF()));
        QApplication::setFont(font);
    }
    QApplication::setPalette(palette);
    qApp->setStyleSheet(sheet);
}

const Colours& getColours()
{
    return *currentColours;
}

QColor getSeriesColour(int index)
{
    constexpr std::array<QRgb, 7> palette{0x2F86C9, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0x8A8F98};
    return palette[index % palette.size()];
}

QIcon loadIcon(const QString& name)
{
    QIcon icon(":/icons/" + name + ".svg");
    icon.addFile(":/icons/" + name + ".svg", {}, QIcon::Selected); // Or Qt would tint it.
    return icon;
}

} // namespace ef::ui
