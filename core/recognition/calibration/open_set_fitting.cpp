#include "core/recognition/calibration/open_set_fitting.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/linalg/regression.h"

#include <QObject>

namespace ef {
namespace {

void fitThresholds(OpenSetModel& model, std::span<const OpenSetTrials> allTrials)
{
    constexpr double minExceedanceCount = 10;
    // Below it, a few pairs of relatives or duplicate identities would decide the quantile, however many the trials.
    constexpr double minPairRate = 1e-4;
    constexpr int termCount = OpenSetModel::ThresholdTerms::SizeAtCompileTime;
    Matrix terms(0, termCount + 1);
    std::vector<float> thresholds;
    for (const OpenSetTrials& trials : allTrials) {
        for (const double rate : {0.3, 0.1, 0.03, 0.01, 0.003, 0.001}) {
            if (rate * getElementCount(trials.impostorScores) < minExceedanceCount ||
                rate / trials.personCount < minPairRate)
                continue;
            RowVector row(termCount + 1);
            row << model.computeThresholdTerms(rate, trials.personCount),
                OpenSetModel::computeAveragingGain(static_cast<float>(trials.photoCount));
            appendRows(terms, row);
            thresholds.push_back(computeQuantile(trials.impostorScores, 1 - rate));
        }
    }
    if (terms.rows() < terms.cols())
        throw Error(ErrorCode::NotEnoughData, QObject::tr("There are too few impostor trials to fit the thresholds."));
    const RowVector coefficients =
        solveLeastSquares(terms, RowVector::Map(thresholds.data(), terms.rows()), RowVector::Ones(terms.rows()));
    model.thresholdCoefficients = coefficients.head(termCount);
    model.photoCountSlope = coefficients[termCount];
}

/// In each shape, enrolled people and strangers have the same total weight.
void fitConfidence(OpenSetModel& model, std::span<const OpenSetTrials> allTrials)
{
    std::vector<OpenSetModel::ConfidenceTerms> rows;
    std::vector<float> outcomes;
    std::vector<float> weights;
    for (const OpenSetTrials& trials : allTrials) {
        const int matedCount = getElementCount(trials.genuineScores) + getElementCount(trials.misidentifiedScores);
        if (matedCount == 0 || trials.impostorScores.empty())
            continue;
        const float gain = OpenSetModel::computeAveragingGain(static_cast<float>(trials.photoCount));
        const float threshold =
            model.photoCountSlope * gain + OpenSetCalibration(model, RowVector::Ones(trials.personCount))
                                               .getThreshold(OpenSetModel::referenceStrangerRate);
        const auto addScores = [&](const std::vector<float>& scores, float outcome, int classSize) {
            for (const float score : scores) {
                rows.push_back(model.computeConfidenceTerms(score - threshold, trials.personCount, gain));
                outcomes.push_back(outcome);
                weights.push_back(1 / static_cast<float>(classSize));
            }
        };
        addScores(trials.genuineScores, 1, matedCount);
        addScores(trials.misidentifiedScores, 0, matedCount);
        addScores(trials.impostorScores, 0, getElementCount(trials.impostorScores));
    }
    if (rows.empty())
        throw Error(ErrorCode::NotEnoughData, QObject::tr("There are too few genuine trials to fit the confidence."));

    const Matrix terms = Matrix::Map(rows.front().data(), getElementCount(rows), rows.front().size());
    model.confidenceCoefficients = fitLogisticRegression(terms, RowVector::Map(outcomes.data(), terms.rows()),
                                                         RowVector::Map(weights.data(), terms.rows()));
}

} // namespace

void OpenSetTrials::addProbes(const MatrixView& scores, const MatrixView& normalisedScores, std::span<const int> labels)
{
    for (int probe = 0; probe < scores.rows(); ++probe) {
        int best = 0;
        scores.row(probe).maxCoeff(&best);
        const float score = normalisedScores(probe, best);
        if (labels[probe] < 0)
            impostorScores.push_back(score);
        else
            (best == labels[probe] ? genuineScores : misidentifiedScores).push_back(score);
    }
}

OpenSetModel fitOpenSetModel(std::span<const OpenSetTrials> thresholdTrials,
                             std::span<const OpenSetTrials> confidenceTrials)
{
    OpenSetModel model;
    for (const OpenSetTrials& trials : thresholdTrials) {
        if (!trials.impostorScores.empty())
            model.maxPersonCount = std::max(model.maxPersonCount, trials.personCount);
    }
    fitThresholds(model, thresholdTrials);
    fitConfidence(model, confidenceTrials);
    return model;
}

} // namespace ef
