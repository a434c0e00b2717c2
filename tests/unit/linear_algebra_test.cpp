#include "core/linalg/linear_algebra.h"
#include "random_matrix.h"
#include "tests/support/core_support.h"

#include <Eigen/Cholesky>

using namespace ef;
using namespace ef::test;

class LinearAlgebraTest : public QObject {
    Q_OBJECT

    using DoubleMatrix = Eigen::MatrixXd;

    cv::RNG random;

    static DoubleMatrix toDouble(const Matrix& matrix) { return matrix.cast<double>(); }
    static DoubleMatrix getLowerTriangle(const DoubleMatrix& matrix) { return matrix.triangularView<Eigen::Lower>(); }

    /// The largest error relative to the largest expected entry; infinite if the shapes differ or there is a NaN.
    static double computeRelativeError(const DoubleMatrix& actual, const DoubleMatrix& expected)
    {
        if (actual.rows() != expected.rows() || actual.cols() != expected.cols() || !actual.allFinite())
            return std::numeric_limits<double>::infinity();
        return (actual - expected).cwiseAbs().maxCoeff() / expected.cwiseAbs().maxCoeff();
    }

    /// Sizes around the boundaries of the smallest and largest tiles.
    static void addSizeRows()
    {
        QTest::addColumn<int>("size");
        for (const int size : {1, 2, 32, 33, 65, 384, 385, 770})
            QTest::addRow("%d", size) << size;
    }

private slots:
    void initTestCase() { setThreadCount(3); }
    void init() { random = cv::RNG(1); }

    void productsMatchEigen_data() { addSizeRows(); }

    void productsMatchEigen()
    {
        QFETCH(int, size);
        const Matrix a = generateNormalMatrix(size, 19, random);
        const Matrix b = generateNormalMatrix(45, 19, random);
        const DoubleMatrix expected = toDouble(a) * toDouble(b.transpose());
        QCOMPARE_LT(computeRelativeError(toDouble(computeDotProducts(a, b)), expected), 1e-5);
        QCOMPARE_LT(computeRelativeError(toDouble(multiplyMatrices(a, b.transpose())), expected), 1e-5);

        Matrix sum = Matrix::Ones(45, size);
        addTransposedProduct(sum, b.transpose(), a.transpose());
        QCOMPARE_LT(computeRelativeError(toDouble(sum), expected.transpose().array() + 1), 1e-5);

        DoubleMatrix distances(size, 45);
        for (const auto [row, column] : std::views::cartesian_product(makeIndices(size), std::views::iota(0, 45)))
            distances(row, column) = (a.row(row) - b.row(column)).cast<double>().squaredNorm();
        QCOMPARE_LT(computeRelativeError(toDouble(computeSquaredDistances(a, b)), distances), 1e-5);
    }

    void productsAcceptStridedAndEmptyViews()
    {
        const Matrix a = generateNormalMatrix(40, 30, random);
        QCOMPARE_LT(computeRelativeError(toDouble(computeDotProducts(a.leftCols(7), a.rightCols(7))),
                                         toDouble(a.leftCols(7)) * toDouble(a.rightCols(7).transpose())),
                    1e-5);
        QVERIFY(computeDotProducts(a.leftCols(0), a.leftCols(0)) == Matrix::Zero(40, 40));
        QCOMPARE(getRowCount(computeDotProducts(a.topRows(0), a)), 0);
    }

    void gramAndScatterMatchEigen_data() { addSizeRows(); }

    void gramAndScatterMatchEigen()
    {
        QFETCH(int, size);
        const Matrix rows = generateNormalMatrix(size, 23, random);
        const DoubleMatrix gram = toDouble(rows) * toDouble(rows.transpose());
        QCOMPARE_LT(computeRelativeError(getLowerTriangle(toDouble(computeGramMatrix(rows))), getLowerTriangle(gram)),
                    1e-5);

        // The upper triangle must keep its initial value.
        Matrix scatter = Matrix::Ones(size, size);
        addScatter(scatter, rows.transpose(), -0.5F);
        QCOMPARE_LT(computeRelativeError(toDouble(scatter), 1 - 0.5 * getLowerTriangle(gram).array()), 1e-5);
    }

    void choleskySolveMatchesEigen_data() { addSizeRows(); }

    void choleskySolveMatchesEigen()
    {
        QFETCH(int, size);
        Matrix lower = computeGramMatrix(generateNormalMatrix(size, 23, random));
        lower.diagonal().array() += 20;
        const Matrix rows = generateNormalMatrix(37, size, random);
        const DoubleMatrix expected = toDouble(lower).llt().solve(toDouble(rows.transpose())).transpose();
        QCOMPARE_LT(computeRelativeError(toDouble(solveSymmetric(lower, rows)), expected), 1e-4);
    }

    void eigendecompositionReconstructsMatrix()
    {
        for (const int order : {1, 5, 90}) {
            const Matrix factor = generateNormalMatrix(order, 12, random);
            const auto spectrum = computeEigendecomposition(computeGramMatrix(factor));
            const DoubleMatrix vectors = toDouble(spectrum.vectors);
            const DoubleMatrix scaled = toDouble(spectrum.values.asDiagonal() * spectrum.vectors);
            QVERIFY(std::ranges::is_sorted(spectrum.values, std::greater()));
            QCOMPARE(spectrum.getRank(), std::min(order, 12));
            QCOMPARE_LT(computeRelativeError(vectors * vectors.transpose(), DoubleMatrix::Identity(order, order)),
                        1e-4);
            QCOMPARE_LT(
                computeRelativeError(vectors.transpose() * scaled, toDouble(factor) * toDouble(factor.transpose())),
                1e-4);
        }
    }

    void orthonormalisationPreservesNestedSpans()
    {
        for (const int rowCount : {1, 33, 385}) {
            const Matrix rows = generateNormalMatrix(rowCount, 2 * rowCount + 3, random);
            const DoubleMatrix basis = toDouble(orthonormaliseRows(rows));
            QCOMPARE_LT(computeRelativeError(basis * basis.transpose(), DoubleMatrix::Identity(rowCount, rowCount)),
                        1e-4);
            // Row k is a combination of the first k + 1 basis rows only.
            QCOMPARE_LT(
                computeRelativeError(getLowerTriangle(toDouble(rows) * basis.transpose()) * basis, toDouble(rows)),
                1e-4);
        }
    }

    void invalidMatricesReportFitFailed()
    {
        Matrix indefinite = Matrix::Identity(400, 400);
        indefinite(399, 399) = -1;
        QCOMPARE(captureErrorCode([&] { solveSymmetric(indefinite, Matrix::Ones(1, 400)); }), ErrorCode::FitFailed);
        QCOMPARE(captureErrorCode([] { orthonormaliseRows(Matrix::Ones(2, 4)); }), ErrorCode::FitFailed);
        QCOMPARE(captureErrorCode([] { computeEigendecomposition(Matrix::Constant(3, 3, NAN)); }),
                 ErrorCode::FitFailed);
    }

    void supportsCancellation()
    {
        QVERIFY_THROWS_EXCEPTION(Cancelled, computeGramMatrix(Matrix::Ones(3, 3), createCancelledTask()));
    }
};

const bool isLinearAlgebraTestRegistered = registerTest<LinearAlgebraTest>();

#include "linear_algebra_test.moc"
