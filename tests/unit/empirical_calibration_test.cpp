#include "core/recognition/calibration/empirical_calibration.h"
#include "tests/support/core_support.h"

#include <QDataStream>

#include <numbers>
#include <random>

using namespace ef;
using namespace ef::test;

class EmpiricalCalibrationTest : public QObject {
    Q_OBJECT

    static std::vector<float> sampleNormal(std::mt19937& random, int count, float mean)
    {
        std::vector<float> values(count);
        std::ranges::generate(values, [&] { return std::normal_distribution(mean, 1.0F)(random); });
        return values;
    }

private slots:
    void strangerRateHoldsForAnyTrialCount()
    {
        constexpr int libraryCount = 400;
        constexpr double rate = 0.05;
        std::mt19937 random(1);
        for (const int trialCount : {2, 3, 10, 100, 2000}) {
            double exceedance = 0;
            for (int library = 0; library < libraryCount; ++library) {
                const EmpiricalCalibration calibration(
                    {.personCount = trialCount, .impostorScores = sampleNormal(random, trialCount, 0)}, 1);
                exceedance += std::erfc(calibration.getThreshold(rate) / std::numbers::sqrt2) / 2 / libraryCount;
            }
            QCOMPARE_LT(exceedance, 1.3 * rate);
            QCOMPARE_GT(exceedance, trialCount < 10 ? 0 : 0.6 * rate);
        }
    }

    void tooFewTrialsNameNobody()
    {
        QCOMPARE(EmpiricalCalibration().decideMatch(10, 0.3), MatchDecision::NonMatch);
        QCOMPARE(EmpiricalCalibration({.impostorScores = {0}}, 1).decideMatch(10, 0.3), MatchDecision::NonMatch);
    }

    void confidenceIsPosteriorAndSurvivesStorage()
    {
        std::mt19937 random(2);
        const EmpiricalCalibration fitted({.personCount = 500,
                                           .genuineScores = sampleNormal(random, 3000, 2),
                                           .impostorScores = sampleNormal(random, 1000, 0)},
                                          1);
        QByteArray bytes;
        QDataStream output(&bytes, QIODevice::WriteOnly);
        fitted.write(output);
        QDataStream input(bytes);
        const EmpiricalCalibration loaded(input);
        QCOMPARE(loaded.getThreshold(0.01), fitted.getThreshold(0.01));
        // Two unit normals 2 apart have log odds of 2 (score - 1).
        for (const float score : {0.0F, 1.0F, 2.0F})
            QCOMPARE_LT(std::abs(loaded.computeConfidence(score) - 1 / (1 + std::exp(2 - 2 * score))), 0.04F);
    }
};

const bool isEmpiricalCalibrationTestRegistered = registerTest<EmpiricalCalibrationTest>();

#include "empirical_calibration_test.moc"
