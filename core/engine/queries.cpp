#include "core/engine/queries.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/subspace/finder/eigen_finder.h"

#include <QFileInfo>

#include <ranges>

namespace ef {
namespace {

PhotoFaces loadFaces(const PhotoSource& source, const LibraryHeader& header, const TaskContext& task)
{
    Expected<PhotoFaces> result =
        extractFaces(source, header.framing, task, getProbeDetails(header.settings.method, RegionPolicy::Keep));
    if (!result)
        throw Error(
            result.error().getCode(),
            QObject::tr("Cannot read %1: %2.").arg(QFileInfo(source.path).fileName(), getErrorMessage(result.error())));
    return *std::move(result);
}

QImage renderHeatMap(const cv::Mat& similarity)
{
    QImage heatMap = toImage(similarity);
    heatMap.reinterpretAsFormat(QImage::Format_Indexed8);
    QList<QRgb> colours;
    for (int level = 0; level < 256; ++level)
        colours << qRgba(std::min(255, 20 + 3 * level / 2), 20 + level * level / 300, 70 - level / 5, 130 + level / 3);
    heatMap.setColorTable(colours);
    return heatMap.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

} // namespace

Query<AnalysedPhoto> createPhotoQuery(const PhotoSource& source, const LibraryHeader& header)
{
    return [=](const TaskContext& task) {
        const PhotoFaces result = loadFaces(source, header, task);
        return AnalysedPhoto{source, toImage(result.photo.pixels), result.photo.scale, result.faces,
                             createPrecroppedFace(result.photo, header.framing)};
    };
}

Query<std::vector<Identification>> createIdentifyQuery(const ModelCachePtr& models, const Faces& faces, Method method,
                                                       const IdentifyOptions& options)
{
    return [=](const TaskContext& task) { return identify(*models, faces, method, task, options); };
}

Query<std::vector<Identification>> createMethodComparisonQuery(const ModelCachePtr& models, const FacePtr& face,
                                                               const IdentifyOptions& options)
{
    return [=](const TaskContext& task) {
        std::vector<Identification> results;
        for (const Method method : listUsableMethods(nullptr, models->getLibrary().getGallery().countFacesPerPerson()))
            results.push_back(identify(*models, {face}, method, task, options).front());
        return results;
    };
}

Query<Verification> createVerifyQuery(const ModelCachePtr& models, const QString& name, const FacePtr& face)
{
    return [=](const TaskContext& task) {
        return verify(*models, name, face, {models->getLibrary().getSettings().method}, task);
    };
}

Query<Verification> createPairQuery(const ModelCachePtr& models, const FacePtr& face, const PhotoSource& other)
{
    return [=](const TaskContext& task) {
        const LibraryHeader& header = models->getLibrary().getHeader();
        const Faces faces = loadFaces(other, header, task).faces;
        if (faces.empty())
            throw Error(ErrorCode::NoFace,
                        QObject::tr("No face was found in %1.").arg(QFileInfo(other.path).fileName()));
        return comparePair(*models, face, faces.front(), {header.settings.method}, task);
    };
}

Query<BaselineDecision> createBaselineQuery(const EigenspaceSnapshot& snapshot, const FacePtr& face, int componentCount)
{
    return [=](const TaskContext& task) {
        return decideByBaseline(*snapshot.library, snapshot.space, face, componentCount, task);
    };
}

Query<PairDistances> createPairDistancesQuery(const EigenspaceSnapshot& snapshot, int componentCount)
{
    return [=](const TaskContext& task) {
        return computePairDistances(snapshot.library->getGallery(), snapshot.space->weights.leftCols(componentCount),
                                    task);
    };
}

Query<EigenspaceSnapshot> createLargerSpaceQuery(const EigenspaceSnapshot& snapshot, int componentCount)
{
    return [=](const TaskContext& task) {
        const ModelCache models(loadSampleCohort, snapshot.library, {.componentCount = componentCount});
        return EigenspaceSnapshot{snapshot.library, makeAsyncDeleted(models.getEigenspace(task)), snapshot.models};
    };
}

Query<Matrix> createAxisImagesQuery(const ModelCachePtr& models, Method method)
{
    return [=](const TaskContext& task) { return models->getRecogniser(method, task)->computeAxisImages(); };
}

Query<RowVector> createMapPositionQuery(const std::shared_ptr<const FaceMap>& faceMap, const FacePtr& face)
{
    return [=](const TaskContext&) { return faceMap->projectFace(face); };
}

Query<DetectorComparison> createFinderQuery(const QImage& image, const FinderOptions& options,
                                            std::optional<WindowError> errorKind, const EigenspacePtr& space,
                                            int componentCount)
{
    return [=](const TaskContext& task) {
        const cv::Mat pixels = toBgr(image);
        const FinderResult result = errorKind
                                        ? findInFaceSpace(pixels, *space, componentCount, *errorKind, options, task)
                                        : findByEigenfaces(pixels, options, task);
        return DetectorComparison{result.faces, findFaces(pixels, getDefaultDetector(), task),
                                  renderHeatMap(result.heatMap)};
    };
}

Query<LabelAudit> createAuditQuery(const ModelCachePtr& models)
{
    return [=](const TaskContext& task) { return auditLabels(*models, task); };
}

Query<FaceMap> createFaceMapQuery(const ModelCachePtr& models, Method method)
{
    return [=](const TaskContext& task) { return FaceMap(*models, method, task); };
}

Query<BatchIdentification> createBatchQuery(const ModelCachePtr& models, const QStringList& paths,
                                            const IdentifyOptions& options)
{
    return [=](const TaskContext& task) {
        std::vector<PhotoSource> sources;
        for (const LabelledFile& file : listPersonPhotos(paths, {}, task).files)
            sources.push_back({file.path});
        if (sources.empty())
            throw Error(ErrorCode::NoPhotos, QObject::tr("There are no photos there."));
        const Method method = models->getLibrary().getSettings().method;
        return BatchIdentification{models->getLibraryPointer(),
                                   identifyPhotos(*models, sources, method, options, task)};
    };
}

Query<BatchIdentification> createBatchUpdateQuery(const ModelCachePtr& models,
                                                  const std::shared_ptr<const BatchIdentification>& batch,
                                                  const IdentifyOptions& options)
{
    return [=](const TaskContext& task) {
        BatchIdentification updated{models->getLibraryPointer(), batch->photos};
        const auto updatePhoto = [&](int index) {
            std::vector<Identification>& results = updated.photos[index].faces;
            const auto faces = results | std::views::transform(&Identification::face) | std::ranges::to<Faces>();
            results = identify(*models, faces, models->getLibrary().getSettings().method, task, options);
        };
        parallelFor(getElementCount(updated.photos), updatePhoto, task);
        return updated;
    };
}

Query<Evaluation> createEvaluationQuery(const LibraryPtr& library, EvaluationKind kind, const QString& testDirectory,
                                        unsigned seed)
{
    return [=](const TaskContext& task) {
        Split split = testDirectory.isEmpty() ? getValueOrThrow(tryCreateHoldoutSplit(*library, seed, task))
                                              : createDirectorySplit(library, testDirectory, RegionPolicy::Keep, task);
        const Method method = library->getSettings().method;
        if (kind == EvaluationKind::AllMethods) {
            const std::vector<Method> methods =
                listUsableMethods(method, split.train->getGallery().countFacesPerPerson());
            return evaluate(std::move(split), {.methods = methods, .isFull = true}, task);
        }
        Evaluation evaluation =
            evaluate(std::move(split), {.methods = {method}, .runsLadder = kind == EvaluationKind::Ladder}, task);
        constexpr int foldCount = 5;
        if (kind == EvaluationKind::CrossValidation)
            evaluation.folds = crossValidate(*library, method, foldCount, seed, task);
        return evaluation;
    };
}

} // namespace ef
