#include "tests/support/app_driver.h"

#include "core/base/parallel.h"
#include "ui/theme.h"
#include "ui/widgets/image_view.h"

#include <QAction>
#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QLoggingCategory>
#include <QMimeData>
#include <QSettings>
#include <QSlider>
#include <QTabWidget>
#include <QTemporaryDir>
#include <QTest>

namespace ef::ui {

bool waitUntil(const std::function<bool()>& condition, int timeoutMs)
{
    const QDeadlineTimer deadline(timeoutMs);
    QTimer tick;
    tick.start(20);
    QCoreApplication::processEvents();
    while (!condition() && !deadline.hasExpired())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return condition();
}

void AppDriver::prepareProgram()
{
    static const QTemporaryDir dataDirectory;
    qputenv("XDG_DATA_HOME", dataDirectory.path().toUtf8());
    // Where that variable means nothing, the directory is at least not the real program's.
    QCoreApplication::setApplicationName("eigenfaces-tests");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, dataDirectory.path());
    QCoreApplication::setOrganizationName("eigenfaces-tests");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QLoggingCategory::setFilterRules("default.debug=false");
    setThreadCount();
    applyTheme(Theme::Light);
}

AppDriver::AppDriver(const QStringList& arguments, SettingsPolicy settingsPolicy)
{
    if (settingsPolicy == SettingsPolicy::Reset) {
        QSettings().clear();
        QDir(getUntitledDirectory()).removeRecursively();
        window.showPage(PageId::Eigenfaces);
    }
    window.resize(1280, 720);
    window.start(arguments);
    window.show();
    waitUntilIdle();
}

QImage AppDriver::getImage(const QString& name) const
{
    return find<ImageView>(name)->getImage();
}

QSlider* AppDriver::findSlider(const QString& name) const
{
    return find<ValueSlider>(name)->findChild<QSlider*>();
}

QDialog* AppDriver::findOpenDialog() const
{
    const QList<QDialog*> dialogs = window.findChildren<QDialog*>();
    const auto open = std::ranges::find_if(dialogs, &QWidget::isVisible);
    if (open == dialogs.end())
        throw std::runtime_error("No dialog is open");
    return *open;
}

void AppDriver::clickTile(const QString& view, int index) const
{
    auto* tiles = find<TileView>(view);
    const QModelIndex tile = tiles->model()->index(index, 0);
    if (!waitUntil([&] { return tiles->visualRect(tile).isValid(); }, 5000))
        throw std::runtime_error("No such tile in " + view.toStdString());
    QTest::mouseClick(tiles->viewport(), Qt::LeftButton, {}, tiles->visualRect(tile).center());
}

void AppDriver::click(const QString& name, const QString& expectedText) const
{
    auto* target = find<QAbstractButton>(name);
    if (!target->isVisible() || !target->isEnabled() || (!expectedText.isEmpty() && target->text() != expectedText))
        throw std::runtime_error("Cannot click " + name.toStdString());
    QTest::mouseClick(target, Qt::LeftButton, {}, {10, target->height() / 2});
}

void AppDriver::slide(const QString& name, int value) const
{
    findSlider(name)->setValue(value);
}

void AppDriver::showTab(const QString& tabs, const QString& title) const
{
    auto* widget = find<QTabWidget>(tabs);
    for (int index = 0; index < widget->count(); ++index) {
        if (widget->tabText(index) == title) {
            widget->setCurrentIndex(index);
            QCoreApplication::processEvents();
            return;
        }
    }
    throw std::runtime_error("No tab is called " + title.toStdString());
}

void AppDriver::trigger(const QString& menuText) const
{
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->isEnabled() && action->text().remove('&').startsWith(menuText)) {
            action->trigger();
            return;
        }
    }
    throw std::runtime_error("No menu offers " + menuText.toStdString());
}

void AppDriver::drop(const QStringList& paths)
{
    QList<QUrl> urls;
    for (const QString& path : paths)
        urls << QUrl::fromLocalFile(path);
    QMimeData mime;
    mime.setUrls(urls);
    drop(mime);
}

void AppDriver::drop(const QMimeData& mime)
{
    const QPoint position = window.rect().center();
    QDragEnterEvent enter(position, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &enter);
    QDropEvent release(position, Qt::CopyAction, &mime, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window, &release);
}

void AppDriver::importDirectory(const QString& directory)
{
    drop({directory});
    waitUntilIdle();
    click("importButton");
}

void AppDriver::submitName(const QString& name) const
{
    QDialog* dialog = findOpenDialog();
    dialog->findChild<QComboBox*>()->setCurrentText(name);
    dialog->accept();
}

void AppDriver::submitPath(const QString& path) const
{
    QDialog* dialog = findOpenDialog();
    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
    dialog->accept();
}

void AppDriver::waitUntilIdle(int timeoutMs)
{
    if (!waitUntil([this] { return engine.isIdle() && window.getSession().getAnalysisService().isIdle(); }, timeoutMs))
        throw std::runtime_error("Timed out waiting for the engine and the requests to become idle");
    QCoreApplication::processEvents();
}

} // namespace ef::ui
