#pragma once

#include <memory>

namespace ef {

/// In identification Uncertain means "probably this person"; in verification it means "cannot tell".
enum class MatchDecision { NonMatch, Uncertain, Match };

/// Interprets a method's normalised scores in one library.
class Calibration {
public:
    virtual ~Calibration() = default;

    /// The score that a fraction `strangerRate` of strangers exceed. `strangerRate` is between 0 and 1.
    [[nodiscard]] virtual float getThreshold(double strangerRate) const = 0;
    /// The probability that the best candidate is correct, if half of all probes are strangers.
    [[nodiscard]] virtual float computeConfidence(float score) const = 0;

    /// The lower end of the Uncertain band, in which another tenth of strangers fall.
    [[nodiscard]] float getSuggestionThreshold(double strangerRate) const;
    [[nodiscard]] MatchDecision decideMatch(float score, double strangerRate) const;
    /// About one standard deviation of strangers' scores, for margins that must suit every method.
    [[nodiscard]] float getScoreUnit() const { return getThreshold(0.01) - getThreshold(0.1); }
};

using CalibrationPtr = std::shared_ptr<const Calibration>;

/// The value that a standard normal variable exceeds with `probability`.
float computeNormalTailQuantile(double probability);

} // namespace ef
