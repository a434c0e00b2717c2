#include "core/linalg/linear_algebra.h"
#include "core/recognition/calibration/open_set_fitting.h"
#include "core/recognition/embedding_gallery.h"
#include "tests/support/core_support.h"

#include <QDataStream>

using namespace ef;
using namespace ef::test;

class OpenSetTest : public QObject {
    Q_OBJECT

    static constexpr int dimension = 32;
    cv::RNG m_random;
    NeuralParameters m_parameters;

    Matrix sampleNormal(int rowCount, int columnCount, float deviation = 1)
    {
        Matrix samples(rowCount, columnCount);
        for (float& value : samples.reshaped())
            value = static_cast<float>(m_random.gaussian(deviation));
        return samples;
    }

    /// Unit rows around one coordinate axis.
    Matrix sampleEmbeddings(int count, int axis, float deviation)
    {
        return normaliseRows(sampleNormal(count, dimension, deviation).rowwise() + RowVector::Unit(dimension, axis));
    }

    /// Impostor scores are N(0, 0.1) and genuine scores N(0.35, 0.1), both shifted by 0.05 times the averaging gain.
    OpenSetTrials sampleTrials(int personCount, int photoCount)
    {
        constexpr int probeCount = 6000;
        Matrix scores = sampleNormal(probeCount, personCount, 0.1F);
        scores.array() += 0.05F * OpenSetModel::computeAveragingGain(static_cast<float>(photoCount));
        scores.col(0).head(probeCount / 2).array() += 0.35F;
        std::vector labels(probeCount, -1);
        std::fill_n(labels.begin(), probeCount / 2, 0);
        OpenSetTrials trials{personCount, photoCount};
        trials.addProbes(scores, scores, labels);
        return trials;
    }

private slots:
    void initTestCase()
    {
        const std::array trials{sampleTrials(1, 1), sampleTrials(1, 4), sampleTrials(5, 2), sampleTrials(20, 1)};
        m_parameters = {fitCohortModel(sampleEmbeddings(300, 0, 0.1F), std::array{sampleEmbeddings(100, 1, 0.03F)}),
                        fitOpenSetModel(trials, trials)};
    }

    void init() { m_random = cv::RNG(1); }

    void thresholdsRecoverNormalQuantiles()
    {
        const OpenSetModel& model = m_parameters.openSet;
        QCOMPARE_LT(std::abs(model.photoCountSlope - 0.05F), 0.01F);
        QCOMPARE_LT(std::abs(OpenSetCalibration(model, RowVector::Ones(1)).getThreshold(0.01) - 0.233F), 0.01F);
        QCOMPARE_LT(std::abs(OpenSetCalibration(model, RowVector::Ones(6000)).getThreshold(0.001) - 0.51F), 0.03F);
        QCOMPARE(captureErrorCode([] { fitOpenSetModel({}, {}); }), ErrorCode::NotEnoughData);
    }

    void confidenceRecoversPosterior()
    {
        // For one person the log odds are 35 * (evidence - 0.175).
        const OpenSetCalibration calibration(m_parameters.openSet, RowVector::Ones(1));
        QCOMPARE_LT(std::abs(calibration.computeConfidence(0.175F) - 0.5F), 0.06F);
        QCOMPARE_LT(std::abs(calibration.computeConfidence(0.238F) - 0.9F), 0.04F);
    }

    void decisionHasThreeBands()
    {
        const OpenSetCalibration calibration(m_parameters.openSet, RowVector::Ones(5));
        for (const double rate : {0.001, 0.01, 0.3}) {
            const float threshold = calibration.getThreshold(rate);
            QCOMPARE(calibration.decideMatch(threshold + 0.001F, rate), MatchDecision::Match);
            QCOMPARE(calibration.decideMatch(threshold - 0.001F, rate), MatchDecision::Uncertain);
            QCOMPARE(calibration.decideMatch(threshold - 0.2F, rate), MatchDecision::NonMatch);
        }
    }

