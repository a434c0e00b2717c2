#pragma once

#include "core/base/task_context.h"
#include "core/linalg/matrix.h"

#include <span>

namespace ef {

/// A gallery's embeddings with the within-person covariance whitened, so that pose and light count for less than
/// identity. It finds the person whose mean is misleading: one photographed at several ages, or in several styles.
class NearestPhotoIndex {
public:
    /// `embeddings` is faces x d. The index stays empty if there are too few faces or people to estimate the
    /// covariance.
    NearestPhotoIndex(const MatrixView& embeddings, std::span<const int> labels, int personCount,
                      const TaskContext& task = {});

    /// Reads what `write` wrote for these labels. Throws Error if the shapes differ.
    NearestPhotoIndex(QDataStream& stream, std::span<const int> labels, int personCount, int dimension);

    [[nodiscard]] bool isEmpty() const { return m_photos.rows() == 0; }

    /// probes x people: the largest cosine to each person's photos. The index must not be empty.
    [[nodiscard]] Matrix computeSimilarities(const MatrixView& probes, const TaskContext& task = {}) const;

    void write(QDataStream& stream) const;

private:
    [[nodiscard]] Matrix whitenRows(Matrix embeddings, const TaskContext& task) const;

    std::vector<int> m_labels;
    int m_personCount;
    RowVector m_origin;
    Matrix m_axes;   ///< d x d
    Matrix m_photos; ///< faces x d, with unit rows.
};

} // namespace ef
