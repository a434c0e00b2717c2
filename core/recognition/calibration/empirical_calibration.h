#pragma once

#include "core/recognition/calibration/calibration.h"
#include "core/recognition/calibration/open_set_fitting.h"

namespace ef {

/// A calibration from a library's own held-out people, for methods whose scores depend too much on the library to
/// be calibrated in advance.
class EmpiricalCalibration : public Calibration {
public:
    /// No score exceeds it. It is the threshold when there are too few trials.
    static constexpr float unreachableThreshold = 100;

    EmpiricalCalibration() = default;
    /// `trials.personCount` is the number of people who gave the impostor scores. `galleryFraction` is the fraction of
    /// the gallery's faces that each of them was compared with.
    EmpiricalCalibration(OpenSetTrials trials, float galleryFraction);
    /// Reads what `write` wrote.
    explicit EmpiricalCalibration(QDataStream& stream);

    [[nodiscard]] float getThreshold(double strangerRate) const override;
    [[nodiscard]] float computeConfidence(float score) const override;
    void write(QDataStream& stream) const;

private:
    [[nodiscard]] float standardiseScore(float score) const { return (score - m_mean) / m_deviation; }
    void computeMoments();
    void fitConfidence(const OpenSetTrials& trials);

    RowVector m_impostorScores; ///< Ascending.
    float m_mean = 0;
    float m_deviation = 1;
    float m_independentTrialCount = 0;
    float m_galleryFraction = 1;
    RowVector m_confidenceCoefficients = RowVector::Zero(2); ///< Of 1 and the standardised score.
};

} // namespace ef