    void tighteningOnlyRaisesThresholds()
    {
        OpenSetCalibration calibration(m_parameters.openSet, RowVector::Ones(100));
        const float initialThreshold = calibration.getThreshold(0.01);
        calibration.tightenThresholds(std::vector(500, -1.0F));
        QCOMPARE(calibration.getThreshold(0.01), initialThreshold);
        calibration.tightenThresholds(std::vector(500, initialThreshold + 0.2F));
        QCOMPARE_GT(calibration.getThreshold(0.01), initialThreshold + 0.15F);
    }

    void localScaleEqualisesDenseAndSparseRegions()
    {
        const auto computeImpostorTail = [&](int axis, float deviation) {
            const auto sample = [&] {
                return scaleEmbeddings(sampleEmbeddings(80, axis, deviation), m_parameters.cohort);
            };
            const Matrix scores = computeNormalisedScores(sample(), sample());
            return computeQuantile({scores.data(), scores.data() + scores.size()}, 0.99);
        };
        // The raw distances differ by a factor of three.
        QCOMPARE_LT(std::abs(computeImpostorTail(0, 0.1F) - computeImpostorTail(1, 0.03F)), 0.25F);
    }

    void galleryIdentifiesAndRoundTrips()
    {
        constexpr int personCount = 60;
        const Matrix identities = sampleEmbeddings(personCount, 0, 0.1F);
        const auto samplePhotos = [&] {
            return normaliseRows(identities + sampleNormal(personCount, dimension, 0.01F));
        };
        Matrix embeddings = samplePhotos();
        appendRows(embeddings, samplePhotos());
        std::vector<int> labels = makeIndices(personCount);
        labels.append_range(makeIndices(personCount));
        const EmbeddingGallery gallery(embeddings, labels, personCount, m_parameters);
        const Matrix probes = samplePhotos();
        const Matrix evidence = gallery.computeEvidence(probes);
        const float threshold = gallery.getCalibration().getThreshold(0.01);
        QVERIFY(evidence.diagonal() == evidence.rowwise().maxCoeff());
        QCOMPARE_GT(evidence.diagonal().minCoeff(), threshold);
        const Matrix impostorEvidence = gallery.computeEvidence(sampleEmbeddings(100, 0, 0.1F));
        QCOMPARE_LE((impostorEvidence.rowwise().maxCoeff().array() > threshold).count(), 3);
        QCOMPARE_LT(gallery.getVerificationCalibration(0).getThreshold(0.01), threshold);

        QByteArray bytes;
        QDataStream output(&bytes, QIODevice::WriteOnly);
        gallery.write(output);
        QDataStream input(bytes);
        const EmbeddingGallery restored(input, labels, personCount, m_parameters);
        QVERIFY(restored.computeEvidence(probes) == evidence);
        QCOMPARE(restored.getCalibration().getThreshold(0.01), threshold);
    }

    void secondNameDoesNotRaiseThreshold()
    {
        constexpr int personCount = 12;
        const Matrix identities = sampleEmbeddings(personCount, 0, 0.1F);
        std::vector<int> labels;
        for (const int face : makeIndices(20 * personCount))
            labels.push_back(face % personCount);
        const Matrix embeddings =
            normaliseRows(gatherRows(identities, labels) + sampleNormal(getElementCount(labels), dimension, 0.01F));
        const float expected =
            EmbeddingGallery(embeddings, labels, personCount, m_parameters).getCalibration().getThreshold(0.01);
        for (int face = 0; face < getElementCount(labels); face += 2 * personCount)
            labels[face] = personCount;
        const EmbeddingGallery split(embeddings, labels, personCount + 1, m_parameters);
        QCOMPARE_LT(split.getCalibration().getThreshold(0.01), expected + 0.03F);
    }

