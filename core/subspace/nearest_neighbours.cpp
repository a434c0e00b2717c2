#include "core/subspace/nearest_neighbours.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"

namespace ef {

std::vector<int> findNearestRows(const Matrix& weights, const RowVector& face, int count)
{
    // The leading components give a lower bound on the distance, which prunes most rows.
    const auto computeDistances = [&](const std::vector<int>& rows, int componentCount) {
        RowVector distances(rows.size());
        parallelBlocks(getElementCount(rows), 4096, [&](int first, int size) {
            for (int index = first; index < first + size; ++index)
                distances[index] =
                    (weights.row(rows[index]).head(componentCount) - face.head(componentCount)).squaredNorm();
        });
        return distances;
    };
    const RowVector minimum = computeDistances(makeIndices(getRowCount(weights)), std::min(16, getElementCount(face)));
    const std::vector<int> shortlist = findTopKIndices(-minimum, 64 * count);
    const RowVector exact = computeDistances(shortlist, getElementCount(face));
    float distanceBound = 0;
    for (const int index : findTopKIndices(-exact, count))
        distanceBound = std::max({distanceBound, exact[index], minimum[shortlist[index]]});
    const std::vector<int> candidates =
        findIndices(getRowCount(weights), [&](int row) { return minimum[row] <= distanceBound; });
    return gatherElements(candidates, findTopKIndices(-computeDistances(candidates, getElementCount(face)), count));
}

} // namespace ef
