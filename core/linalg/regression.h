#pragma once

#include "core/linalg/matrix.h"

// `terms` is n x k, the other arguments are 1 x n, and the coefficients are 1 x k.
namespace ef {

/// Weighted least squares. A small ridge sets the coefficient of a constant zero term to zero.
RowVector solveLeastSquares(const Matrix& terms, const RowVector& targets, const RowVector& weights);

/// Weighted logistic regression. `outcomes` are between 0 and 1.
RowVector fitLogisticRegression(const Matrix& terms, const RowVector& outcomes, const RowVector& weights);

} // namespace ef
