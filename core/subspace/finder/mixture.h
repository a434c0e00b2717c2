#pragma once

#include "core/linalg/matrix.h"

namespace ef {

/// One mixture component: a probabilistic PCA model.
struct Subspace {
    RowVector mean;
    Matrix axes;        ///< Each of length sqrt(1 / noise - 1 / its variance).
    float noise = 1;    ///< The variance in every other direction.
    float constant = 0; ///< The logarithm of the mixing weight and of its density at the mean.
};

using Mixture = std::vector<Subspace>;

/// Groups the rows by k-means and fits a subspace to each group. Groups that are too small are dropped.
Mixture fitMixture(const Matrix& rows, int clusters, int axes);

/// For each row, under its most likely component; up to a term that only depends on the number of columns.
RowVector computeLogLikelihoods(const Mixture& mixture, const Matrix& rows);

void writeMixture(QDataStream& stream, const Mixture& mixture);

/// Throws Error.
Mixture readMixture(QDataStream& stream, int columns);

} // namespace ef
