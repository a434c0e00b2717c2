#pragma once

#include "core/engine/engine.h"
#include "core/engine/request.h"
#include "core/subspace/finder/face_space_finder.h"
#include "core/workflows/evaluation/evaluation.h"
#include "core/workflows/face_map.h"
#include "core/workflows/identify.h"
#include "core/workflows/label_audit.h"
#include "core/workflows/projection.h"
#include "core/workflows/verification.h"

namespace ef {

// Each function captures its inputs by value and returns the work, for Request::submit to run on a worker thread.

/// A photo as it is displayed, and its faces.
struct AnalysedPhoto {
    PhotoSource source;
    QImage image;
    float scale = 1;        ///< Original pixels, the unit of the detections, per pixel of `image`.
    Faces faces;            ///< The main face first.
    FacePtr precroppedFace; ///< The whole photo treated as a face.
};

struct DetectorComparison {
    std::vector<Detection> byEigenfaces; ///< In the pixels of the searched image.
    std::vector<Detection> byDetector;
    QImage heatMap; ///< A translucent overlay for the searched image.
};

struct BatchIdentification {
    LibraryPtr library; ///< The library that `photos` were identified against.
    std::vector<PhotoResult> photos;
};

Query<AnalysedPhoto> createPhotoQuery(const PhotoSource& source, const LibraryHeader& header);
Query<std::vector<Identification>> createIdentifyQuery(const ModelCachePtr& models, const Faces& faces, Method method,
                                                       const IdentifyOptions& options);
/// Gives one result for each method that can take the library.
Query<std::vector<Identification>> createMethodComparisonQuery(const ModelCachePtr& models, const FacePtr& face,
                                                               const IdentifyOptions& options);
/// These two use the method in the library's settings.
Query<Verification> createVerifyQuery(const ModelCachePtr& models, const QString& name, const FacePtr& face);
Query<Verification> createPairQuery(const ModelCachePtr& models, const FacePtr& face, const PhotoSource& other);
Query<BaselineDecision> createBaselineQuery(const EigenspaceSnapshot& snapshot, const FacePtr& face,
                                            int componentCount);
Query<PairDistances> createPairDistancesQuery(const EigenspaceSnapshot& snapshot, int componentCount);
/// Fits the snapshot's library again with up to `componentCount` components.
Query<EigenspaceSnapshot> createLargerSpaceQuery(const EigenspaceSnapshot& snapshot, int componentCount);
Query<Matrix> createAxisImagesQuery(const ModelCachePtr& models, Method method);
Query<RowVector> createMapPositionQuery(const std::shared_ptr<const FaceMap>& faceMap, const FacePtr& face);
/// With `errorKind` it searches by the first `componentCount` eigenfaces of `space`, and otherwise by the fitted
/// finder.
Query<DetectorComparison> createFinderQuery(const QImage& image, const FinderOptions& options,
                                            std::optional<WindowError> errorKind, const EigenspacePtr& space,
                                            int componentCount);
Query<LabelAudit> createAuditQuery(const ModelCachePtr& models);
Query<FaceMap> createFaceMapQuery(const ModelCachePtr& models, Method method);
/// `paths` may hold files and directories.
Query<BatchIdentification> createBatchQuery(const ModelCachePtr& models, const QStringList& paths,
                                            const IdentifyOptions& options);
/// Identifies the faces of `batch` against `models`, without reading the files again.
Query<BatchIdentification> createBatchUpdateQuery(const ModelCachePtr& models,
                                                  const std::shared_ptr<const BatchIdentification>& batch,
                                                  const IdentifyOptions& options);
enum class EvaluationKind { AllMethods, Ladder, CrossValidation };
/// Uses a hold-out split if `testDirectory` is empty.
Query<Evaluation> createEvaluationQuery(const LibraryPtr& library, EvaluationKind kind, const QString& testDirectory,
                                        unsigned seed);

} // namespace ef
