#include "app/cli/commands.h"
#include "app/cli/photo_batch.h"
#include "core/base/files.h"
#include "core/subspace/reconstruction.h"
#include "core/subspace/rendering.h"
#include "core/workflows/library_access.h"
#include "core/workflows/projection.h"
#include "core/workflows/sample.h"

#include <mutex>
#include <ranges>

namespace ef::cli {

void runReconstruct(CommandContext& context)
{
    const QString output = context.getTextOption("output");
    const int requestedCount = context.getIntOption("components", 0, CommandContext::maxComponentOption, -1);
    checkImageOutput(output, context.getArgumentsFrom(0));
    const LibraryPtr library = openLibrary(context.getArgument(0), context.getTask());
    const ModelCache models(loadSampleCohort, raiseComponentCount(library, requestedCount),
                            {.file = context.getArgument(0)});
    const EigenspacePtr space = models.getEigenspace(context.getTask());
    const FacePtr face = requireMainFace(context.getArgument(1), space->framing, {}, context.getTask());
    const int index = library->findFaceIndex(*face);
    const RowVector pixels = space->computePixels(index >= 0 ? *library->getGallery().faces[index] : *face);
    const Reconstruction result =
        reconstruct(*space, projectFace(*space, pixels),
                    requestedCount < 0 ? library->getSettings().componentCount : requestedCount);
    reportComponentLimit(context, space->getComponentCount());
    saveImage(renderFace(result.pixels), output);
    context.print({{"components", result.componentCount}, {"mse", result.error.mse}, {"psnr", result.error.psnr}},
                  QObject::tr("K = %1, MSE %2, PSNR %3 dB")
                      .arg(result.componentCount)
                      .arg(result.error.mse, 0, 'f', 1)
                      .arg(result.error.psnr, 0, 'f', 1));
}

void runProject(CommandContext& context)
{
    const std::optional<float> faceThreshold = context.getThresholdOption("face-threshold");
    if (context.hasOption("csv"))
        checkOutputPath(context.getTextOption("csv"), OutputFormat::Csv);
    const auto models = openModels(context, context.getArgument(0), [&](const ModelCache& opened) {
        std::ignore = opened.getEigenspace(context.getTask());
    });
    std::mutex mutex;
    std::vector<PhotoProjection> projections;
    processPhotos(context, context.getArgumentsFrom(1), [&](const QString& photo) {
        const PhotoProjection projection = projectPhoto(*models, {photo}, faceThreshold);
        QJsonArray weights;
        for (const float weight : projection.weights)
            weights << weight;
        if (context.hasOption("csv")) {
            const std::scoped_lock lock(mutex);
            projections.push_back(projection);
        }
        const QString text = QObject::tr("%1 (%2 from face space at K = %3, threshold %4)")
                                 .arg(projection.isFace() ? QObject::tr("a face") : QObject::tr("not a face"))
                                 .arg(projection.distanceFromSpace, 0, 'f', 1)
                                 .arg(weights.size())
                                 .arg(projection.faceThreshold, 0, 'f', 1);
        return Answer{{{"weights", weights},
                       {"distance_from_face_space", projection.distanceFromSpace},
                       {"face_threshold", projection.faceThreshold},
                       {"is_face", projection.isFace()}},
                      text + "\n  " + formatWeights(projection.weights, " ")};
    });
    if (context.hasOption("csv")) {
        std::ranges::sort(projections, {}, &PhotoProjection::path);
        writeOutputFile(context.getTextOption("csv"), OutputFormat::Csv, encodeProjectionsCsv(projections));
    }
}

} // namespace ef::cli
