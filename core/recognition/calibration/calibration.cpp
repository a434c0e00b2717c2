#include "core/recognition/calibration/calibration.h"

#include <cmath>
#include <numbers>

namespace ef {

float Calibration::getSuggestionThreshold(double strangerRate) const
{
    constexpr double uncertainFraction = 0.1;
    return getThreshold(strangerRate + uncertainFraction * (1 - strangerRate));
}

MatchDecision Calibration::decideMatch(float score, double strangerRate) const
{
    if (score > getThreshold(strangerRate))
        return MatchDecision::Match;
    return score > getSuggestionThreshold(strangerRate) ? MatchDecision::Uncertain : MatchDecision::NonMatch;
}

float computeNormalTailQuantile(double probability)
{
    constexpr int bisectionCount = 22;
    double value = 0;
    for (int index = 0; index < bisectionCount; ++index) {
        const double step = std::ldexp(4.0, -index);
        value += std::erfc(value / std::numbers::sqrt2) / 2 > probability ? step : -step;
    }
    return static_cast<float>(value);
}

} // namespace ef
