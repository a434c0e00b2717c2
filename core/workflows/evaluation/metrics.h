#pragma once

#include <utility>
#include <vector>

namespace ef {

struct AccuracyCounter {
    int correctCount = 0;
    int probeCount = 0;

    [[nodiscard]] double getAccuracy() const
    {
        return probeCount > 0 ? static_cast<double>(correctCount) / probeCount : 0;
    }
    /// Wilson's 95% interval.
    [[nodiscard]] std::pair<double, double> getConfidenceInterval() const;
    void addResult(bool isCorrect)
    {
        correctCount += isCorrect ? 1 : 0;
        ++probeCount;
    }
};

struct ClassMetrics {
    double precision = 0; ///< 0 for a person who is never predicted.
    double recall = 0;
    double f1 = 0;
};

struct ClassificationReport {
    std::vector<ClassMetrics> perPerson;
    ClassMetrics macroAverage; ///< Over the people who have test photos.
};

/// A prediction of -1 is wrong and counts against nobody's precision.
ClassificationReport computeClassificationReport(const std::vector<int>& trueLabels,
                                                 const std::vector<int>& predictions, int personCount);

} // namespace ef
