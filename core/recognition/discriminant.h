#pragma once

#include "core/base/task_context.h"
#include "core/linalg/matrix.h"

namespace ef {

/// Fisher's linear discriminant: a projection that whitens the regularised within-class covariance.
struct Discriminant {
    RowVector origin; ///< 1 x d
    Matrix axes;      ///< k x d, the most discriminative first. k is below the number of classes.
    Matrix centroids; ///< classes x k

    /// m x d to m x k.
    [[nodiscard]] Matrix embed(Matrix rows) const;
};

/// An orthonormal basis of the affine span of `centroids`: the discriminant restricted to those classes.
Discriminant computeCentroidSpan(const Matrix& centroids);

/// Accumulates n x d samples in blocks. In the primal form, memory does not grow with n.
class DiscriminantFitter {
public:
    /// With fewer rows than features it keeps the rows and solves the smaller, dual problem.
    DiscriminantFitter(int featureCount, int classCount, int expectedRowCount);

    void add(Matrix rows, const std::vector<int>& labels, const TaskContext& task);

    /// Fits the rows added so far; more may be added afterwards. A class without rows gets a zero centroid.
    /// `ridge` times the mean within-class variance is added to every feature's variance.
    [[nodiscard]] Discriminant solve(float ridge, const TaskContext& task) const;

private:
    /// means (within-class scatter + ridge)^-1, times the number of rows.
    [[nodiscard]] Matrix whiten(const Matrix& means, const Matrix& centred, float ridge, const TaskContext& task) const;

    bool m_isDual;
    RowVector m_shift; ///< Subtracted from every row, so that sums of squares keep their precision in floats.
    Matrix m_sums;
    RowVector m_counts;
    Matrix m_scatter; ///< Primal form only.
    Matrix m_rows;    ///< Dual form only.
    std::vector<int> m_labels;
};

} // namespace ef
