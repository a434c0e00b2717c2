#include "core/linalg/linear_algebra.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/parallel.h"

#include <QObject>

#include <cblas.h>
#include <lapacke.h>

namespace ef {
namespace {

constexpr int maxTileSize = 384;

int getStride(const MatrixView& matrix)
{
    return std::max(1, static_cast<int>(matrix.outerStride()));
}

/// result += weight op(a) op(b)
void multiplyInto(MutableMatrixRef result, const MatrixView& a, CBLAS_TRANSPOSE transposeA, const MatrixView& b,
                  CBLAS_TRANSPOSE transposeB, float weight = 1)
{
    const int innerSize = transposeA == CblasTrans ? getRowCount(a) : getColumnCount(a);
    if (result.size() == 0 || innerSize == 0)
        return;
    if (result.rows() == 1 && transposeA == CblasNoTrans) {
        // gemm would first repack all of b, which costs more than one row's product.
        cblas_sgemv(CblasRowMajor, transposeB == CblasTrans ? CblasNoTrans : CblasTrans, getRowCount(b),
                    getColumnCount(b), weight, b.data(), getStride(b), a.data(), 1, 1, result.data(), 1);
        return;
    }
    cblas_sgemm(CblasRowMajor, transposeA, transposeB, getRowCount(result), getColumnCount(result), innerSize, weight,
                a.data(), getStride(a), b.data(), getStride(b), 1, result.data(), getStride(result));
}

/// At least two tiles of equal size, unless `count` is too small to parallelise.
int computeTileSize(int count)
{
    const int tileCount = 2 * (count / (2 * maxTileSize) + 1);
    return std::max(32, (count + tileCount - 1) / tileCount);
}

Matrix multiplyTiled(const MatrixView& a, const MatrixView& b, CBLAS_TRANSPOSE transposeB, const TaskContext& task)
{
    Matrix result = Matrix::Zero(a.rows(), transposeB == CblasTrans ? b.rows() : b.cols());
    parallelBlocks(
        getRowCount(a), computeTileSize(getRowCount(a)),
        [&](int first, int size) {
            multiplyInto(result.middleRows(first, size), a.middleRows(first, size), CblasNoTrans, b, transposeB);
        },
        task);
    return result;
}

/// symmetric += weight a a^T, or weight a^T a with CblasTrans.
void updateSymmetric(MutableMatrixRef symmetric, const MatrixView& a, CBLAS_TRANSPOSE transpose, float weight,
                     const TaskContext& task)
{
    const int order = getRowCount(symmetric);
    const bool isTransposed = transpose == CblasTrans;
    const auto getSlice = [&](int first, int size) {
        return isTransposed ? a.block(0, first, a.rows(), size) : a.block(first, 0, size, a.cols());
    };
    if (a.size() == 0)
        return;
    parallelBlocks(
        order, std::min(maxTileSize, std::max(64, order / 4 + 1)),
        [&](int offsetFromEnd, int size) {
            const int first =
                order - offsetFromEnd - size; // The longest strips go first, so that threads finish together.
            const MatrixView strip = getSlice(first, size);
            multiplyInto(symmetric.block(first, 0, size, first), strip, transpose, getSlice(0, first),
                         isTransposed ? CblasNoTrans : CblasTrans, weight);
            cblas_ssyrk(CblasRowMajor, CblasLower, transpose, size, isTransposed ? getRowCount(a) : getColumnCount(a),
                        weight, strip.data(), getStride(strip), 1, &symmetric(first, first), getStride(symmetric));
        },
        task);
}

/// rows := op(lower)^-1 rows, or rows op(lower)^-1 from the right.
void solveTriangular(MutableMatrixRef rows, const MatrixView& lower, CBLAS_SIDE side, CBLAS_TRANSPOSE transpose,
                     const TaskContext& task)
{
    const int count = side == CblasRight ? getRowCount(rows) : getColumnCount(rows);
    parallelBlocks(
        count, computeTileSize(count),
        [&](int first, int size) {
            MutableMatrixRef tile =
                side == CblasRight ? rows.block(first, 0, size, rows.cols()) : rows.block(0, first, rows.rows(), size);
            cblas_strsm(CblasRowMajor, side, CblasLower, transpose, CblasNonUnit, getRowCount(tile),
                        getColumnCount(tile), 1, lower.data(), getStride(lower), tile.data(), getStride(tile));
        },
        task);
}

void factoriseCholesky(Matrix& symmetric, const TaskContext& task)
{
    const int order = getRowCount(symmetric);
    for (int first = 0; first < order; first += maxTileSize) {
        const int size = std::min(maxTileSize, order - first);
        const int remainingCount = order - first - size;
        // LAPACK is column-major, so our lower triangle is its upper one.
        if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', size, &symmetric(first, first), order) != 0)
            throw Error(ErrorCode::FitFailed, QObject::tr("These faces are too alike to fit a model to."));
        if (remainingCount == 0)
            break;
        const MutableMatrixRef panel = symmetric.block(first + size, first, remainingCount, size);
        solveTriangular(panel, symmetric.block(first, first, size, size), CblasRight, CblasTrans, task);
        updateSymmetric(symmetric.bottomRightCorner(remainingCount, remainingCount), panel, CblasNoTrans, -1, task);
    }
}

} // namespace

Matrix multiplyMatrices(const MatrixView& a, const MatrixView& b, const TaskContext& task)
{
    return multiplyTiled(a, b, CblasNoTrans, task);
}

Matrix computeDotProducts(const MatrixView& a, const MatrixView& b, const TaskContext& task)
{
    return multiplyTiled(a, b, CblasTrans, task);
}

void addTransposedProduct(Matrix& sum, const MatrixView& a, const MatrixView& b, const TaskContext& task)
{
    parallelBlocks(
        getColumnCount(b), computeTileSize(getColumnCount(b)),
        [&](int first, int size) {
            multiplyInto(sum.middleCols(first, size), a, CblasTrans, b.middleCols(first, size), CblasNoTrans);
        },
        task);
}

Matrix computeSquaredDistances(const MatrixView& a, const MatrixView& b, const TaskContext& task)
{
    Matrix distances = computeDotProducts(a, b, task);
    const RowVector squaredNorms = b.rowwise().squaredNorm().transpose();
    for (int row = 0; row < a.rows(); ++row)
        distances.row(row) = ((squaredNorms - 2 * distances.row(row)).array() + a.row(row).squaredNorm()).max(0.0F);
    return distances;
}

Matrix computeGramMatrix(const MatrixView& rows, const TaskContext& task)
{
    Matrix result = Matrix::Zero(rows.rows(), rows.rows());
    updateSymmetric(result, rows, CblasNoTrans, 1, task);
    return result;
}

void addScatter(Matrix& scatter, const MatrixView& rows, float weight, const TaskContext& task)
{
    updateSymmetric(scatter, rows, CblasTrans, weight, task);
}

Matrix solveSymmetric(Matrix symmetric, Matrix rows, const TaskContext& task)
{
    factoriseCholesky(symmetric, task);
    if (symmetric.size() > 0) {
        solveTriangular(rows, symmetric, CblasRight, CblasTrans, task);
        solveTriangular(rows, symmetric, CblasRight, CblasNoTrans, task);
    }
    return rows;
}

int Eigendecomposition::getRank() const
{
    constexpr float relativeTolerance = 2e-6F;
    constexpr float absoluteTolerance = 1e-8F;
    return values.size() == 0
               ? 0
               : static_cast<int>(
                     (values.array() > std::max(absoluteTolerance, relativeTolerance * values[0])).count());
}

Eigendecomposition computeEigendecomposition(Matrix symmetric)
{
    const int order = getRowCount(symmetric);
    RowVector values(order);
    // LAPACK's workspace query returns the size as a float, which rounds it down from 2^24 on.
    RowVector workspace(1 + 6 * Eigen::Index{order} + 2 * symmetric.size());
    std::vector<lapack_int> integerWorkspace(3 + 5 * order);
    if (order > 0 && (!symmetric.diagonal().allFinite() ||
                      LAPACKE_ssyevd_work(LAPACK_COL_MAJOR, 'V', 'U', order, symmetric.data(), order, values.data(),
                                          workspace.data(), getElementCount(workspace), integerWorkspace.data(),
                                          getElementCount(integerWorkspace)) != 0))
        throw Error(ErrorCode::FitFailed,
                    QObject::tr("The eigenvalue solver failed on a matrix of order %1.").arg(order));
    workspace.resize(0);
    return {values.reverse(), symmetric.colwise().reverse()};
}

Matrix orthonormaliseRows(Matrix rows, const TaskContext& task)
{
    Matrix gram = computeGramMatrix(rows, task);
    factoriseCholesky(gram, task);
    if (rows.size() > 0)
        solveTriangular(rows, gram, CblasLeft, CblasNoTrans, task);
    return rows;
}

} // namespace ef
