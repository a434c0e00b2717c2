#include "core/subspace/pca.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"

#include <QObject>

#include <numbers>

namespace ef {
namespace {

Matrix centreRows(const PixelRows& faces, const RowVector& mean, const std::vector<int>& indices)
{
    Matrix rows(getElementCount(indices), faces.cols());
    parallelBlocks(getElementCount(indices), 256, [&](int first, int size) {
        for (int index = first; index < first + size; ++index)
            rows.row(index) = faces.row(indices[index]).cast<float>() - mean;
    });
    return rows;
}

/// Only one block of the faces is converted to float at a time.
template <typename Visitor>
void forEachBlock(const PixelRows& faces, const RowVector& mean, const std::vector<int>& indices, const Visitor& visit)
{
    // At 64 x 64 pixels a block is just small enough for malloc to reuse its pages.
    constexpr int blockSize = 1000;
    for (int first = 0; first < getElementCount(indices); first += blockSize) {
        const int end = std::min(getElementCount(indices), first + blockSize);
        visit(first, centreRows(faces, mean, {indices.begin() + first, indices.begin() + end}));
    }
}

/// The mean and the total variance, from exact integer sums.
FaceSpace computeMoments(const PixelRows& faces)
{
    using Sums = Eigen::Matrix<std::uint32_t, 1, Eigen::Dynamic>;
    const auto count = static_cast<double>(faces.rows());
    Sums sums = Sums::Zero(faces.cols());
    double squares = 0;
    for (int index = 0; index < faces.rows(); ++index) {
        const std::uint8_t* pixels = faces.row(index).data();
        std::uint32_t rowSquares = 0;
        for (int column = 0; column < faces.cols(); ++column) {
            sums[column] += pixels[column];
            rowSquares += pixels[column] * pixels[column];
        }
        squares += rowSquares;
    }
    const Eigen::RowVectorXd mean = sums.cast<double>() / std::max(1.0, count);
    const double variance = (squares - count * mean.squaredNorm()) / std::max(1.0, count - 1);
    return {mean.cast<float>(), {}, {}, static_cast<float>(std::max(0.0, variance))};
}

/// The Gram method (Turk and Pentland): the eigenvectors of X X^T, multiplied by X, are those of X^T X.
Matrix computeBasisFromGram(const Matrix& centred, int maxComponentCount, const TaskContext& task)
{
    const Eigendecomposition spectrum = computeEigendecomposition(computeGramMatrix(centred, task));
    const int count = std::min({maxComponentCount, spectrum.getRank(), getColumnCount(centred)});
    return orthonormaliseRows(normaliseRows(multiplyMatrices(spectrum.vectors.topRows(count), centred, task)), task);
}

/// One step of subspace iteration over some of the faces.
Matrix runSubspaceIteration(const Matrix& basis, const PixelRows& faces, const RowVector& mean,
                            const std::vector<int>& indices, const TaskContext& task)
{
    Matrix scatterTimesBasis = Matrix::Zero(basis.rows(), basis.cols());
    forEachBlock(faces, mean, indices, [&](int, const Matrix& block) {
        addTransposedProduct(scatterTimesBasis, computeDotProducts(block, basis, task), block, task);
    });
    // Preconditioning by the projected scatter leaves nearly orthonormal rows, as Cholesky QR needs in floats.
    scatterTimesBasis += 1e-5F * scatterTimesBasis.row(0).norm() * basis;
    const Matrix preconditioned =
        solveSymmetric(computeDotProducts(scatterTimesBasis, basis, task), scatterTimesBasis.transpose(), task);
    return orthonormaliseRows(preconditioned.transpose(), task);
}

void solveIterated(Pca& pca, const PixelRows& faces, int maxComponentCount, const TaskContext& task)
{
    const QString stage = QObject::tr("Finding the eigenfaces");
    const RowVector& mean = pca.space.mean;
    const std::vector<int> allIndices = makeIndices(static_cast<int>(faces.rows()));
    const int subspaceSize = maxComponentCount + 42;
    task.reportProgress(stage, 0, 10);
    Matrix basis = computeBasisFromGram(centreRows(faces, mean, subsampleEvenly(allIndices, subspaceSize + 300)),
                                        subspaceSize, task);
    if (basis.rows() > 0) {
        task.reportProgress(stage, 1, 10);
        basis = runSubspaceIteration(basis, faces, mean, subsampleEvenly(allIndices, 3500), task);
        task.reportProgress(stage, 3, 10);
        basis = runSubspaceIteration(basis, faces, mean, allIndices, task);
    }
    task.reportProgress(stage, 7, 10);

    // Rayleigh-Ritz: the eigenvectors of the scatter projected onto that subspace.
    // The retained and oversampled weights are stored apart, so that the former can be rotated in place.
    const int retainedCount = std::min(maxComponentCount, getRowCount(basis));
    pca.weights.resize(faces.rows(), retainedCount);
    Matrix oversampledWeights(faces.rows(), basis.rows() - retainedCount);
    Matrix scatter = Matrix::Zero(basis.rows(), basis.rows());
    forEachBlock(faces, mean, allIndices, [&](int first, const Matrix& block) {
        const Matrix weights = computeDotProducts(block, basis, task);
        pca.weights.middleRows(first, block.rows()) = weights.leftCols(retainedCount);
        oversampledWeights.middleRows(first, block.rows()) = weights.rightCols(oversampledWeights.cols());
        addScatter(scatter, weights, 1, task);
    });
    const Eigendecomposition spectrum = computeEigendecomposition(scatter);
    const MatrixView rotation = spectrum.vectors.topRows(retainedCount);
    parallelBlocks(
        getElementCount(allIndices), 512,
        [&](int first, int size) {
            MutableMatrixRef part = pca.weights.middleRows(first, size);
            part = computeDotProducts(part, rotation.leftCols(retainedCount)) +
                   computeDotProducts(oversampledWeights.middleRows(first, size),
                                      rotation.rightCols(oversampledWeights.cols()));
        },
        task);
    const int count = std::min(retainedCount, spectrum.getRank());
    pca.space.basis = multiplyMatrices(rotation.topRows(count), basis, task);
    pca.weights.conservativeResize(Eigen::NoChange, count);
}

/// Rows that span the least-squares prediction of every pixel from `count` evenly spread ones. Neighbouring pixels are
/// so alike that this is already close to the leading subspace, and its conditioning is near 1.
Matrix computeInterpolationBasis(const Matrix& scatter, int count, const TaskContext& task)
{
    // Multiples of the golden ratio form an even lattice on an image of any width.
    std::vector<int> pixels = makeIndices(getRowCount(scatter));
    std::ranges::sort(pixels, {}, [](int pixel) { return std::fmod(pixel * std::numbers::phi, 1.0); });
    pixels.resize(count);
    Matrix columns = scatter(Eigen::all, pixels);
    const float ridge = 1e-3F * scatter.diagonal().mean() + 1;
    for (const auto& [column, pixel] : std::views::enumerate(pixels))
        columns(pixel, column) += ridge;
    Matrix block = gatherRows(columns, pixels);
    return solveSymmetric(std::move(block), std::move(columns), task).transpose();
}

void solveCovariance(Pca& pca, const PixelRows& faces, int maxComponentCount, const TaskContext& task)
{
    const QString stage = QObject::tr("Finding the eigenfaces");
    const std::vector<int> allIndices = makeIndices(static_cast<int>(faces.rows()));
    const int pixelCount = getElementCount(pca.space.mean);
    task.reportProgress(stage, 0, 3);
    Matrix scatter = Matrix::Zero(pixelCount, pixelCount);
    forEachBlock(faces, pca.space.mean, allIndices,
                 [&](int, const Matrix& block) { addScatter(scatter, block, 1, task); });
    scatter.triangularView<Eigen::StrictlyUpper>() = scatter.transpose();

    task.reportProgress(stage, 1, 3);
    const Matrix basis = orthonormaliseRows(
        computeInterpolationBasis(scatter, std::min(pixelCount, maxComponentCount * 9 / 8), task), task);
    const Eigendecomposition spectrum =
        computeEigendecomposition(computeDotProducts(multiplyMatrices(basis, scatter, task), basis, task));
    scatter.resize(0, 0);
    pca.space.basis =
        multiplyMatrices(spectrum.vectors.topRows(std::min(maxComponentCount, spectrum.getRank())), basis, task);

    task.reportProgress(stage, 2, 3);
    pca.weights.resize(faces.rows(), pca.space.basis.rows());
    forEachBlock(faces, pca.space.mean, allIndices, [&](int first, const Matrix& block) {
        pca.weights.middleRows(first, block.rows()) = computeDotProducts(block, pca.space.basis, task);
    });
}

void solveGram(Pca& pca, const PixelRows& faces, int maxComponentCount, const TaskContext& task)
{
    task.reportProgress(QObject::tr("Finding the eigenfaces"));
    const Matrix centred = centreRows(faces, pca.space.mean, makeIndices(static_cast<int>(faces.rows())));
    pca.space.basis = computeBasisFromGram(centred, maxComponentCount, task);
    pca.weights = computeDotProducts(centred, pca.space.basis, task);
}

} // namespace

int FaceSpace::getSideLength() const
{
    return static_cast<int>(std::lround(std::sqrt(mean.size())));
}

Matrix FaceSpace::project(Matrix faces) const
{
    faces.rowwise() -= mean;
    return computeDotProducts(faces, basis);
}

RowVector FaceSpace::reconstructPixels(const RowVector& weights) const
{
    return mean + multiplyMatrices(weights, basis.topRows(weights.size()));
}

float FaceSpace::getVarianceRatio(int component) const
{
    return variances[component] / totalVariance;
}

float FaceSpace::getCumulativeVarianceRatio(int count) const
{
    return totalVariance > 0
               ? std::min(1.0F, variances.head(std::min(count, getComponentCount())).sum() / totalVariance)
               : 1;
}

int FaceSpace::findComponentCount(float targetVarianceRatio) const
{
    for (int count = 0; count <= getComponentCount(); ++count) {
        if (getCumulativeVarianceRatio(count) >= targetVarianceRatio)
            return count;
    }
    return -1;
}

Pca fitPca(const PixelRows& faces, int maxComponentCount, const TaskContext& task, Solver solver)
{
    constexpr int maxGramFaceCount = 1200;
    Pca pca{computeMoments(faces), {}};
    if (solver == Solver::Gram || (solver == Solver::ByShape && faces.rows() <= maxGramFaceCount))
        solveGram(pca, faces, maxComponentCount, task);
    else if (solver == Solver::Covariance ||
             (solver == Solver::ByShape && 4 * maxComponentCount > faces.cols() && faces.rows() > faces.cols()))
        solveCovariance(pca, faces, maxComponentCount, task);
    else
        solveIterated(pca, faces, maxComponentCount, task);

    FaceSpace& space = pca.space;
    RowVector signs(space.getComponentCount());
    for (int component = 0; component < space.getComponentCount(); ++component) {
        signs[component] = space.basis.row(component).maxCoeff() >= -space.basis.row(component).minCoeff() ? 1 : -1;
        space.basis.row(component) *= signs[component];
    }
    space.variances = RowVector::Zero(space.getComponentCount());
    const float divisor = std::max(1.0F, static_cast<float>(faces.rows() - 1));
    for (int face = 0; face < faces.rows(); ++face) {
        pca.weights.row(face).array() *= signs.array();
        space.variances += pca.weights.row(face).cwiseAbs2() / divisor;
    }

    // Rounding can swap components of nearly equal variance.
    if (!std::ranges::is_sorted(space.variances, std::greater())) {
        const std::vector<int> order = findTopKIndices(space.variances, space.getComponentCount());
        space.variances = space.variances(order).eval();
        space.basis = gatherRows(space.basis, order);
        for (auto weights : pca.weights.rowwise())
            weights = weights(order).eval();
    }
    return pca;
}

} // namespace ef
