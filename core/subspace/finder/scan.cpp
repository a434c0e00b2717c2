#include "core/subspace/finder/scan.h"

#include "core/base/containers.h"

namespace ef {

WindowScan scanWindows(const CellMap& cells, const FinderModel& model, double fraction)
{
    // In a small image one face is a large fraction of the windows.
    constexpr int minCandidateCount = 60;
    constexpr int batchSize = 256;
    WindowScan scan{cells.correlate(model.prefilterWeights).array() + model.prefilterBias, {}};
    const int width = getColumnCount(scan.prefilterScores);
    const int count = cells.getGridSize().area();
    const std::vector<int> best = findTopKIndices(RowVector::Map(scan.prefilterScores.data(), count),
                                                  minCandidateCount + cvRound(fraction * count));
    for (int first = 0; first < getElementCount(best); first += batchSize) {
        Matrix windows(std::min(batchSize, getElementCount(best) - first), windowValues);
        for (int row = 0; row < windows.rows(); ++row) {
            scan.candidates.push_back({{best[first + row] % width, best[first + row] / width}});
            windows.row(row) = cells.extractWindow(scan.candidates.back().position);
        }
        const RowVector logLikelihoodRatios = model.computeLogLikelihoodRatios(windows);
        for (int row = 0; row < windows.rows(); ++row)
            scan.candidates[first + row].logLikelihoodRatio = logLikelihoodRatios[row];
    }
    return scan;
}

} // namespace ef
