#include "core/base/parallel.h"
#include "ui/main_window.h"
#include "ui/menus.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("eigenfaces");
    QApplication::setApplicationName("eigenfaces");
    QApplication::setApplicationVersion(EIGENFACES_VERSION);
    QApplication::setDesktopFileName("org.eigenfaces.Eigenfaces");
    // Qt's video back end reports every codec that it tries.
    QLoggingCategory::setFilterRules("default.debug=false");
    QCommandLineParser parser;
    parser.setApplicationDescription(QObject::tr("See how eigenfaces work, and recognise people with them."));
    parser.addPositionalArgument("library", QObject::tr("A library, or a folder of photos."), "[LIBRARY | FOLDER]");
    parser.addPositionalArgument("photos", QObject::tr("Photos to identify."), "[PHOTO...]");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(application);

    ef::setThreadCount();
    ef::ui::applySavedTheme();
    ef::Engine engine;
    ef::ui::MainWindow window(engine);
    window.start(parser.positionalArguments());
    window.show();
    return QApplication::exec();
}
