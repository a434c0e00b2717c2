// Renders the screenshots of the docs from the sample. With --all, every page and tab in both themes, to look them
// over. Usage: make-screenshots DIRECTORY [--all] [--large] [--library LIBRARY] [--photo PHOTO] [--video VIDEO]
// [--album DIRECTORY]

#include "core/base/files.h"
#include "core/library/labelling.h"
#include "core/workflows/sample.h"
#include "tests/support/app_driver.h"
#include "ui/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QPainter>
#include <QTemporaryDir>
#include <QTest>

#include <iostream>

namespace {

using namespace ef;
using namespace ef::ui;

/// Some of the photos that the sample has not seen, as one group photo.
QString createGroupPhoto(const QTemporaryDir& temporaryDirectory)
{
    const std::vector<DemoProbe> photos = listDemoProbes();
    QImage group(720, 480, QImage::Format_RGB32);
    group.fill(0x3A3F47);
    QPainter painter(&group);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    for (int index = 0; index < 8; ++index)
        painter.drawImage(QRect(24 + index % 4 * 174, 30 + index / 4 * 224, 150, 183), QImage(photos[index].path));
    group.save(temporaryDirectory.filePath("group.png"));
    return temporaryDirectory.filePath("group.png");
}

void captureAllPages(const QCommandLineParser& options, const QString& suffix)
{
    const QTemporaryDir temporaryDirectory;
    AppDriver app(options.values("library"));
    if (options.isSet("large"))
        app.window.resize(1920, 1080);
    const auto captureWindow = [&](const QString& name, bool inDocs) {
        app.waitUntilIdle();
        if (inDocs || options.isSet("all"))
            saveImage(app.window.grab().toImage(),
                      options.positionalArguments().value(0) + '/' + name + suffix + ".png");
    };
    captureWindow("eigenfaces", true);
    app.window.showPage(PageId::Rebuild);
    captureWindow("rebuild", true);
    app.window.showPage(PageId::Identify);
    captureWindow("identify-empty", false);
    app.drop({options.isSet("photo") ? options.value("photo") : createGroupPhoto(temporaryDirectory)});
    captureWindow("identify", true);
    for (const QString tab : {"All methods", "Verify"}) {
        app.showTab("resultTabs", tab);
        captureWindow("identify-" + tab.section(' ', -1).toLower(), false);
    }
    app.window.showPage(PageId::Live);
    if (options.isSet("video")) {
        app.drop({options.value("video")});
        std::ignore = waitUntil([] { return false; }, 1500);
    }
    captureWindow("live", false);
    app.window.showPage(PageId::People);
    captureWindow("people", false);
    app.window.showPage(PageId::Evaluate);
    app.click("holdoutButton");
    app.waitUntilIdle();
    for (const QString tab : {"Accuracy", "Mistakes", "Choosing K", "Strangers", "Each step"}) {
        app.showTab("reportTabs", tab);
        captureWindow("evaluate-" + tab.section(' ', -1).toLower(), tab == "Choosing K");
    }
    app.click("ladderButton");
    captureWindow("ladder", true);
    app.window.showPage(PageId::Explore);
    for (const QString tab : {"Every step", "How PCA works", "Project", "Pairs", "Edit", "Generate", "Morph", "Map",
                              "Compress", "Repair", "Find faces"}) {
        app.showTab("toolTabs", tab);
        if (tab == "Repair")
            app.click("maskEyesButton");
        if (tab == "Find faces")
            app.click("heatMapBox");
        captureWindow(tab.toLower().replace(' ', '-'),
                      QStringList{"Every step", "How PCA works", "Pairs", "Edit", "Map", "Repair"}.contains(tab));
    }
}

/// The import preview and the naming of `directory`; without one, of the sample's photos as an album.
void captureAlbum(const QCommandLineParser& options, const QString& suffix)
{
    AppDriver app;
    if (options.isSet("large"))
        app.window.resize(1920, 1080);
    const auto capture = [&](QWidget* widget, const QString& name, bool inDocs) {
        app.waitUntilIdle();
        // Thumbnails are requested by painting, a few at a time.
        for (int round = 0; round < 20; ++round) {
            app.waitUntilIdle();
            std::ignore = widget->grab();
        }
        if (inDocs || options.isSet("all"))
            saveImage(widget->grab().toImage(), options.positionalArguments().value(0) + '/' + name + suffix + ".png");
    };
    const QString album =
        options.isSet("album") ? options.value("album") : QCoreApplication::applicationDirPath() + "/att_faces";
    app.drop({album});
    app.waitUntilIdle();
    capture(app.findOpenDialog(), "import", false);
    app.click("albumLayoutButton");
    app.click("importButton");
    app.waitUntilIdle();
    for (const auto& [index, group] : std::views::enumerate(listGroups(app.getLibrary())) | std::views::take(3))
        app.engine.createEditor().nameFaces({group.faceIds.begin(), group.faceIds.begin() + 2},
                                            QString("Person %1").arg(index + 1));
    capture(&app.window, "album", true);
    app.showTab("peopleTabs", "Named");
    for (int tab = 0; tab < 3; ++tab) {
        app.find<QTabWidget>("personTabs")->setCurrentIndex(tab);
        capture(&app.window, QString("album-person-%1").arg(tab), false);
    }
    app.clickTile("photoTiles", 0);
    QTest::keyClick(app.find<TileView>("photoTiles"), Qt::Key_Return);
    capture(app.findOpenDialog(), "album-photo", false);
    app.findOpenDialog()->reject();
    app.trigger("Libraries");
    capture(app.findOpenDialog(), "libraries", false);
    app.findOpenDialog()->reject();
    app.window.showPage(PageId::Identify);
    app.drop(findPhotosShowing(app.getLibrary(), {}) | std::views::take(20) | std::views::transform(&AlbumPhoto::path) |
             std::ranges::to<QStringList>());
    capture(&app.window, "identify-table", false);
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QCommandLineParser options;
    options.addOptions({{"all", "Every page, in both themes."},
                        {"large", "At 1920 x 1080."},
                        {"library", "In place of the sample.", "LIBRARY"},
                        {"album", "The album to scan.", "DIRECTORY"},
                        {"photo", "The photo to identify.", "PHOTO"},
                        {"video", "To play on the Live page.", "VIDEO"}});
    options.process(application);
    try {
        createDirectory(options.positionalArguments().value(0));
        AppDriver::prepareProgram();
        captureAlbum(options, {});
        captureAllPages(options, {});
        if (options.isSet("all")) {
            applyTheme(Theme::Dark);
            captureAlbum(options, "-dark");
            captureAllPages(options, "-dark");
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
