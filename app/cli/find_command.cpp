#include "app/cli/commands.h"
#include "app/cli/photo_batch.h"
#include "core/subspace/finder/eigen_finder.h"
#include "core/subspace/finder/face_space_finder.h"
#include "core/workflows/detection_export.h"
#include "core/workflows/sample.h"

#include <QFileInfo>

namespace ef::cli {

namespace {

/// From a photo's path to detections in its original pixels.
using FaceFinder = std::function<std::vector<Detection>(const QString&)>;

FaceFinder adaptImageFinder(const std::function<std::vector<Detection>(const cv::Mat&)>& findInImage)
{
    return [findInImage](const QString& path) {
        const Photo photo = getValueOrThrow(loadPhoto({path}));
        return scaleDetections(findInImage(photo.pixels), photo.scale);
    };
}

FinderOptions parseFinderOptions(const CommandContext& context)
{
    FinderOptions options;
    options.minScale = context.getNumberOption("min-scale", FinderOptions::minScaleLimit, FinderOptions::maxScaleLimit,
                                               options.minScale);
    options.maxScale = context.getNumberOption("max-scale", options.minScale, FinderOptions::maxScaleLimit,
                                               std::max(options.minScale, options.maxScale));
    options.step = context.getNumberOption("step", FinderOptions::minStep, FinderOptions::maxStep, options.step);
    options.faceCount = context.getIntOption("faces", 1, 10'000, 0);
    return options;
}

FaceFinder createFaceFinder(const CommandContext& context, const FinderOptions& options)
{
    const QString defaultName = getDefaultDetector() == Detector::YuNet ? "yunet" : "haar";
    const QString name = context.hasOption("detector") ? context.getTextOption("detector") : defaultName;
    if (name == "yunet" || name == "haar")
        return [name](const QString& path) {
            return getValueOrThrow(findFacesInPhoto({path}, name == "haar" ? Detector::Haar : Detector::YuNet));
        };
    if (name == "eigen")
        return adaptImageFinder([options](const cv::Mat& image) { return findByEigenfaces(image, options).faces; });
    if (name != "plain" && name != "textbook")
        throw Error(ErrorCode::Usage, QObject::tr("--detector must be yunet, haar, eigen, plain or textbook."));
    const auto models =
        openModels(context, context.hasOption("library") ? context.getTextOption("library") : getSamplePath(),
                   [&](const ModelCache& opened) { std::ignore = opened.getEigenspace(context.getTask()); });
    return adaptImageFinder([=](const cv::Mat& image) {
        return findInFaceSpace(image, *models->getEigenspace(), models->getLibrary().getSettings().componentCount,
                               name == "plain" ? WindowError::Plain : WindowError::Textbook, options)
            .faces;
    });
}

} // namespace

void runFind(CommandContext& context)
{
    const QStringList photos = context.getArgumentsFrom(0);
    const FinderOptions options = parseFinderOptions(context);
    const QString output = context.hasOption("output") ? context.getTextOption("output") : QString();
    const QString cropDirectory = context.hasOption("crops") ? context.getTextOption("crops") : QString();
    if (!output.isEmpty() || !cropDirectory.isEmpty()) {
        if (photos.size() > 1 || QFileInfo(photos.front()).isDir())
            throw Error(ErrorCode::Usage, QObject::tr("--output and --crops take one photo."));
        if (!output.isEmpty())
            checkImageOutput(output, photos);
    }
    const FaceFinder findFacesIn = createFaceFinder(context, options);
    processPhotos(context, photos, [&](const QString& path) {
        std::vector<Detection> detections = findFacesIn(path);
        if (options.faceCount > 0 && getElementCount(detections) > options.faceCount)
            detections.resize(options.faceCount);
        QJsonArray faces;
        QStringList lines;
        for (const Detection& detection : detections) {
            faces << QJsonObject{{"box", encodeBox(detection.box)}, {"score", detection.score}};
            lines << QObject::tr("%1, score %2").arg(formatBox(detection.box)).arg(detection.score, 0, 'f', 2);
        }
        if (!output.isEmpty() || !cropDirectory.isEmpty()) {
            constexpr int unlimitedSide = 1 << 20;
            const cv::Mat original = getValueOrThrow(loadPhoto({path}, unlimitedSide)).pixels;
            if (!output.isEmpty())
                saveWithBoxes(original, detections, output);
            if (!cropDirectory.isEmpty())
                saveCrops(original, detections, cropDirectory, QFileInfo(path).completeBaseName());
        }
        return createFacesAnswer(faces, lines);
    });
}

} // namespace ef::cli
