#include "core/workflows/evaluation/pair_distances.h"

#include "core/recognition/weight_distance.h"

#include <random>

namespace ef {

namespace {

using FacePair = std::pair<int, int>;

/// `order` lists the faces by person. The face at each position pairs with those in getPartners(position), a
/// half-open range of later positions.
std::vector<FacePair> samplePairs(const std::vector<int>& order, const std::function<FacePair(int)>& getPartners)
{
    constexpr qint64 maxPairCount = 20'000;
    std::vector<qint64> offsets{0};
    for (int position = 0; position < getElementCount(order); ++position)
        offsets.push_back(offsets.back() + getPartners(position).second - getPartners(position).first);
    const qint64 pairCount = offsets.back();
    std::mt19937_64 random(order.size());
    std::vector<FacePair> pairs;
    for (qint64 draw = 0; draw < std::min(pairCount, maxPairCount); ++draw) {
        const qint64 index = pairCount <= maxPairCount ? draw : static_cast<qint64>(random() % pairCount);
        const int position = static_cast<int>(std::ranges::upper_bound(offsets, index) - offsets.begin()) - 1;
        pairs.emplace_back(order[position], order[getPartners(position).first + index - offsets[position]]);
    }
    return pairs;
}

std::vector<float> computeSortedDistances(const std::vector<FacePair>& pairs, const MatrixView& weights,
                                          const TaskContext& task)
{
    std::vector<float> distances;
    for (const auto& [first, second] : pairs) {
        task.throwIfCancelled();
        distances.push_back(computeWeightDistances(weights.row(first), weights.row(second))[0]);
    }
    std::ranges::sort(distances);
    return distances;
}

} // namespace

PairCounts PairDistances::countPairs(float threshold) const
{
    const auto countMatches = [&](const std::vector<float>& distances) {
        return static_cast<int>(std::ranges::upper_bound(distances, threshold) - distances.begin());
    };
    const int truePositives = countMatches(samePerson);
    const int falsePositives = countMatches(differentPeople);
    return {threshold, truePositives, getElementCount(samePerson) - truePositives, falsePositives,
            getElementCount(differentPeople) - falsePositives};
}

std::vector<PairCounts> PairDistances::sweepThresholds(int stepCount) const
{
    const float maxDistance =
        std::max(samePerson.empty() ? 0 : samePerson.back(), differentPeople.empty() ? 0 : differentPeople.back());
    std::vector<PairCounts> sweep;
    for (int step = 0; step <= stepCount; ++step)
        sweep.push_back(countPairs(maxDistance * (static_cast<float>(step) / static_cast<float>(stepCount))));
    return sweep;
}

PairCounts PairDistances::findEqualErrorPoint() const
{
    constexpr int stepCount = 2000;
    return std::ranges::min(sweepThresholds(stepCount), {}, [](const PairCounts& counts) {
        return std::abs(counts.getFalseMatchRate() - counts.getFalseNonMatchRate());
    });
}

double PairDistances::computeEqualErrorRate() const
{
    const PairCounts point = findEqualErrorPoint();
    return (point.getFalseMatchRate() + point.getFalseNonMatchRate()) / 2;
}

PairDistances computePairDistances(const Gallery& gallery, const MatrixView& weights, const TaskContext& task)
{
    std::vector<int> order;
    std::vector<int> personEnds;
    for (const std::vector<int>& indices : gallery.groupIndicesByPerson()) {
        order.append_range(indices);
        personEnds.resize(order.size(), getElementCount(order));
    }
    const auto getSamePerson = [&](int position) { return FacePair(position + 1, personEnds[position]); };
    const auto getOtherPeople = [&](int position) { return FacePair(personEnds[position], getElementCount(order)); };
    return {getColumnCount(weights), computeSortedDistances(samplePairs(order, getSamePerson), weights, task),
            computeSortedDistances(samplePairs(order, getOtherPeople), weights, task)};
}

} // namespace ef
