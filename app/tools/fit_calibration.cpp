// Fits the calibration files in resources/ from a directory with one subdirectory of photos for each person.
#include "app/tools/neural_fitting.h"
#include "app/tools/texture_fitting.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/network/resnet.h"
#include "core/workflows/sample.h"

#include <QCommandLineParser>
#include <QDir>

#include <iostream>

using namespace ef;

namespace {

QStringList readNames(const QString& path)
{
    try {
        const QStringList names = QString::fromUtf8(readFile(path)).split('\n', Qt::SkipEmptyParts);
        if (names.isEmpty())
            throw Error(ErrorCode::InvalidArgument, QObject::tr("it lists no people"));
        return names;
    } catch (const Error& error) {
        throw Error(error.getCode(), QObject::tr("Cannot use %1: %2.").arg(path, getErrorMessage(error)));
    }
}

template <typename Parameters>
void saveParameters(const Parameters& parameters, const QDir& outputDirectory)
{
    writeFile(outputDirectory.filePath(Parameters::fileName), encodeParameters(parameters));
    std::cout << Parameters::fileName << "\n  threshold coefficients: " << parameters.openSet.thresholdCoefficients
              << "\n  photo count slope: " << parameters.openSet.photoCountSlope
              << "\n  confidence coefficients: " << parameters.openSet.confidenceCoefficients << '\n';
}

void fitCalibration(const QString& inputDirectory, const QDir& outputDirectory, const QStringList& names)
{
    if (getDefaultDetector() != Detector::YuNet || !isResNetAvailable() || isSampleSynthetic())
        throw Error(ErrorCode::MissingAsset,
                    QObject::tr("Fitting needs a build with YuNet, the embedding network and the AT&T faces."));
    createDirectory(outputDirectory.path());
    const CalibrationDataset dataset = loadCalibrationDataset(inputDirectory, names);
    std::cout << "Fitting on " << dataset.size() << " people\n";
    saveParameters(fitNeuralParameters(dataset), outputDirectory);
    const TextureParameters texture = fitTextureParameters(dataset, loadSampleCohort({}, {}));
    saveParameters(texture, outputDirectory);
    std::cout << "  session similarities: " << texture.session.variedSimilarity << ' '
              << texture.session.sessionSimilarity << "\n  session offset: " << texture.session.thresholdOffset << '\n';
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addPositionalArgument("LFW_DIRECTORY", "One subdirectory of photos for each person.");
    parser.addPositionalArgument("OUTPUT_DIRECTORY", "Receives neural.calibration and texture.calibration.");
    parser.addOptions({{"people", "Fit only on the people in FILE, one name a line, to measure on the rest.", "FILE"},
                       {"threads", "Use N threads instead of every core.", "N", "0"}});
    parser.process(application);
    const QStringList directories = parser.positionalArguments();
    bool isNumber = false;
    const int threadCount = parser.value("threads").toInt(&isNumber);
    if (directories.size() != 2 || !isNumber || threadCount < 0)
        parser.showHelp(2);
    setThreadCount(threadCount);
    fitCalibration(directories[0], directories[1],
                   parser.isSet("people") ? readNames(parser.value("people")) : QStringList());
    return 0;
} catch (const std::exception& error) {
    std::cerr << "fit-calibration: " << error.what() << '\n';
    return 1;
}
