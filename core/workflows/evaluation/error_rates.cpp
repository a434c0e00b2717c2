#include "core/workflows/evaluation/error_rates.h"

namespace ef {

namespace {

/// The best candidate's normalised score, ascending, of the faces that `predicate` accepts with that candidate.
template <typename Predicate>
std::vector<float> collectTopScores(const ProbeScores& assessment, const Predicate& predicate)
{
    std::vector<float> values;
    for (int probe = 0; probe < assessment.scores.rows(); ++probe) {
        const int best = findTopKIndices(assessment.scores.row(probe), 1).front();
        if (assessment.isFace(probe) && predicate(probe, best))
            values.push_back(assessment.normalisedScores(probe, best));
    }
    std::ranges::sort(values);
    return values;
}

} // namespace

ErrorRates measureErrorRates(const ProbeScores& mated, const std::vector<int>& labels, int matedCount,
                             const ProbeScores& impostors, float threshold)
{
    constexpr int stepCount = 240;
    const int impostorCount = getRowCount(impostors.scores);
    const auto correctScores = collectTopScores(mated, [&](int probe, int best) { return labels[probe] == best; });
    const auto impostorScores = collectTopScores(impostors, [](int, int) { return true; });
    const auto measureAt = [&](float value) {
        const auto countAbove = [&](const std::vector<float>& scores) {
            return static_cast<double>(scores.end() - std::ranges::upper_bound(scores, value));
        };
        return OperatingPoint{value, countAbove(impostorScores) / impostorCount,
                              1 - countAbove(correctScores) / matedCount};
    };
    std::vector<float> allScores = correctScores;
    allScores.append_range(impostorScores);
    const auto [lowest, highest] =
        allScores.empty() ? std::ranges::minmax_result<float>{} : std::ranges::minmax(allScores);
    const float padding = 0.02F * (highest - lowest) + 1e-3F;
    ErrorRates rates{impostorCount, {}, measureAt(threshold), 0};
    for (int step = 0; step <= stepCount; ++step)
        rates.curve.push_back(
            measureAt(std::lerp(lowest - padding, highest + padding, static_cast<float>(step) / stepCount)));
    const OperatingPoint crossing = std::ranges::min(
        rates.curve, {}, [](const OperatingPoint& point) { return std::abs(point.fpir - point.fnir); });
    rates.equalErrorRate = (crossing.fpir + crossing.fnir) / 2;
    return rates;
}

} // namespace ef
