#include "core/recognition/discriminant.h"

#include "core/base/containers.h"
#include "core/linalg/linear_algebra.h"

namespace ef {
namespace {

/// Given the Gram matrix of centred class means, the coefficients that combine them into an orthonormal basis.
Matrix computeOrthonormalCoefficients(const Matrix& gram)
{
    const Eigendecomposition spectrum = computeEigendecomposition(gram);
    const int rank = std::min(spectrum.getRank(), std::max(0, getRowCount(gram) - 1));
    return spectrum.values.head(rank).cwiseSqrt().cwiseInverse().asDiagonal() * spectrum.vectors.topRows(rank);
}

} // namespace

Matrix Discriminant::embed(Matrix rows) const
{
    rows.rowwise() -= origin;
    return computeDotProducts(rows, axes);
}

Discriminant computeCentroidSpan(const Matrix& centroids)
{
    Discriminant span{centroids.colwise().mean(), {}, {}};
    const Matrix centred = centroids.rowwise() - span.origin;
    span.axes = multiplyMatrices(computeOrthonormalCoefficients(computeGramMatrix(centred)), centred);
    span.centroids = span.embed(centroids);
    return span;
}

DiscriminantFitter::DiscriminantFitter(int featureCount, int classCount, int expectedRowCount)
    : m_isDual(expectedRowCount < 0.65 * featureCount), m_sums(Matrix::Zero(classCount, featureCount)),
      m_counts(RowVector::Zero(classCount)),
      m_scatter(Matrix::Zero(m_isDual ? 0 : featureCount, m_isDual ? 0 : featureCount))
{
}

void DiscriminantFitter::add(Matrix rows, const std::vector<int>& labels, const TaskContext& task)
{
    if (labels.empty())
        return;
    if (m_labels.empty())
        m_shift = multiplyMatrices(RowVector::Constant(rows.rows(), 1 / static_cast<float>(rows.rows())), rows);
    for (int row = 0; row < rows.rows(); ++row) {
        rows.row(row) -= m_shift;
        m_sums.row(labels[row]) += rows.row(row);
        ++m_counts[labels[row]];
    }
    m_labels.insert(m_labels.end(), labels.begin(), labels.end());
    if (m_isDual)
        appendRows(m_rows, rows);
    else
        addScatter(m_scatter, rows, 1, task);
}

Matrix DiscriminantFitter::whiten(const Matrix& means, const Matrix& centred, float ridge,
                                  const TaskContext& task) const
{
    const auto count = static_cast<float>(m_labels.size());
    // With one photo each there is no scatter within classes, and only the ridge makes the matrix invertible.
    const auto computeRidge = [&](float trace) {
        return ridge * std::max({trace, 1e-2F * centred.squaredNorm(), 1e-4F}) / static_cast<float>(means.cols());
    };
    if (!m_isDual) {
        Matrix within = m_scatter;
        addScatter(within, Matrix(m_counts.cwiseSqrt().asDiagonal() * means), -1, task);
        within.diagonal().array() += computeRidge(within.trace());
        return count * solveSymmetric(std::move(within), centred, task);
    }
    // Woodbury: (R^T R + aI)^-1 = (I - R^T (R R^T + aI)^-1 R) / a.
    Matrix residuals(m_rows.rows(), m_rows.cols());
    for (int row = 0; row < residuals.rows(); ++row)
        residuals.row(row) = m_rows.row(row) - means.row(m_labels[row]);
    Matrix gram = computeGramMatrix(residuals, task);
    const float ridgeTerm = computeRidge(gram.trace());
    gram.diagonal().array() += ridgeTerm;
    const Matrix coefficients = solveSymmetric(std::move(gram), computeDotProducts(centred, residuals, task), task);
    return (centred - multiplyMatrices(coefficients, residuals, task)) * (count / ridgeTerm);
}

Discriminant DiscriminantFitter::solve(float ridge, const TaskContext& task) const
{
    const std::vector<int> presentLabels =
        findIndices(getElementCount(m_counts), [&](int label) { return m_counts[label] > 0; });
    const Matrix means = m_counts.cwiseMax(1).cwiseInverse().asDiagonal() * m_sums;
    Matrix centred = gatherRows(means, presentLabels);
    const RowVector grandMean = centred.colwise().mean();
    centred.rowwise() -= grandMean;

    const Matrix whitened = whiten(means, centred, ridge, task);
    Discriminant result{
        m_shift + grandMean,
        multiplyMatrices(computeOrthonormalCoefficients(computeDotProducts(whitened, centred, task)), whitened, task),
        {}};
    result.centroids = Matrix::Zero(means.rows(), result.axes.rows());
    result.centroids(presentLabels, Eigen::all) = computeDotProducts(centred, result.axes, task);
    return result;
}

} // namespace ef
