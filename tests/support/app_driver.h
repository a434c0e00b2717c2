#pragma once

#include "ui/main_window.h"

#include <QDialog>

class QMimeData;
class QSlider;

namespace ef::ui {

constexpr int defaultTimeoutMs = 90'000; ///< In milliseconds.

/// The real window, used as a person would use it. Settings and untitled libraries go to a temporary directory.
class AppDriver {
public:
    /// Call once, before the first driver.
    static void prepareProgram();

    /// Of the settings and untitled libraries of earlier windows.
    enum class SettingsPolicy { Reset, Keep };

    /// Waits until the first library is on screen.
    explicit AppDriver(const QStringList& arguments = {}, SettingsPolicy settingsPolicy = SettingsPolicy::Reset);

    /// The widget with that object name, preferring one that is visible. Throws if there is none.
    template <typename Widget>
    [[nodiscard]] Widget* find(const QString& name) const
    {
        const QList<Widget*> found = window.findChildren<Widget*>(name);
        if (found.isEmpty())
            throw std::runtime_error("No widget has the object name " + name.toStdString());
        const auto visible = std::ranges::find_if(found, &QWidget::isVisible);
        return visible != found.end() ? *visible : found.front();
    }

    [[nodiscard]] QString getText(const QString& name) const { return find<QLabel>(name)->text(); }
    [[nodiscard]] const Library& getLibrary() const { return *engine.getState().library; }

    [[nodiscard]] QImage getImage(const QString& name) const;
    /// The QSlider inside the ValueSlider with that object name.
    [[nodiscard]] QSlider* findSlider(const QString& name) const;
    [[nodiscard]] QDialog* findOpenDialog() const;

    /// Throws unless the button is visible and enabled, and shows `expectedText` if that is given.
    void click(const QString& name, const QString& expectedText = {}) const;
    void clickTile(const QString& view, int index) const;
    void slide(const QString& name, int value) const;
    void showTab(const QString& tabs, const QString& title) const;
    void trigger(const QString& menuText) const;
    void drop(const QStringList& paths);
    void drop(const QMimeData& mime);
    /// Drops a directory, waits for its preview and accepts that as it is.
    void importDirectory(const QString& directory);

    /// Fills in and accepts the open dialog.
    void submitName(const QString& name) const;
    void submitPath(const QString& path) const;
    /// Waits until no work is left. Throws if that takes too long.
    void waitUntilIdle(int timeoutMs = defaultTimeoutMs);

    Engine engine;
    MainWindow window{engine};
};

/// Runs the event loop, without spinning, until the condition holds. False if it does not in time.
[[nodiscard]] bool waitUntil(const std::function<bool()>& condition, int timeoutMs = defaultTimeoutMs);

} // namespace ef::ui
