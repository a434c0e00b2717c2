#pragma once

#include "core/linalg/matrix.h"
#include "core/recognition/calibration/calibration.h"

// From a method's evidence, where higher means more alike, to decisions and confidences.
namespace ef {

/// How one method's evidence is distributed in libraries of any shape. fitOpenSetModel gives it.
struct OpenSetModel {
    using ThresholdTerms = Eigen::RowVector4f;
    using ConfidenceTerms = Eigen::Matrix<float, 1, 6>;

    ThresholdTerms thresholdCoefficients = ThresholdTerms::Zero();
    ConfidenceTerms confidenceCoefficients = ConfidenceTerms::Zero();
    float photoCountSlope = 0;
    int maxPersonCount = 1; ///< Of the fitted libraries. Beyond it only the normal tail is extrapolated.

    /// 0 for one photo, approaching 1 for many: the fraction of a photo's noise that averaging removes.
    [[nodiscard]] static float computeAveragingGain(float photoCount);
    /// 1 x people. A person's evidence is their score minus this offset, so that one threshold serves everyone.
    [[nodiscard]] RowVector computePhotoCountOffsets(const RowVector& photoCounts) const;

    [[nodiscard]] ThresholdTerms computeThresholdTerms(double strangerRate, int personCount) const;
    /// `margin` is the evidence minus the threshold at referenceStrangerRate.
    [[nodiscard]] ConfidenceTerms computeConfidenceTerms(float margin, int personCount, float averagingGain) const;

    static constexpr double referenceStrangerRate = 0.01;
};

/// What the best candidate's evidence means in one library.
class OpenSetCalibration : public Calibration {
public:
    OpenSetCalibration() = default;
    /// `photoCounts` is 1 x people; for verification it holds the claimed person alone.
    OpenSetCalibration(const OpenSetModel& model, const RowVector& photoCounts, float thresholdOffset = 0);

    [[nodiscard]] float getThreshold(double strangerRate) const override;
    [[nodiscard]] float computeConfidence(float evidence) const override;

    /// Raises the thresholds if the library's own people, each scored as a stranger against the others, exceed them
    /// too often. It never lowers them: real strangers may be more similar than those people are.
    /// They are compared at `measuredRate`; a very low rate would measure mislabelled photos instead.
    void tightenThresholds(const std::vector<float>& impostorEvidence, double measuredRate = 0.05);
    /// What tightenThresholds added. Store it and pass it to the constructor.
    [[nodiscard]] float getThresholdOffset() const { return m_thresholdOffset; }

private:
    OpenSetModel m_model;
    int m_personCount = 1;
    float m_averagingGain = 0;
    float m_thresholdOffset = 0;
};

} // namespace ef
