#include "core/linalg/linear_algebra.h"
#include "core/subspace/codec.h"
#include "core/subspace/inpainting.h"
#include "core/subspace/nearest_neighbours.h"
#include "core/subspace/subspace_operations.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class SubspaceTest : public QObject {
    Q_OBJECT

    FaceSpace syntheticSpace;

    /// Noisy linear combinations of patterns with decaying variances, so the leading components are distinct.
    static PixelRows generateRandomFaces(int count, int side, int seed)
    {
        cv::RNG random(seed);
        const auto sampleNormal = [&](int rows, int columns) -> Matrix {
            return Matrix::NullaryExpr(rows, columns, [&] { return static_cast<float>(random.gaussian(1)); });
        };
        Matrix coefficients = sampleNormal(count, 12);
        for (const int pattern : makeIndices(12))
            coefficients.col(pattern) *= 20 * std::pow(0.7F, static_cast<float>(pattern));
        const Matrix patterns = sampleNormal(12, side * side);
        const Matrix faces = coefficients * patterns + 2 * sampleNormal(count, side * side);
        return (faces.array() + 128).max(0).min(255).cast<std::uint8_t>();
    }

    static RowVector getSyntheticPixels(int person, int photo)
    {
        cv::Mat small;
        cv::resize(toGrey(generateSyntheticFace(person, photo))(cv::Rect(20, 36, 88, 88)), small, {32, 32}, 0, 0,
                   cv::INTER_AREA);
        return Eigen::Map<const PixelRows>(small.ptr(), 1, 1024).cast<float>();
    }

    static float computeMaxDifference(const Matrix& a, const Matrix& b)
    {
        return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        PixelRows faces(90, 1024);
        for (const int row : makeIndices(90))
            faces.row(row) = getSyntheticPixels(row / 2, row % 2).cast<std::uint8_t>();
        syntheticSpace = fitPca(faces, 60).space;
    }

    void pcaSatisfiesInvariants_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<int>("side");
        QTest::addColumn<Solver>("solver");
        for (const auto& [count, side] : {std::pair(2, 8), {9, 16}, {60, 16}, {64, 8}, {150, 8}}) {
            QTest::addRow("%d faces of side %d, Gram", count, side) << count << side << Solver::Gram;
            QTest::addRow("%d faces of side %d, iterated", count, side) << count << side << Solver::Iterated;
            QTest::addRow("%d faces of side %d, covariance", count, side) << count << side << Solver::Covariance;
        }
    }

    void pcaSatisfiesInvariants()
    {
        QFETCH(int, count);
        QFETCH(int, side);
        QFETCH(Solver, solver);
        for (int seed = 1; seed <= getIterationCount(3); ++seed) {
            const PixelRows faces = generateRandomFaces(count, side, seed);
            const auto [space, weights] = fitPca(faces, 1000, {}, solver);
            const int rank = space.getComponentCount();
            QVERIFY(rank <= std::min(count - 1, side * side));
            QCOMPARE_LT(computeMaxDifference(space.basis * space.basis.transpose(), Matrix::Identity(rank, rank)),
                        1e-3F);
            QCOMPARE_LT(computeMaxDifference(space.project(faces.cast<float>()), weights), 0.05F);
            QCOMPARE_GT(space.getCumulativeVarianceRatio(rank), 0.999F);
            for (const int component : makeIndices(rank)) {
                QVERIFY(space.basis.row(component).maxCoeff() >= -space.basis.row(component).minCoeff());
                QVERIFY(component == 0 || space.variances[component] <= space.variances[component - 1]);
            }
            for (const int row : {0, count - 1}) {
                const ProjectedFace face = projectFace(space, faces.row(row).cast<float>());
                float error = reconstruct(space, face, 0).error.mse;
                for (int components = 1; components <= rank; ++components) {
                    const float next = reconstruct(space, face, components).error.mse;
                    QCOMPARE_LE(next, error + 1e-3F);
                    error = next;
                }
                QCOMPARE_LT(error, 0.05F);
                QCOMPARE(reconstruct(space, face, rank + 5).componentCount, rank);
            }
        }
    }

    void solversMatchOpenCv()
    {
        constexpr int count = 500;
        constexpr int componentCount = 6;
        const PixelRows faces = generateRandomFaces(count, 10, 4);
        const FaceSpace exact = fitPca(faces, componentCount, {}, Solver::Gram).space;
        const FaceSpace iterated = fitPca(faces, componentCount, {}, Solver::Iterated).space;
        QCOMPARE_LT(computeMaxDifference(exact.basis, iterated.basis), 2e-3F);
        Matrix values = faces.cast<float>();
        const cv::PCA reference(cv::Mat(count, 100, CV_32F, values.data()), cv::noArray(), cv::PCA::DATA_AS_ROW,
                                componentCount);
        for (const int component : makeIndices(componentCount)) {
            const Eigen::Map<const RowVector> expected(reference.eigenvectors.ptr<float>(component), 100);
            QCOMPARE_GT(std::abs(expected.dot(exact.basis.row(component))), 0.9999F);
            const float variance = reference.eigenvalues.at<float>(component) * count / (count - 1);
            QCOMPARE_LT(std::abs(exact.variances[component] / variance - 1), 1e-3F);
            QCOMPARE_LT(std::abs(iterated.variances[component] / variance - 1), 1e-3F);
        }
    }

    void covarianceSolverCapturesTheOptimalVariance()
    {
        constexpr int componentCount = 150;
        const PixelRows faces = computePixelRows(loadSampleCohort({}, {}).faces, {.side = 20}, {});
        const FaceSpace exact = fitPca(faces, componentCount, {}, Solver::Gram).space;
        const FaceSpace approximate = fitPca(faces, componentCount, {}, Solver::Covariance).space;
        QCOMPARE_LT(exact.getCumulativeVarianceRatio(componentCount) -
                        approximate.getCumulativeVarianceRatio(componentCount),
                    0.01F);
        QCOMPARE_GT(exact.basis.row(4).dot(approximate.basis.row(4)), 0.999F);
    }

    void equalVariancesStaySorted()
    {
        // Each face has one bright pixel, so only rounding separates the variances.
        const Pca pca = fitPca(PixelRows::Identity(60, 64) * 200, 60);
        QVERIFY(std::ranges::is_sorted(pca.space.variances, std::greater()));
        QCOMPARE_LT(computeMaxDifference(pca.space.project(Matrix::Identity(60, 64) * 200), pca.weights), 0.05F);
    }

    void eigensolverAcceptsWorkspaceBeyondFloatPrecision()
    {
        constexpr int order = 2897;
        const RowVector diagonal = RowVector::LinSpaced(order, 2, 1);
        QVERIFY(computeEigendecomposition(diagonal.asDiagonal()).values.isApprox(diagonal));
    }

    void resultIsIndependentOfThreadCount()
    {
        const PixelRows faces = generateRandomFaces(600, 24, 5);
        for (const Solver solver : {Solver::Gram, Solver::Iterated, Solver::Covariance}) {
            setThreadCount(1);
            const Pca serial = fitPca(faces, 20, {}, solver);
            setThreadCount(5);
            const Pca parallel = fitPca(faces, 20, {}, solver);
            QVERIFY(serial.space.basis == parallel.space.basis && serial.weights == parallel.weights);
        }
        setThreadCount();
    }

    void identicalFacesHaveRankZero()
    {
        for (const Solver solver : {Solver::Gram, Solver::Iterated, Solver::Covariance}) {
            for (const int count : {1, 7}) {
                const PixelRows faces = generateRandomFaces(1, 8, 6).replicate(count, 1);
                const FaceSpace space = fitPca(faces, 5, {}, solver).space;
                QCOMPARE(space.getComponentCount(), 0);
                QCOMPARE(space.getCumulativeVarianceRatio(5), 1.0F);
                QCOMPARE(reconstruct(space, projectFace(space, faces.row(0).cast<float>()), 5).error.psnr, 99.0F);
            }
        }
    }

    void interpolationIsLinear()
    {
        const RowVector from = syntheticSpace.project(getSyntheticPixels(1, 0));
        const RowVector to = syntheticSpace.project(getSyntheticPixels(2, 0));
        QVERIFY(interpolateWeights(from, to, 0) == from && interpolateWeights(from, to, 1) == to);
        QCOMPARE_LT(
            computeMaxDifference(syntheticSpace.reconstructPixels(interpolateWeights(from, to, 0.5F)),
                                 (syntheticSpace.reconstructPixels(from) + syntheticSpace.reconstructPixels(to)) / 2),
            0.01F);
    }

    void generatedFacesHaveTheFittedVariances()
    {
        const Matrix weights = sampleRandomWeights(syntheticSpace, 4000, 20, 1, 1);
        const RowVector ratios = weights.cwiseAbs2().colwise().mean().cwiseQuotient(syntheticSpace.variances.head(20));
        QCOMPARE_LT(computeMaxDifference(ratios, RowVector::Ones(20)), 0.1F);
        QVERIFY(sampleRandomWeights(syntheticSpace, 3, 5, 1, 1) == weights.topLeftCorner(3, 5));
        QVERIFY(sampleRandomWeights(syntheticSpace, 3, 5, 2, 1) != weights.topLeftCorner(3, 5));
    }

    void nearestRowsMatchExhaustiveSearch()
    {
        const Matrix library = sampleRandomWeights(syntheticSpace, 500, 40, 1, 1);
        const Matrix faces = sampleRandomWeights(syntheticSpace, 40, 40, 2, 1);
        for (const int index : makeIndices(40)) {
            const RowVector face = faces.row(index).head(index + 1);
            const RowVector distances =
                (library.leftCols(index + 1).rowwise() - face).rowwise().squaredNorm().transpose();
            QCOMPARE(findNearestRows(library, face, 4), findTopKIndices(-distances, 4));
        }
    }

    void inpaintingOutperformsMeanFill()
    {
        RowVector occlusionMask = RowVector::Zero(1024);
        occlusionMask.segment(9 * 32, 7 * 32).setOnes();
        float inpaintingError = 0;
        float meanFillError = 0;
        for (const int person : makeIndices(10)) {
            const RowVector face = getSyntheticPixels(firstPerson + person, 0);
            const RowVector occluded = face.cwiseProduct(RowVector::Ones(1024) - occlusionMask);
            const RowVector inpainted = inpaintFace(syntheticSpace, occluded, occlusionMask, 60);
            QVERIFY(inpainted.head(9 * 32) == face.head(9 * 32));
            inpaintingError += computeReconstructionError(face, inpainted).mse;
            meanFillError +=
                computeReconstructionError(face, fillWithMean(syntheticSpace, occluded, occlusionMask)).mse;
        }
        QCOMPARE_LT(inpaintingError, 0.6F * meanFillError);
        QCOMPARE_LT(
            computeMaxDifference(inpaintFace(syntheticSpace, getSyntheticPixels(0, 0), RowVector::Ones(1024), 60),
                                 syntheticSpace.mean),
            0.01F);
    }

    void codecRoundTrips()
    {
        const ProjectedFace face = projectFace(syntheticSpace, getSyntheticPixels(3, 0));
        for (int bits = 1; bits <= 8; ++bits) {
            const QByteArray bytes = encodeWeights(syntheticSpace, face.weights.head(37), bits);
            QCOMPARE(getElementCount(bytes), 3 + (37 * bits + 7) / 8);
            QCOMPARE(encodeWeights(syntheticSpace, decodeWeights(syntheticSpace, bytes), bits), bytes);
            QCOMPARE(captureErrorCode([&] { decodeWeights(syntheticSpace, bytes.chopped(1)); }), ErrorCode::Damaged);
        }
        QCOMPARE(captureErrorCode([&] { decodeWeights(syntheticSpace, {}); }), ErrorCode::Damaged);
        const CompressedFace fine = compressByEigenfaces(syntheticSpace, face, 37, 8);
        QCOMPARE_LT(fine.error.mse, reconstruct(syntheticSpace, face, 37).error.mse + 1);
        QCOMPARE_LT(fine.error.mse, compressByEigenfaces(syntheticSpace, face, 37, 2).error.mse);
        QCOMPARE_LE(compressByJpeg(face.pixels, 400).byteCount, 400);
    }

    void codecAcceptsAnyComponentCount()
    {
        const ProjectedFace face = projectFace(syntheticSpace, getSyntheticPixels(3, 0));
        QVERIFY(compressByEigenfaces(syntheticSpace, face, 0, 4).pixels == syntheticSpace.mean);
        QCOMPARE(compressByEigenfaces(syntheticSpace, face, 500, 8).byteCount, 3 + syntheticSpace.getComponentCount());
        const RowVector occlusionMask = (face.pixels.array() > 150).cast<float>();
        QVERIFY(inpaintFace(syntheticSpace, face.pixels, occlusionMask, 500) ==
                inpaintFace(syntheticSpace, face.pixels, occlusionMask, syntheticSpace.getComponentCount()));
        QVERIFY(inpaintFace(syntheticSpace, face.pixels, occlusionMask, 0) ==
                fillWithMean(syntheticSpace, face.pixels, occlusionMask));
    }
};

const bool isSubspaceTestRegistered = registerTest<SubspaceTest>();

#include "subspace_test.moc"
