#include "core/linalg/regression.h"

#include "core/linalg/linear_algebra.h"

namespace ef {

RowVector solveLeastSquares(const Matrix& terms, const RowVector& targets, const RowVector& weights)
{
    const Matrix weighted = weights.asDiagonal() * terms / weights.sum();
    Matrix normalMatrix = 1e-5F * Matrix::Identity(terms.cols(), terms.cols());
    addTransposedProduct(normalMatrix, weighted, terms);
    return solveSymmetric(std::move(normalMatrix), multiplyMatrices(targets, weighted));
}

RowVector fitLogisticRegression(const Matrix& terms, const RowVector& outcomes, const RowVector& weights)
{
    // Newton's method, as iteratively reweighted least squares on the step.
    constexpr int iterationCount = 40;
    RowVector coefficients = RowVector::Zero(terms.cols());
    for (int iteration = 0; iteration < iterationCount; ++iteration) {
        const RowVector logOdds = computeDotProducts(coefficients, terms);
        const RowVector probabilities = (1 + (-logOdds.array()).min(30.0F).exp()).inverse();
        const RowVector variances = (probabilities.array() * (1 - probabilities.array())).max(1e-4F);
        coefficients += solveLeastSquares(terms, (outcomes - probabilities).cwiseQuotient(variances),
                                          weights.cwiseProduct(variances));
    }
    return coefficients;
}

} // namespace ef
