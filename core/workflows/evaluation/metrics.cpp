#include "core/workflows/evaluation/metrics.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ef {

std::pair<double, double> AccuracyCounter::getConfidenceInterval() const
{
    constexpr double z = 1.96;
    const double count = std::max(1, probeCount);
    const double centre = (correctCount + z * z / 2) / (count + z * z);
    const double halfWidth = z * std::sqrt(getAccuracy() * (1 - getAccuracy()) * count + z * z / 4) / (count + z * z);
    return {std::max(0.0, centre - halfWidth), std::min(1.0, centre + halfWidth)};
}

ClassificationReport computeClassificationReport(const std::vector<int>& trueLabels,
                                                 const std::vector<int>& predictions, int personCount)
{
    std::vector<AccuracyCounter> precisions(personCount);
    std::vector<AccuracyCounter> recalls(personCount);
    for (const auto [trueLabel, prediction] : std::views::zip(trueLabels, predictions)) {
        recalls[trueLabel].addResult(prediction == trueLabel);
        if (prediction >= 0)
            precisions[prediction].addResult(prediction == trueLabel);
    }
    const auto testedCount =
        static_cast<double>(personCount - std::ranges::count(recalls, 0, &AccuracyCounter::probeCount));
    ClassificationReport report;
    for (const auto& [precision, recall] : std::views::zip(precisions, recalls)) {
        const ClassMetrics& metrics = report.perPerson.emplace_back(
            precision.getAccuracy(), recall.getAccuracy(),
            2.0 * recall.correctCount / std::max(1, precision.probeCount + recall.probeCount));
        if (recall.probeCount > 0) {
            report.macroAverage.precision += metrics.precision / testedCount;
            report.macroAverage.recall += metrics.recall / testedCount;
            report.macroAverage.f1 += metrics.f1 / testedCount;
        }
    }
    return report;
}

} // namespace ef
