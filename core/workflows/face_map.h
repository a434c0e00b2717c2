#pragma once

#include "core/storage/model_cache.h"

namespace ef {

/// A library in the space of one method, for the map.
class FaceMap {
public:
    /// `method` must have an axesName.
    FaceMap(const ModelCache& models, Method method, const TaskContext& task);

    /// faces x axes, in the library's order.
    [[nodiscard]] const Matrix& getCoordinates() const { return m_coordinates; }
    [[nodiscard]] RowVector projectFace(const FacePtr& face) const;

    /// The least-squares estimate of a face of which only two coordinates are known.
    struct Estimate {
        RowVector coordinates;
        RowVector weights; ///< Of the library's eigenfaces.
    };
    [[nodiscard]] Estimate estimateFaceAt(const std::array<int, 2>& axes, const std::array<float, 2>& position) const;

private:
    RecogniserPtr m_recogniser;
    Matrix m_coordinates;
    RowVector m_mean;
    Matrix m_covariance; ///< axes x (axes + eigenfaces): of the coordinates with themselves and with the weights.
};

} // namespace ef
