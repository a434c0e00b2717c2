#include "core/recognition/calibration/open_set_calibration.h"

#include "core/base/containers.h"

#include <cmath>

namespace ef {
namespace {

float computeLogPersonCount(int personCount, int maxPersonCount)
{
    return std::log(static_cast<float>(std::clamp(personCount, 1, maxPersonCount)));
}

} // namespace

float OpenSetModel::computeAveragingGain(float photoCount)
{
    return 1 - 1 / std::max(1.0F, photoCount);
}

RowVector OpenSetModel::computePhotoCountOffsets(const RowVector& photoCounts) const
{
    return photoCountSlope * photoCounts.unaryExpr(&computeAveragingGain);
}

OpenSetModel::ThresholdTerms OpenSetModel::computeThresholdTerms(double strangerRate, int personCount) const
{
    // A stranger is compared with every person, so each comparison gets a fraction of the rate.
    const float deviate = computeNormalTailQuantile(-std::expm1(std::log1p(-strangerRate) / std::max(1, personCount)));
    const float logCount = computeLogPersonCount(personCount, maxPersonCount);
    return {1, deviate, logCount, deviate * logCount};
}

OpenSetModel::ConfidenceTerms OpenSetModel::computeConfidenceTerms(float margin, int personCount,
                                                                   float averagingGain) const
{
    const float logCount = computeLogPersonCount(personCount, maxPersonCount);
    return ConfidenceTerms{{1, logCount, averagingGain, margin, margin * logCount, margin * averagingGain}};
}

OpenSetCalibration::OpenSetCalibration(const OpenSetModel& model, const RowVector& photoCounts, float thresholdOffset)
    : m_model(model), m_personCount(std::max(1, getElementCount(photoCounts))),
      m_averagingGain(photoCounts.size() > 0 ? photoCounts.unaryExpr(&OpenSetModel::computeAveragingGain).mean() : 0),
      m_thresholdOffset(thresholdOffset)
{
}

float OpenSetCalibration::getThreshold(double strangerRate) const
{
    return m_model.thresholdCoefficients.dot(m_model.computeThresholdTerms(strangerRate, m_personCount)) +
           m_thresholdOffset;
}

float OpenSetCalibration::computeConfidence(float evidence) const
{
    const float margin = evidence - getThreshold(OpenSetModel::referenceStrangerRate);
    const float logOdds =
        m_model.confidenceCoefficients.dot(m_model.computeConfidenceTerms(margin, m_personCount, m_averagingGain));
    return 1 / (1 + std::exp(-logOdds));
}

void OpenSetCalibration::tightenThresholds(const std::vector<float>& impostorEvidence, double measuredRate)
{

    constexpr int minTrialCount = 8;
    if (getElementCount(impostorEvidence) < minTrialCount)
        return;
    const auto personCount = static_cast<float>(m_personCount);
    const auto trialCount = static_cast<float>(impostorEvidence.size());
    // The quantile is noisy with few people or few trials, so it counts half at 11 people or at 20 trials.
    const float shrinkageWeight = (personCount - 1) / (personCount + 9) * trialCount / (trialCount + 20);
    const float excess = computeQuantile(impostorEvidence, 1 - measuredRate) - getThreshold(measuredRate);
    m_thresholdOffset += shrinkageWeight * std::max(0.0F, excess);
}

} // namespace ef
