#include "core/recognition/nearest_photo_index.h"

#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"

#include <ranges>

namespace ef {
namespace {

bool hasEnoughSamples(size_t faceCount, int personCount, Eigen::Index dimension)
{
    constexpr int minPersonCount = 10;
    constexpr int minSamplesPerDimension = 4;
    return personCount >= minPersonCount &&
           static_cast<Eigen::Index>(faceCount) - personCount >= minSamplesPerDimension * dimension;
}

} // namespace

NearestPhotoIndex::NearestPhotoIndex(const MatrixView& embeddings, std::span<const int> labels, int personCount,
                                     const TaskContext& task)
    : m_labels(std::from_range, labels), m_personCount(personCount)
{
    const Eigen::Index dimension = embeddings.cols();
    if (!hasEnoughSamples(labels.size(), personCount, dimension))
        return;
    Matrix means = Matrix::Zero(personCount, dimension);
    Eigen::VectorXf counts = Eigen::VectorXf::Zero(personCount);
    for (const auto& [face, label] : std::views::enumerate(labels)) {
        means.row(label) += embeddings.row(face);
        ++counts[label];
    }
    means.array().colwise() /= counts.array();
    Matrix scatter = Matrix::Zero(dimension, dimension);
    addScatter(scatter, embeddings - gatherRows(means, m_labels), 1, task);

    // The ridge is half of the mean variance, and positive even if each person's photos are identical.
    const float ridge = 0.5F * scatter.diagonal().mean() + 1e-6F;
    const Eigendecomposition spectrum = computeEigendecomposition(std::move(scatter));
    m_origin = means.colwise().mean();
    m_axes = (spectrum.values.array() + ridge).rsqrt().matrix().asDiagonal() * spectrum.vectors;
    m_photos = whitenRows(embeddings, task);
}

NearestPhotoIndex::NearestPhotoIndex(QDataStream& stream, std::span<const int> labels, int personCount, int dimension)
    : m_labels(std::from_range, labels), m_personCount(personCount)
{
    if (!hasEnoughSamples(labels.size(), personCount, dimension))
        return;
    m_origin = readMatrix(stream, 1, dimension);
    m_axes = readMatrix(stream, dimension, dimension);
    m_photos = readMatrix(stream, static_cast<int>(labels.size()), dimension);
}

void NearestPhotoIndex::write(QDataStream& stream) const
{
    if (isEmpty())
        return;
    writeMatrix(stream, m_origin);
    writeMatrix(stream, m_axes);
    writeMatrix(stream, m_photos);
}

Matrix NearestPhotoIndex::whitenRows(Matrix embeddings, const TaskContext& task) const
{
    embeddings.rowwise() -= m_origin;
    return normaliseRows(computeDotProducts(embeddings, m_axes, task));
}

Matrix NearestPhotoIndex::computeSimilarities(const MatrixView& probes, const TaskContext& task) const
{
    constexpr int probeBlockSize = 128;
    constexpr Eigen::Index photoBlockSize = 4096;
    Matrix similarities = Matrix::Constant(probes.rows(), m_personCount, -1);
    const auto compareBlock = [&](int firstProbe, int probeCount) {
        const Matrix whitened = whitenRows(probes.middleRows(firstProbe, probeCount), task);
        for (Eigen::Index first = 0; first < m_photos.rows(); first += photoBlockSize) {
            const Matrix cosines = computeDotProducts(
                whitened, m_photos.middleRows(first, std::min(photoBlockSize, m_photos.rows() - first)), task);
            for (int probe = 0; probe < probeCount; ++probe) {
                for (Eigen::Index photo = 0; photo < cosines.cols(); ++photo) {
                    float& largest = similarities(firstProbe + probe, m_labels[first + photo]);
                    largest = std::max(largest, cosines(probe, photo));
                }
            }
        }
    };
    parallelBlocks(getRowCount(probes), probeBlockSize, compareBlock, task);
    return similarities;
}

} // namespace ef
