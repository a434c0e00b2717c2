#include "core/workflows/identify.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/subspace/nearest_neighbours.h"
#include "core/workflows/face_quality.h"

#include <ranges>

namespace ef {

namespace {

constexpr int candidateCount = 5;

/// Sets the fields of `result` that follow from the normalised score of its best candidate.
void decideVerdict(Identification& result, bool isFace, float score, const Calibration& calibration,
                   double strangerRate, bool alwaysNames)
{
    const MatchDecision decision = calibration.decideMatch(score, strangerRate);
    result.margin = score - calibration.getThreshold(strangerRate);
    result.confidence = isFace ? calibration.computeConfidence(score) : 0;
    if (alwaysNames || (isFace && decision == MatchDecision::Match))
        result.verdict = Verdict::Known;
    else
        result.verdict = isFace ? Verdict::Unknown : Verdict::NotAFace;
    result.isProbable = result.verdict == Verdict::Unknown && decision == MatchDecision::Uncertain;
}

} // namespace

QString getVerdictName(Verdict verdict)
{
    constexpr std::array names{"known", "unknown", "not-a-face"};
    return names[std::to_underlying(verdict)];
}

QString Identification::getDisplayLabel() const
{
    if (verdict == Verdict::Known)
        return getName();
    if (isProbable)
        return QObject::tr("Probably %1?").arg(getSuggestion());
    if (verdict == Verdict::NotAFace)
        return QObject::tr("Not a face");
    return isTurnedAway ? QObject::tr("Unknown, turned away") : QObject::tr("Unknown");
}

QString formatConfidence(float confidence)
{
    return formatPercent(std::min(confidence, 0.99F), 0);
}

FaceDetails getProbeDetails(Method method, RegionPolicy region)
{
    return {region, method->input == MethodInput::Embedding ? std::optional(MirrorAveraging::On) : std::nullopt};
}

FacePtr findClosestFace(const Library& library, const Eigenspace& space, int person, const RowVector& weights)
{
    const Settings& settings = library.getSettings();
    const std::vector<int>& indices = library.getFaceIndices(person);
    const Matrix candidates = settings.selectComponents(gatherRows(space.weights.leftCols(weights.size()), indices));
    return library.getGallery()
        .faces[indices[findNearestRows(candidates, settings.selectComponents(weights), 1).front()]];
}

std::vector<Identification> identify(const ModelCache& models, const Faces& faces, Method method,
                                     const TaskContext& task, const IdentifyOptions& options)
{
    const Library& library = models.getLibrary();
    std::vector<Identification> results(faces.size());
    for (const auto& [result, face] : std::views::zip(results, faces)) {
        result.face = face;
        result.method = method;
        result.isTurnedAway = isProfile(*face);
    }
    if (library.isEmpty() || faces.empty())
        return results;

    const EigenspacePtr space = models.getEigenspace(task);
    const RecogniserPtr recogniser = models.getRecogniser(method, task);
    const ProbeScores assessment = recogniser->assess(faces, task);
    const int componentCount = std::min(library.getSettings().componentCount, space->getComponentCount());
    const Eigenspace::Projection projection =
        space->projectFaces(faces, componentCount, componentCount + library.getSettings().droppedCount, task);
    for (int index = 0; index < getElementCount(faces); ++index) {
        Identification& result = results[index];
        const std::vector<int> best = findTopKIndices(assessment.scores.row(index), candidateCount);
        for (const int person : best)
            result.candidates.push_back({library.getPersonNames()[person], assessment.scores(index, person),
                                         findClosestFace(library, *space, person, projection.weights.row(index))});
        result.componentCount = componentCount;
        result.distanceFromSpace = projection.distances[index];
        result.faceThreshold = recogniser->getFaceThreshold().transform(
            [&](float calibrated) { return options.faceThreshold.value_or(calibrated); });
        const bool isFace =
            (result.isTurnedAway && !options.faceThreshold) ||
            (result.faceThreshold ? result.distanceFromSpace <= *result.faceThreshold : assessment.isFace(index));
        decideVerdict(result, isFace, assessment.normalisedScores(index, best.front()), recogniser->getCalibration(),
                      library.getSettings().strangerRate, options.alwaysNames);
        if (const int faceIndex = library.findFaceIndex(*result.face); faceIndex >= 0)
            result.enrolledName = library.getRecords()[faceIndex].person;
    }
    return results;
}

Expected<std::vector<Identification>> identifyPhoto(const ModelCache& models, const PhotoSource& source, Method method,
                                                    RegionPolicy region, const IdentifyOptions& options,
                                                    const TaskContext& task)
{
    FaceDetails details = region;
    details.keepsEmbeddingCrop = method->input == MethodInput::Embedding;
    return extractFaces(source, models.getLibrary().getFraming(), task, details)
        .transform([&](const PhotoFaces& extracted) {
            std::vector<Identification> results = identify(models, extracted.faces, method, task, options);
            for (Identification& result : results) {
                auto face = std::make_shared<Face>(*result.face);
                face->embeddingCrop.release();
                result.face = std::move(face);
            }
            return results;
        });
}

std::vector<PhotoResult> identifyPhotos(const ModelCache& models, const std::vector<PhotoSource>& sources,
                                        Method method, const IdentifyOptions& options, const TaskContext& task)
{
    std::vector<PhotoResult> results(sources.size());
    const TaskContext photoTask = task.copyWithoutProgress();
    const auto identifySource = [&](int index) {
        PhotoResult& result = results[index];
        result.path = sources[index].path;
        const auto faces = identifyPhoto(models, sources[index], method, RegionPolicy::Keep, options, photoTask);
        if (faces)
            result.faces = *faces;
        else
            result.error = getErrorMessage(faces.error());
    };
    parallelFor(getElementCount(sources), identifySource, task,
                sources.size() > 1 ? QObject::tr("Identifying") : QString());
    return results;
}

} // namespace ef
