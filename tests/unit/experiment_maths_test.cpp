#include "core/subspace/finder/face_space_finder.h"
#include "core/subspace/planar_pca.h"
#include "core/subspace/reconstruction.h"
#include "core/workflows/evaluation/evaluation.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class ExperimentMathsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setThreadCount(); }

    void classificationReportMatchesDefinitions()
    {
        const ClassificationReport report = computeClassificationReport({0, 0, 0, 1, 1}, {0, 0, 1, 1, -1}, 3);
        QCOMPARE(report.perPerson[0].precision, 1.0);
        QCOMPARE(report.perPerson[0].recall, 2.0 / 3);
        QCOMPARE(report.perPerson[0].f1, 0.8);
        QCOMPARE(report.perPerson[1].precision, 0.5);
        QCOMPARE(report.macroAverage.f1, 0.65);
    }

    void pairDistancesCoverEveryPairOnce()
    {
        const PairDistances pairs =
            computePairDistances({Faces(4), {0, 1, 0, 1}, 2}, Matrix{{0, 0}, {10, 10}, {2, 0}, {10, 14}});
        QCOMPARE(pairs.samePerson, (std::vector<float>{2, 8}));
        QCOMPARE(pairs.differentPeople, (std::vector<float>{82, 100, 130, 148}));
        const PairCounts counts = pairs.countPairs(82);
        QCOMPARE((std::array{counts.truePositives, counts.falseNegatives, counts.falsePositives, counts.trueNegatives}),
                 (std::array{2, 0, 1, 3}));
        QCOMPARE(pairs.computeEqualErrorRate(), 0.0);
    }

    void planarPcaDiagonalisesCovariance()
    {
        cv::RNG random(3);
        for (int trial = 0; trial < 50; ++trial) {
            const Matrix points = Matrix::NullaryExpr(2 + trial, 2, [&] { return random.uniform(-5.0F, 5.0F); });
            const PlanarPca pca = fitPlanarPca(points);
            QVERIFY(
                Matrix(pca.axes.transpose() * pca.variances.asDiagonal() * pca.axes).isApprox(pca.covariance, 1e-4F));
            const float residualVariance =
                (points - pca.projections).squaredNorm() / static_cast<float>(points.rows() - 1);
            QCOMPARE_LT(std::abs(residualVariance - pca.variances[1]), 1e-3F);
        }
    }

    void roundScheduleEndsAtLastComponent()
    {
        QCOMPARE(makeRoundComponentSchedule(323, 9), (std::vector{0, 2, 5, 10, 20, 50, 100, 200, 323}));
        QCOMPARE(makeRoundComponentSchedule(5, 9), (std::vector{0, 1, 2, 5}));
        QCOMPARE(makeRoundComponentSchedule(0, 9), std::vector{0});
    }

    void textbookCorrectionRejectsFlatWindows()
    {
        const LibraryPtr library = createSyntheticLibrary(6, 6);
        const Eigenspace space = fitEigenspace(library->getGallery().faces, {.side = 32, .equalise = false}, {}, 20);
        const cv::Rect expected(120, 40, 64, 64);
        cv::Mat image(160, 240, CV_8U, cv::Scalar(0));
        cv::resize(getSyntheticFace(1, 20)->getCrop(), image(expected), expected.size());
        const auto findBest = [&](WindowError errorKind) {
            return findInFaceSpace(image, space, 20, errorKind, {.minScale = 0.4, .maxScale = 0.6, .step = 0.01})
                .faces.at(0)
                .box;
        };
        QCOMPARE_GT(computeIntersectionOverMinimum(findBest(WindowError::Textbook), expected), 0.8F);
        // The plain error prefers a flat window that face space holds exactly.
        Eigenspace flatSpace = space;
        flatSpace.mean.setZero();
        const Detection flat =
            findInFaceSpace(image, flatSpace, 20, WindowError::Plain, {.minScale = 0.5, .maxScale = 0.5}).faces.at(0);
        QCOMPARE(computeIntersectionOverMinimum(flat.box, expected), 0.0F);
    }

    void everyAlignmentGivesDifferentPixels()
    {
        std::vector<cv::Mat> images;
        for (const char* name : {"none", "box", "eyes", "landmarks"}) {
            const cv::Mat pixels = computeFacePixels(
                *getSyntheticFace(0, 1),
                {.side = PixelSettings::minSide, .alignment = findAlignment(name).value_or(Alignment::Box)}, {});
            QCOMPARE(pixels.size(), cv::Size(16, 16));
            for (const cv::Mat& other : images)
                QCOMPARE_GT(cv::norm(pixels, other), 0.0);
            images.push_back(pixels);
        }
    }
};

const bool isExperimentMathsTestRegistered = registerTest<ExperimentMathsTest>();

#include "experiment_maths_test.moc"
