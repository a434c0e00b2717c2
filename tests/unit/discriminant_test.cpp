#include "core/linalg/linear_algebra.h"
#include "core/recognition/discriminant.h"
#include "random_matrix.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class DiscriminantTest : public QObject {
    Q_OBJECT

    static constexpr int featureCount = 30;
    static constexpr int classCount = 5;
    static constexpr int sampleCount = 200;

    enum class Form { Primal, Dual };

    Matrix samples;
    Matrix probes;
    std::vector<int> labels;

    [[nodiscard]] Discriminant fitSamples(Form form, float ridge, int blockSize = sampleCount) const
    {
        DiscriminantFitter fitter(featureCount, classCount, form == Form::Dual ? 1 : sampleCount);
        for (int first = 0; first < sampleCount; first += blockSize)
            fitter.add(samples.middleRows(first, blockSize),
                       {labels.begin() + first, labels.begin() + first + blockSize}, {});
        return fitter.solve(ridge, {});
    }

    /// Invariant to the signs of the axes.
    [[nodiscard]] Matrix computeCentroidDistances(const Discriminant& discriminant) const
    {
        return computeSquaredDistances(discriminant.embed(probes), discriminant.centroids);
    }

    [[nodiscard]] int countCorrectLabels(const Matrix& distances) const
    {
        return getElementCount(findIndices(
            sampleCount, [&](int row) { return findTopKIndices(-distances.row(row), 1).front() == labels[row]; }));
    }

private slots:
    /// Noise in the first three features is far larger than the distance between class means.
    void initTestCase()
    {
        setThreadCount();
        cv::RNG random(1);
        for (const int row : makeIndices(sampleCount))
            labels.push_back(row % classCount);
        const Matrix means = 2 * generateNormalMatrix(classCount, featureCount, random).array() + 50;
        for (Matrix* matrix : {&samples, &probes}) {
            *matrix = generateNormalMatrix(sampleCount, featureCount, random);
            matrix->leftCols(3) *= 25;
            *matrix += gatherRows(means, labels);
        }
    }

    void primalFormMatchesDualForm()
    {
        QVERIFY(computeCentroidDistances(fitSamples(Form::Primal, 0.1F))
                    .isApprox(computeCentroidDistances(fitSamples(Form::Dual, 0.1F)), 1e-3F));
    }

    void resultIsIndependentOfBlockSize()
    {
        for (const Form form : {Form::Primal, Form::Dual})
            QVERIFY(computeCentroidDistances(fitSamples(form, 0.1F, 8))
                        .isApprox(computeCentroidDistances(fitSamples(form, 0.1F)), 1e-3F));
    }

    void withinClassCovarianceIsWhitened()
    {
        const Discriminant discriminant = fitSamples(Form::Primal, 1e-6F);
        QCOMPARE(getRowCount(discriminant.axes), classCount - 1);
        const Matrix residuals = discriminant.embed(samples) - gatherRows(discriminant.centroids, labels);
        const Matrix covariance = multiplyMatrices(residuals.transpose(), residuals) / sampleCount;
        QVERIFY(covariance.isIdentity(1e-2F));
        const RowVector betweenClassVariances = discriminant.centroids.colwise().squaredNorm();
        QVERIFY(std::ranges::is_sorted(betweenClassVariances, std::greater()));
    }

    void separatesClassesDespiteNuisanceVariance()
    {
        QCOMPARE(countCorrectLabels(computeCentroidDistances(fitSamples(Form::Primal, 1e-3F))), sampleCount);
        // A huge ridge disables the whitening.
        QCOMPARE_LT(countCorrectLabels(computeCentroidDistances(fitSamples(Form::Primal, 1e3F))), 0.9 * sampleCount);
    }

    void emptyClassHasZeroCentroid()
    {
        DiscriminantFitter fitter(featureCount, classCount + 1, sampleCount);
        fitter.add(samples, labels, {});
        const Discriminant discriminant = fitter.solve(0.1F, {});
        QCOMPARE(getRowCount(discriminant.axes), classCount - 1);
        QVERIFY(discriminant.centroids.row(classCount).isZero());
    }

    void centroidSpanPreservesDistances()
    {
        const Matrix centroids = samples.topRows(4).array() - 50;
        const Discriminant span = computeCentroidSpan(centroids);
        QCOMPARE(getRowCount(span.axes), 3);
        QVERIFY(computeSquaredDistances(span.centroids, span.centroids)
                    .isApprox(computeSquaredDistances(centroids, centroids), 1e-3F));
    }
};

const bool isDiscriminantTestRegistered = registerTest<DiscriminantTest>();

#include "discriminant_test.moc"
