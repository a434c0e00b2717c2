#pragma once

#include "core/base/task_context.h"
#include "core/linalg/matrix.h"

// Level 3 operations, tiled over OpenBLAS so that they run in parallel and can be cancelled.
// Of a symmetric matrix only the lower triangle is read or written.
namespace ef {

/// a b
Matrix multiplyMatrices(const MatrixView& a, const MatrixView& b, const TaskContext& task = {});

/// a b^T, m x n for a of m x d and b of n x d.
Matrix computeDotProducts(const MatrixView& a, const MatrixView& b, const TaskContext& task = {});

/// sum += a^T b
void addTransposedProduct(Matrix& sum, const MatrixView& a, const MatrixView& b, const TaskContext& task = {});

/// m x n squared Euclidean distances between the rows of a (m x d) and of b (n x d).
Matrix computeSquaredDistances(const MatrixView& a, const MatrixView& b, const TaskContext& task = {});

/// rows rows^T, n x n for n x d rows. Symmetric.
Matrix computeGramMatrix(const MatrixView& rows, const TaskContext& task = {});

/// scatter += weight rows^T rows, d x d for n x d rows. Symmetric.
void addScatter(Matrix& scatter, const MatrixView& rows, float weight = 1, const TaskContext& task = {});

/// rows symmetric^-1, by Cholesky factorisation. Throws Error (FitFailed) unless the matrix is positive definite.
Matrix solveSymmetric(Matrix symmetric, Matrix rows, const TaskContext& task = {});

struct Eigendecomposition {
    RowVector values; ///< 1 x n, in descending order.
    Matrix vectors;   ///< n x n; row i is the unit eigenvector of values[i].

    /// The numerical rank: the number of eigenvalues above the rounding tolerance.
    [[nodiscard]] int getRank() const;
};

Eigendecomposition computeEigendecomposition(Matrix symmetric);

/// Cholesky QR: orthonormal rows whose first k span the first k of `rows`, which must be linearly independent.
Matrix orthonormaliseRows(Matrix rows, const TaskContext& task = {});

} // namespace ef
