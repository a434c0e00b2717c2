#include "core/recognition/calibration/empirical_calibration.h"

#include "core/base/containers.h"
#include "core/linalg/regression.h"

namespace ef {

namespace {

/// The value that Student's t exceeds with `probability`, by Wallace's (1959) approximation. It errs upwards.
float computeStudentTailQuantile(double probability, float degreesOfFreedom)
{
    const float deviate = computeNormalTailQuantile(probability);
    return std::sqrt(degreesOfFreedom * std::expm1(deviate * deviate / (degreesOfFreedom - 0.5F)));
}

} // namespace

EmpiricalCalibration::EmpiricalCalibration(OpenSetTrials trials, float galleryFraction)
    : m_galleryFraction(galleryFraction)
{
    std::ranges::sort(trials.impostorScores);
    m_impostorScores = RowVector::Map(trials.impostorScores.data(), getElementCount(trials.impostorScores));
    // One person's photos score alike, so they count as at most three trials.
    m_independentTrialCount = static_cast<float>(std::min(getElementCount(m_impostorScores), 3 * trials.personCount));
    computeMoments();
    if (!trials.impostorScores.empty())
        fitConfidence(trials);
}

EmpiricalCalibration::EmpiricalCalibration(QDataStream& stream) : m_impostorScores(readMatrix(stream, 1))
{
    const RowVector values = readMatrix(stream, 1, 4);
    m_independentTrialCount = std::min(values[0], static_cast<float>(m_impostorScores.size()));
    m_galleryFraction = std::clamp(values[1], 0.01F, 1.0F);
    m_confidenceCoefficients = values.tail(2);
    computeMoments();
}

void EmpiricalCalibration::write(QDataStream& stream) const
{
    writeMatrix(stream, m_impostorScores);
    writeMatrix(stream, RowVector{{m_independentTrialCount, m_galleryFraction, m_confidenceCoefficients[0],
                                   m_confidenceCoefficients[1]}});
}

void EmpiricalCalibration::computeMoments()
{
    if (m_impostorScores.size() < 2)
        return;
    m_mean = m_impostorScores.mean();
    const float squaredSum = (m_impostorScores.array() - m_mean).square().sum();
    m_deviation = std::max(1e-3F, std::sqrt(squaredSum / static_cast<float>(m_impostorScores.size() - 1)));
}

void EmpiricalCalibration::fitConfidence(const OpenSetTrials& trials)
{
    const int matedCount = getElementCount(trials.genuineScores) + getElementCount(trials.misidentifiedScores);
    if (trials.genuineScores.empty())
        return;
    const int impostorCount = getElementCount(trials.impostorScores);
    Matrix terms = Matrix::Ones(matedCount + impostorCount, 2);
    RowVector outcomes(terms.rows());
    RowVector weights(terms.rows());
    int row = 0;
    const auto addScores = [&](const std::vector<float>& scores, bool isCorrect, int classSize) {
        // Platt's smoothed targets keep the slope finite when the classes are separable.
        const float smoothing = 1 / static_cast<float>(classSize + 2);
        for (const float score : scores) {
            terms(row, 1) = std::clamp(standardiseScore(score), -10.0F, 10.0F);
            outcomes[row] = isCorrect ? 1 - smoothing : smoothing;
            weights[row++] = 1 / static_cast<float>(classSize);
        }
    };
    addScores(trials.genuineScores, true, matedCount);
    addScores(trials.misidentifiedScores, false, matedCount);
    addScores(trials.impostorScores, false, impostorCount);
    m_confidenceCoefficients = fitLogisticRegression(terms, outcomes, weights);
    if (!m_confidenceCoefficients.allFinite())
        m_confidenceCoefficients.setZero();
}

float EmpiricalCalibration::getThreshold(double strangerRate) const
{
    if (m_independentTrialCount < 2)
        return unreachableThreshold;
    // The whole gallery gives a stranger more faces to resemble than a fold did.
    const double rate = strangerRate * m_galleryFraction;
    const int count = getElementCount(m_impostorScores);
    const float quantile = m_impostorScores[std::min(count - 1, static_cast<int>((1 - rate) * count))];
    // With few trials the quantile is too low, and a prediction bound takes over.
    const float bound = m_mean + m_deviation * std::sqrt(1 + 1 / m_independentTrialCount) *
                                     computeStudentTailQuantile(rate, m_independentTrialCount - 1);
    return std::min(unreachableThreshold, std::max(quantile, bound));
}

float EmpiricalCalibration::computeConfidence(float score) const
{
    return 1 / (1 + std::exp(-m_confidenceCoefficients[0] - m_confidenceCoefficients[1] * standardiseScore(score)));
}

} // namespace ef