    void rankingUsesNearestPhotoInLargeGalleries()
    {
        // Person 0 has two appearances, and person 1 lies nearer to the rarer one than person 0's mean does.
        constexpr int personCount = 12;
        constexpr int photoCount = 20;
        Matrix identities = sampleEmbeddings(personCount, 0, 0.1F);
        const Matrix rareAppearance = normaliseRows(identities.row(1) + sampleNormal(1, dimension, 0.05F));
        std::vector<int> labels;
        for (const int face : makeIndices(personCount * photoCount))
            labels.push_back(face % personCount);
        Matrix embeddings =
            normaliseRows(gatherRows(identities, labels) + sampleNormal(getElementCount(labels), dimension, 0.03F));
        embeddings.row(0) = rareAppearance;
        const EmbeddingGallery gallery(embeddings, labels, personCount, m_parameters);
        const Matrix evidence = gallery.computeEvidence(rareAppearance);
        const Matrix ranking = gallery.computeRankingScores(rareAppearance, evidence);
        QCOMPARE_GT(ranking(0, 0) - ranking(0, 1), evidence(0, 0) - evidence(0, 1));

        const NearestPhotoIndex index(embeddings, labels, personCount);
        const Matrix similarities = index.computeSimilarities(embeddings);
        for (const auto& [face, label] : std::views::enumerate(labels)) {
            QCOMPARE(findTopKIndices(similarities.row(face), 1).front(), label);
            QCOMPARE_GT(similarities(face, label), 0.999F);
        }
        QVERIFY(NearestPhotoIndex(embeddings.topRows(2 * personCount), std::span(labels).first(2 * personCount),
                                  personCount)
                    .isEmpty());

        QByteArray bytes;
        QDataStream output(&bytes, QIODevice::WriteOnly);
        gallery.write(output);
        QDataStream input(bytes);
        QVERIFY(
            EmbeddingGallery(input, labels, personCount, m_parameters).computeRankingScores(rareAppearance, evidence) ==
            ranking);
    }

    void textureCohortReproducesProjectedTails()
    {
        const Matrix clean = sampleNormal(400, dimension);
        const Matrix degraded = sampleNormal(100, dimension, 0.1F).rowwise() + 8 * RowVector::Unit(dimension, 0);
        const Discriminant projection{RowVector::Zero(dimension), Matrix::Identity(2, dimension), {}};
        const RowVector tails =
            computeCohortTails(fitTextureCohort(clean, std::array{degraded}).sampleImpostors(projection));
        QCOMPARE_LT(std::abs(tails[0] - 8.25F), 0.2F);
        QCOMPARE_LT(std::abs(tails[1] - 3), 0.7F);
    }

    void parametersRoundTripAndRejectDamage()
    {
        const QByteArray bytes = encodeParameters(m_parameters);
        const NeuralParameters decoded = decodeNeuralParameters(bytes);
        QVERIFY(decoded.cohort.scaledCovariances.isApprox(m_parameters.cohort.scaledCovariances, 1e-3F));
        QVERIFY(decoded.openSet.thresholdCoefficients == m_parameters.openSet.thresholdCoefficients);
        for (qsizetype size = 0; size < bytes.size(); size += 1 + size / 4)
            QCOMPARE(captureErrorCode([&] { decodeNeuralParameters(bytes.left(size)); }), ErrorCode::Damaged);
        QCOMPARE(captureErrorCode([&] { decodeTextureParameters(bytes); }), ErrorCode::Damaged);
    }

    void shippedParametersAreMonotonic()
    {
        for (const OpenSetModel& model : {getNeuralParameters().openSet, getTextureParameters().openSet}) {
            float previousThreshold = std::numeric_limits<float>::lowest();
            for (const int personCount : {1, 5, 50, 6000}) {
                const OpenSetCalibration calibration(model, RowVector::Constant(personCount, 100));
                const float threshold = calibration.getThreshold(0.01);
                QCOMPARE_GT(threshold, std::exchange(previousThreshold, threshold));
                QCOMPARE_GT(calibration.getThreshold(0.001), threshold);
                QCOMPARE_LT(calibration.getThreshold(0.3), threshold);
                QCOMPARE_GT(calibration.computeConfidence(threshold + 0.3F), 0.95F);
                QCOMPARE_LT(calibration.computeConfidence(threshold - 0.5F), 0.2F);
            }
        }
    }
};

const bool isOpenSetTestRegistered = registerTest<OpenSetTest>();

#include "open_set_test.moc"
