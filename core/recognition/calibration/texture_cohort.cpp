#include "core/recognition/calibration/texture_cohort.h"

#include "core/base/containers.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/calibration/kmeans.h"

#include <opencv2/core.hpp>

namespace ef {
namespace {

Matrix sampleStandardNormal(Eigen::Index rowCount, Eigen::Index columnCount, cv::RNG& random)
{
    Matrix samples(rowCount, columnCount);
    cv::Mat view(getRowCount(samples), getColumnCount(samples), CV_32F, samples.data());
    random.fill(view, cv::RNG::NORMAL, 0, 1);
    return samples;
}

/// Approximately the leading principal axes of all clusters together, by subspace iteration.
Matrix fitSharedBasis(const std::vector<Matrix>& centredClusters)
{
    constexpr Eigen::Index maxRank = 80;
    const Eigen::Index dimension = centredClusters.front().cols();
    Eigen::Index degreesOfFreedom = 0;
    for (const Matrix& cluster : centredClusters)
        degreesOfFreedom += cluster.rows() - 1;
    cv::RNG random(1);
    Matrix basis = sampleStandardNormal(std::min({maxRank, dimension / 2, degreesOfFreedom / 2}), dimension, random);
    for (int iteration = 0; iteration < 6; ++iteration) {
        Matrix next = Matrix::Zero(basis.rows(), dimension);
        for (const Matrix& cluster : centredClusters)
            addTransposedProduct(next, computeDotProducts(cluster, basis), cluster);
        basis = orthonormaliseRows(std::move(next));
    }
    return basis;
}

} // namespace

Matrix TextureCohort::sampleImpostors(const Discriminant& projection, const TaskContext& task) const
{
    const Eigen::Index rank = basis.rows();
    Matrix impostors(means.rows() * sampleCount, projection.axes.rows());
    if (impostors.size() == 0)
        return impostors;
    cv::RNG random(1);
    const Matrix residuals = sampleStandardNormal(sampleCount, basis.cols(), random);
    const Matrix coordinates = sampleStandardNormal(sampleCount, rank, random);
    const Matrix projectedBasis = computeDotProducts(basis, projection.axes, task);
    for (Eigen::Index component = 0; component < means.rows(); ++component) {
        Matrix features = residuals * residualDeviations.row(component).asDiagonal();
        features.rowwise() += means.row(component) - projection.origin;
        impostors.middleRows(component * sampleCount, sampleCount) =
            computeDotProducts(features, projection.axes, task) +
            multiplyMatrices(multiplyMatrices(coordinates, covarianceFactors.middleRows(component * rank, rank)),
                             projectedBasis);
    }
    return impostors;
}

TextureCohort fitTextureCohort(const Matrix& clean, std::span<const Matrix> degraded)
{
    // Enough faces that no mean stands for one person.
    constexpr int minClusterSize = 20;
    TextureCohort cohort;
    cohort.means.resize(0, clean.cols());
    std::vector<Matrix> centredClusters;
    const auto addClusters = [&](const Matrix& features, int maxClusterCount) {
        for (const std::vector<int>& cluster : clusterRows(features, maxClusterCount, minClusterSize)) {
            Matrix& members = centredClusters.emplace_back(gatherRows(features, cluster));
            const RowVector mean = members.colwise().mean();
            members.rowwise() -= mean;
            appendRows(cohort.means, mean);
        }
    };
    addClusters(clean, 6);
    for (const Matrix& features : degraded)
        addClusters(features, 2);

    cohort.basis = fitSharedBasis(centredClusters);
    cohort.residualDeviations.resize(0, clean.cols());
    cohort.covarianceFactors.resize(0, cohort.basis.rows());
    for (Matrix& members : centredClusters) {
        members /= std::sqrt(static_cast<float>(members.rows() - 1));
        const Matrix coordinates = computeDotProducts(members, cohort.basis);
        members -= multiplyMatrices(coordinates, cohort.basis);
        appendRows(cohort.residualDeviations, RowVector(members.colwise().norm()));
        const Eigendecomposition spectrum =
            computeEigendecomposition(computeGramMatrix(Matrix(coordinates.transpose())));
        appendRows(cohort.covarianceFactors,
                   Matrix(spectrum.values.cwiseMax(0).cwiseSqrt().asDiagonal() * spectrum.vectors));
    }
    return cohort;
}

RowVector computeCohortTails(const Matrix& impostorScores)
{
    constexpr float tailDeviate = 2.5F;
    constexpr int sampleCount = TextureCohort::sampleCount;
    RowVector tails = RowVector::Constant(impostorScores.cols(), std::numeric_limits<float>::lowest());
    for (int first = 0; first < impostorScores.rows(); first += sampleCount) {
        const auto scores = impostorScores.middleRows(first, sampleCount);
        const RowVector means = scores.colwise().mean();
        const RowVector deviations = (scores.rowwise() - means).colwise().norm() / std::sqrt(float{sampleCount});
        tails = tails.cwiseMax(means + tailDeviate * deviations);
    }
    return tails;
}

} // namespace ef
