#pragma once

#include "core/storage/model_cache.h"

namespace ef {

/// A picture in a library's eigenspace, at the library's K.
struct PhotoProjection {
    QString path;
    RowVector weights;           ///< 1 x K, not whitened.
    float distanceFromSpace = 0; ///< In RMS grey levels.
    float faceThreshold = 0;

    [[nodiscard]] bool isFace() const { return distanceFromSpace <= faceThreshold; }
};

/// Projects the photo's main face, or the whole picture if none is detected. Without `faceThreshold`, it is the
/// baseline method's. Throws Error if the photo cannot be read.
PhotoProjection projectPhoto(const ModelCache& models, const PhotoSource& source, std::optional<float> faceThreshold,
                             const TaskContext& task = {});

/// Turk and Pentland's decision about one face at any K, with the thresholds calibrated for that K.
struct BaselineDecision {
    float distanceFromSpace = 0;
    float faceThreshold = 0;
    FaceRecord nearest;
    float distance = 0; ///< The mean squared difference from the weights of `nearest`.
    float distanceThreshold = 0;
};

/// `space` is the library's, and has at least `componentCount` components.
BaselineDecision decideByBaseline(const Library& library, const EigenspacePtr& space, const FacePtr& face,
                                  int componentCount, const TaskContext& task = {});

QString formatWeights(const RowVector& weights, const QString& separator);

/// One row for each projection: photo, distance_from_face_space, is_face, w1 to wK.
QByteArray encodeProjectionsCsv(const std::vector<PhotoProjection>& projections);

} // namespace ef
