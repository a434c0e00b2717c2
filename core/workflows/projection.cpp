#include "core/workflows/projection.h"

#include "core/base/text.h"
#include "core/face/extraction.h"
#include "core/recognition/weight_distance.h"

namespace ef {

PhotoProjection projectPhoto(const ModelCache& models, const PhotoSource& source, std::optional<float> faceThreshold,
                             const TaskContext& task)
{
    const Library& library = models.getLibrary();
    const PhotoFaces extracted = getValueOrThrow(extractFaces(source, library.getFraming(), task));
    FacePtr face =
        extracted.faces.empty() ? createPrecroppedFace(extracted.photo, library.getFraming()) : extracted.faces.front();
    // A library photo has the weights that export gives it, although import and identification detect differently.
    if (const int index = library.findFaceIndex(*face); index >= 0)
        face = library.getGallery().faces[index];
    const EigenspacePtr space = models.getEigenspace(task);
    const int componentCount = std::min(library.getSettings().componentCount, space->getComponentCount());
    const Eigenspace::Projection projection = space->projectFaces({face}, componentCount, componentCount, task);
    if (!faceThreshold)
        faceThreshold = models.getRecogniser(getBaselineMethod(), task)->getFaceThreshold();
    return {source.path, projection.weights, projection.distances[0], faceThreshold.value_or(0)};
}

BaselineDecision decideByBaseline(const Library& library, const EigenspacePtr& space, const FacePtr& face,
                                  int componentCount, const TaskContext& task)
{
    Settings settings = library.getSettings();
    settings.componentCount = componentCount;
    settings.droppedCount = 0;
    const RecogniserPtr recogniser =
        getBaselineMethod()->fit({library.getGallery(), settings, FitPurpose::Decisions, [&] { return space; }}, task);
    const Eigenspace::Projection projection = space->projectFaces({face}, componentCount, componentCount, task);
    int nearest = 0;
    const float distance =
        computeWeightDistances(projection.weights, space->weights.leftCols(componentCount)).minCoeff(&nearest);
    return {projection.distances[0], recogniser->getFaceThreshold().value_or(0), library.getRecords()[nearest],
            distance, convertScoreToDistance(recogniser->getCalibration().getThreshold(settings.strangerRate))};
}

QString formatWeights(const RowVector& weights, const QString& separator)
{
    QStringList texts;
    for (const float weight : weights)
        texts << QString::number(weight, 'g', 7);
    return texts.join(separator);
}

QByteArray encodeProjectionsCsv(const std::vector<PhotoProjection>& projections)
{
    QList<QStringList> lines{{"photo", "distance_from_face_space", "is_face"}};
    for (int component = 1; !projections.empty() && component <= projections.front().weights.size(); ++component)
        lines.front() << QString("w%1").arg(component);
    for (const PhotoProjection& projection : projections) {
        QStringList line{escapeCsvField(projection.path), QString::number(projection.distanceFromSpace, 'g', 7),
                         QString::number(projection.isFace() ? 1 : 0)};
        if (projection.weights.size() > 0)
            line << formatWeights(projection.weights, ",");
        lines << line;
    }
    return encodeCsv(lines);
}

} // namespace ef
