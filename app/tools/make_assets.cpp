#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/subspace/finder/training.h"
#include "core/workflows/sample.h"

#include <QCoreApplication>

#include <iostream>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    ef::setThreadCount();
    const QStringList arguments = QCoreApplication::arguments();
    try {
        if (arguments.value(1) == "sample") {
            ef::buildSample(arguments.value(2));
        } else if (arguments.value(1) == "finder") {
            ef::writeFile(ef::getFinderModelPath(), ef::fitFinder(ef::loadSampleCohort({}, {}).faces).toBytes());
        } else {
            std::cerr << "Usage: make-assets sample [PHOTOS]\n       make-assets finder\n";
            return 2;
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
