#include "core/recognition/calibration/cohort_model.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/calibration/kmeans.h"

namespace ef {
namespace {

void addComponents(CohortModel& model, const Matrix& embeddings, int maxComponentCount, float tailDeviate)
{
    // Enough faces that no mean stands for one person.
    constexpr int minClusterSize = 15;
    constexpr float shrinkage = 0.3F;
    const Eigen::Index dimension = embeddings.cols();
    std::vector<Matrix> covariances;
    Matrix pooledScatter = Matrix::Zero(dimension, dimension);
    float pooledCount = 0;
    for (const std::vector<int>& cluster : clusterRows(embeddings, maxComponentCount, minClusterSize)) {
        Matrix members = gatherRows(embeddings, cluster);
        const RowVector mean = members.colwise().mean();
        members.rowwise() -= mean;
        Matrix scatter = Matrix::Zero(dimension, dimension);
        addTransposedProduct(scatter, members, members);
        appendRows(model.means, mean);
        const auto degreesOfFreedom = static_cast<float>(cluster.size() - 1);
        covariances.emplace_back(scatter / degreesOfFreedom);
        pooledScatter += scatter;
        pooledCount += degreesOfFreedom;
    }
    for (const Matrix& covariance : covariances) {
        const Matrix shrunk = (1 - shrinkage) * covariance + shrinkage / pooledCount * pooledScatter;
        appendRows(model.scaledCovariances, Matrix(tailDeviate * tailDeviate * shrunk));
    }
}

} // namespace

RowVector CohortModel::computeLocalScales(const MatrixView& embeddings, const TaskContext& task) const
{
    constexpr float minSquaredScale = 0.01F;
    const Eigen::Index dimension = means.cols();
    RowVector scales(embeddings.rows());
    parallelBlocks(
        getRowCount(embeddings), 256,
        [&](int first, int size) {
            const MatrixView block = embeddings.middleRows(first, size);
            Matrix tailCosines = computeDotProducts(block, means);
            for (int component = 0; component < means.rows(); ++component) {
                const Matrix mapped =
                    computeDotProducts(block, scaledCovariances.middleRows(component * dimension, dimension));
                tailCosines.col(component) += mapped.cwiseProduct(block).rowwise().sum().cwiseMax(0).cwiseSqrt();
            }
            scales.segment(first, size) =
                (2 - 2 * tailCosines.rowwise().maxCoeff().array()).max(minSquaredScale).sqrt();
        },
        task);
    return scales;
}

CohortModel fitCohortModel(const Matrix& clean, std::span<const Matrix> degraded)
{
    CohortModel model{Matrix(0, clean.cols()), Matrix(0, clean.cols())};
    addComponents(model, clean, 32, 2.2F);
    // With fewer components each one is wider, so its tail begins at a smaller deviate.
    for (const Matrix& embeddings : degraded)
        addComponents(model, embeddings, 4, 1.9F);
    return model;
}

ScaledEmbeddings scaleEmbeddings(Matrix embeddings, const CohortModel& cohort, const TaskContext& task)
{
    ScaledEmbeddings result{normaliseRows(std::move(embeddings)), {}};
    result.scales = cohort.computeLocalScales(result.embeddings, task);
    return result;
}

Matrix computeNormalisedScores(const ScaledEmbeddings& probes, const ScaledEmbeddings& templates,
                               const TaskContext& task)
{
    Matrix scores = computeDotProducts(probes.embeddings, templates.embeddings, task);
    for (int probe = 0; probe < scores.rows(); ++probe) {
        auto row = scores.row(probe).array();
        row = computeNormalisedScore(row, templates.scales.array() + probes.scales[probe]);
    }
    return scores;
}

} // namespace ef
