#include "core/subspace/finder/mixture.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"

namespace ef {
namespace {

std::vector<std::vector<int>> clusterByKMeans(const Matrix& rows, int clusters)
{
    constexpr int iterationCount = 8;
    Matrix centroids = gatherRows(rows, subsampleEvenly(makeIndices(getRowCount(rows)), clusters));
    std::vector<std::vector<int>> groups;
    for (int iteration = 0; iteration < iterationCount; ++iteration) {
        const Matrix affinity =
            computeDotProducts(rows, centroids).rowwise() - centroids.rowwise().squaredNorm().transpose() / 2;
        groups.assign(centroids.rows(), {});
        for (int row = 0; row < rows.rows(); ++row) {
            int nearest = 0;
            affinity.row(row).maxCoeff(&nearest);
            groups[nearest].push_back(row);
        }
        centroids.setZero();
        for (int cluster = 0; cluster < centroids.rows(); ++cluster) {
            for (const int row : groups[cluster])
                centroids.row(cluster) += rows.row(row) / static_cast<float>(groups[cluster].size());
        }
    }
    return groups;
}

Subspace fitSubspace(Matrix rows, int axes, float fraction)
{
    // Synthetic images vary less than real ones, so variance is added in every direction.
    constexpr float addedVariance = 0.7F;
    const int side = getColumnCount(rows);
    const RowVector mean = rows.colwise().mean();
    rows.rowwise() -= mean;
    Matrix covariance = Matrix::Zero(side, side);
    addScatter(covariance, rows, 1 / static_cast<float>(rows.rows()));
    const Eigendecomposition spectrum = computeEigendecomposition(std::move(covariance));
    const Eigen::ArrayXf variances = spectrum.values.transpose().array() + addedVariance;
    const float noise = variances.tail(side - axes).mean();
    const Eigen::VectorXf lengths = (1 / noise - variances.head(axes).inverse()).max(0.0F).sqrt();
    const float logVolume = variances.head(axes).log().sum() + static_cast<float>(side - axes) * std::log(noise);
    return {mean, lengths.asDiagonal() * spectrum.vectors.topRows(axes), noise, std::log(fraction) - logVolume / 2};
}

} // namespace

Mixture fitMixture(const Matrix& rows, int clusters, int axes)
{
    std::vector<std::vector<int>> groups = clusterByKMeans(rows, clusters);
    std::erase_if(groups,
                  [&](const std::vector<int>& group) { return getElementCount(group) * clusters * 8 < rows.rows(); });
    Mixture mixture(groups.size());
    parallelFor(getElementCount(groups), [&](int cluster) {
        const float fraction = static_cast<float>(groups[cluster].size()) / static_cast<float>(rows.rows());
        mixture[cluster] = fitSubspace(gatherRows(rows, groups[cluster]), axes, fraction);
    });
    return mixture;
}

RowVector computeLogLikelihoods(const Mixture& mixture, const Matrix& rows)
{
    RowVector best = RowVector::Constant(rows.rows(), std::numeric_limits<float>::lowest());
    Matrix centred;
    for (const Subspace& space : mixture) {
        centred = rows.rowwise() - space.mean;
        const Matrix projections = centred * space.axes.transpose();
        const RowVector distances = centred.rowwise().squaredNorm() / space.noise - projections.rowwise().squaredNorm();
        best = best.array().max(space.constant - distances.array() / 2);
    }
    return best;
}

void writeMixture(QDataStream& stream, const Mixture& mixture)
{
    Matrix numbers(getElementCount(mixture), 2);
    for (int cluster = 0; cluster < getElementCount(mixture); ++cluster)
        numbers.row(cluster) << mixture[cluster].noise, mixture[cluster].constant;
    writeMatrix(stream, numbers);
    for (const Subspace& space : mixture) {
        writeMatrix(stream, space.mean);
        writeMatrix(stream, space.axes);
    }
}

Mixture readMixture(QDataStream& stream, int columns)
{
    const Matrix numbers = readMatrix(stream, -1, 2);
    Mixture mixture;
    for (int cluster = 0; cluster < numbers.rows(); ++cluster) {
        const RowVector mean = readMatrix(stream, 1, columns);
        mixture.push_back({mean, readMatrix(stream, -1, columns), numbers(cluster, 0), numbers(cluster, 1)});
    }
    return mixture;
}

} // namespace ef
