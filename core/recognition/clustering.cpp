#include "core/recognition/clustering.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/recognition/calibration/calibration_parameters.h"

#include <QMultiHash>
#include <QObject>

#include <queue>
#include <set>

namespace ef {
namespace {

constexpr float mergeScore = 0.02F;
/// The mean score of two large groups has little noise, so one just above mergeScore shows look-alikes.
constexpr float largeGroupMargin = 0.04F;
constexpr int largeGroupSize = 10;
/// A small group or a single face then joins a much larger one at a lower score. Two large groups never merge at that
/// score, since one such error between people who look alike would spoil both.
constexpr float attachScore = -0.06F;
constexpr int attachSizeRatio = 3;
/// Over the second best group. The more people an album has, the more often that keeps a poor face out.
constexpr float attachMargin = 0.1F;

struct Link {
    float score = 0;
    int first = 0;
    int second = 0;
    int rowCount = 0; ///< Of both groups when `score` was computed; a different count marks it as stale.

    auto operator<=>(const Link&) const = default;
};

/// The mean cosine over all pairs of two groups is the dot product of their means, so a group needs only its mean.
class Agglomeration {
public:
    Agglomeration(const ScaledEmbeddings& rows, const std::vector<int>& photoIndices)
        : m_means(rows), m_photoIndices(photoIndices), m_parents(makeIndices(getElementCount(photoIndices))),
          m_members(m_parents.size()), m_isFixed(m_parents.size())
    {
        for (const int row : m_parents) {
            m_members[row] = {row};
            m_rowsByPhoto.insert(photoIndices[row], row);
        }
    }

    int findRoot(int row)
    {
        while (m_parents[row] != row)
            row = m_parents[row] = m_parents[m_parents[row]];
        return row;
    }

    [[nodiscard]] int getSize(int root) const { return getElementCount(m_members[root]); }
    [[nodiscard]] bool isGroup(int root) const { return getSize(root) > 1 || m_isFixed[root]; }
    [[nodiscard]] auto getMean(int root) const { return m_means.embeddings.row(root); }
    [[nodiscard]] bool isFixed(int root) const { return m_isFixed[root]; }
    void markFixed(int root) { m_isFixed[root] = true; }

    [[nodiscard]] ScaledEmbeddings gatherMeans(const std::vector<int>& roots) const
    {
        return {gatherRows(m_means.embeddings, roots), m_means.scales(roots)};
    }

    [[nodiscard]] float computeScore(int first, int second) const
    {
        return computeNormalisedScore(getMean(first).dot(getMean(second)),
                                      m_means.scales[first] + m_means.scales[second]);
    }

    void merge(int first, int second)
    {
        if (getSize(first) < getSize(second))
            std::swap(first, second);
        const float weight = static_cast<float>(getSize(second)) / static_cast<float>(getSize(first) + getSize(second));
        m_means.embeddings.row(first) += weight * (m_means.embeddings.row(second) - m_means.embeddings.row(first));
        m_means.scales[first] = std::lerp(m_means.scales[first], m_means.scales[second], weight);
        m_members[first].append_range(std::exchange(m_members[second], {}));
        m_isFixed[first] = m_isFixed[first] || m_isFixed[second];
        m_parents[second] = first;
    }

    /// Merges among `roots`, best link first, down to `minScore`. Returns the roots that remain.
    std::vector<int> mergeNeighbours(std::vector<int> roots, float minScore, const TaskContext& task);

private:
    [[nodiscard]] std::vector<Link> findLinks(const std::vector<int>& roots, float minScore,
                                              const TaskContext& task) const;
    [[nodiscard]] float getMinMergeScore(int first, int second) const;
    bool isMergeAllowed(int first, int second);

    ScaledEmbeddings m_means; ///< Only the rows of roots are current.
    const std::vector<int>& m_photoIndices;
    std::vector<int> m_parents;
    std::vector<std::vector<int>> m_members;
    std::vector<bool> m_isFixed;
    QMultiHash<int, int> m_rowsByPhoto;
};

/// Calls `visit` with each probe's index and its scores, on all cores and a block of probes at a time.
void forEachScoreRow(const ScaledEmbeddings& probes, const ScaledEmbeddings& templates,
                     const std::function<void(int, const MatrixView&)>& visit, const TaskContext& task)
{
    const auto scoreBlock = [&](int first, int size) {
        const Matrix scores = computeNormalisedScores(
            {probes.embeddings.middleRows(first, size), probes.scales.segment(first, size)}, templates);
        for (int row = 0; row < size; ++row)
            visit(first + row, scores.row(row));
    };
    parallelBlocks(getRowCount(probes.embeddings), 128, scoreBlock, task, QObject::tr("Grouping faces"));
}

std::vector<Link> Agglomeration::findLinks(const std::vector<int>& roots, float minScore, const TaskContext& task) const
{
    constexpr int neighbourCount = 12;
    const ScaledEmbeddings means = gatherMeans(roots);
    std::vector<std::vector<Link>> links(roots.size());
    const auto keepNearest = [&](int index, const MatrixView& scores) {
        std::vector<Link> candidates;
        for (int other = 0; other < scores.cols(); ++other) {
            if (scores(0, other) > minScore && other != index)
                candidates.push_back(
                    {scores(0, other), roots[index], roots[other], getSize(roots[index]) + getSize(roots[other])});
        }
        links[index].resize(std::min(neighbourCount, getElementCount(candidates)));
        std::ranges::partial_sort_copy(candidates, links[index], std::greater());
    };
    forEachScoreRow(means, means, keepNearest, task);
    return links | std::views::join | std::ranges::to<std::vector>();
}

float Agglomeration::getMinMergeScore(int first, int second) const
{
    const int size = std::min({getSize(first), getSize(second), largeGroupSize});
    return mergeScore + largeGroupMargin * static_cast<float>(size - 1) / (largeGroupSize - 1);
}

bool Agglomeration::isMergeAllowed(int first, int second)
{
    if (m_isFixed[first] && m_isFixed[second])
        return false;

    if (getSize(first) > getSize(second))
        std::swap(first, second);
    const auto sharesPhoto = [&](int row) {
        const auto [begin, end] = std::as_const(m_rowsByPhoto).equal_range(m_photoIndices[row]);
        return std::any_of(begin, end, [&](int other) { return findRoot(other) == second; });
    };
    // One mirror or collage must not keep two halves of a person apart. Its second face is evicted at the end.
    constexpr int facesPerToleratedConflict = 10;
    return std::ranges::count_if(m_members[first], sharesPhoto) * facesPerToleratedConflict <= getSize(first);
}

std::vector<int> Agglomeration::mergeNeighbours(std::vector<int> roots, float minScore, const TaskContext& task)
{
    std::priority_queue links(std::less<>(), findLinks(roots, minScore, task));
    while (!links.empty()) {
        task.throwIfCancelled();
        const Link link = links.top();
        links.pop();
        const int first = findRoot(link.first);
        const int second = findRoot(link.second);
        if (first == second)
            continue;
        if (const int rowCount = getSize(first) + getSize(second); rowCount != link.rowCount) {
            if (const float score = computeScore(first, second); score > minScore)
                links.push({score, first, second, rowCount});
        } else if (link.score > getMinMergeScore(first, second) && isMergeAllowed(first, second)) {
            merge(first, second);
        }
    }
    std::erase_if(roots, [this](int root) { return m_parents[root] != root; });
    return roots;
}

/// Returns the roots of the result. Its time is quadratic, so a large input is first reduced by its safest merges.
std::vector<int> mergeAll(Agglomeration& agglomeration, std::vector<int> roots, const TaskContext& task)
{
    constexpr int chunkSize = 8192;
    constexpr float safeScore = 0.1F;
    if (getElementCount(roots) > chunkSize) {
        std::vector<int> reduced;
        for (const auto chunk : roots | std::views::chunk(chunkSize))
            reduced.append_range(agglomeration.mergeNeighbours({std::from_range, chunk}, safeScore, task));
        roots = std::move(reduced);
    }
    // Each face links only to its nearest, so parts of one person may become neighbours only in a later pass.
    for (size_t previousCount = 0; std::exchange(previousCount, roots.size()) != roots.size();)
        roots = agglomeration.mergeNeighbours(roots, mergeScore, task);
    return roots;
}

/// For each row that is a root, the root of its final group, or -1. `groupRoots` are those that are groups already.
std::vector<int> attachSmallGroups(Agglomeration& agglomeration, const std::vector<int>& groupRoots, int rowCount,
                                   const TaskContext& task)
{
    std::vector<int> targets(rowCount, -1);
    std::vector<int> roots = findIndices(rowCount, [&](int row) { return agglomeration.findRoot(row) == row; });
    std::ranges::stable_sort(roots, std::greater(), [&](int root) { return agglomeration.getSize(root); });
    const auto chooseTarget = [&](int index, const MatrixView& scores) {
        const int root = roots[index];
        const int size = agglomeration.getSize(root);
        targets[root] = agglomeration.isGroup(root) ? root : -1;
        RowVector eligibleScores = scores;
        for (const auto& [column, other] : std::views::enumerate(groupRoots)) {
            if (agglomeration.getSize(other) < attachSizeRatio * size && (size > 1 || scores(0, column) < mergeScore))
                eligibleScores[column] = -1;
        }
        int best = 0;
        const float bestScore = eligibleScores.maxCoeff(&best);
        eligibleScores[best] = -1;
        if (!agglomeration.isFixed(root) && bestScore > std::max(attachScore, eligibleScores.maxCoeff() + attachMargin))
            targets[root] = groupRoots[best];
    };
    if (!groupRoots.empty())
        forEachScoreRow(agglomeration.gatherMeans(roots), agglomeration.gatherMeans(groupRoots), chooseTarget, task);
    // Largest first, so that a target's own target is final.
    for (const int root : roots)
        targets[root] = targets[root] < 0 ? -1 : targets[targets[root]];
    return targets;
}

/// Renumbers the groups in descending order of size.
void rankGroups(std::vector<int>& groups)
{
    std::vector<int> sizes(groups.size());
    for (const int group : groups) {
        if (group >= 0)
            ++sizes[group];
    }
    std::vector<int> order = makeIndices(getElementCount(groups));
    std::ranges::stable_sort(order, std::greater(), [&](int group) { return sizes[group]; });
    std::vector<int> ranks(groups.size());
    for (const auto& [rank, group] : std::views::enumerate(order))
        ranks[group] = static_cast<int>(rank);
    for (int& group : groups)
        group = group < 0 ? -1 : ranks[group];
}

} // namespace

std::vector<int> clusterEmbeddings(const Matrix& embeddings, const std::vector<int>& photoIndices,
                                   const TaskContext& task, const ClusterConstraints& constraints)
{
    const int rowCount = getRowCount(embeddings);
    if (rowCount == 0)
        return {};
    const ScaledEmbeddings rows = scaleEmbeddings(embeddings, getNeuralParameters().cohort, task);
    const auto isFixed = [&](int row) { return !constraints.fixedGroups.empty() && constraints.fixedGroups[row] >= 0; };
    const auto isSeed = [&](int row) {
        return isFixed(row) || constraints.isUnreliable.empty() || !constraints.isUnreliable[row];
    };

    Agglomeration agglomeration(rows, photoIndices);
    std::map<int, int> firstRowByFixedGroup;
    for (const int row : findIndices(rowCount, isFixed)) {
        agglomeration.markFixed(row);
        if (const auto [first, isNew] = firstRowByFixedGroup.emplace(constraints.fixedGroups[row], row); !isNew)
            agglomeration.merge(agglomeration.findRoot(first->second), row);
    }
    std::vector<int> roots = mergeAll(
        agglomeration,
        findIndices(rowCount, [&](int row) { return isSeed(row) && agglomeration.findRoot(row) == row; }), task);
    std::erase_if(roots, [&](int root) { return !agglomeration.isGroup(root); });

    const std::vector<int> targets = attachSmallGroups(agglomeration, roots, rowCount, task);
    std::vector<int> groups(rowCount);
    for (int row = 0; row < rowCount; ++row)
        groups[row] = targets[agglomeration.findRoot(row)];

    // Of the faces of one photo, a group keeps the one nearest to its mean.
    std::vector<int> grouped = findIndices(rowCount, [&](int row) { return groups[row] >= 0; });

    std::vector<float> priorities(rowCount);
    for (const int row : grouped)
        priorities[row] = isFixed(row) ? 2 : rows.embeddings.row(row).dot(agglomeration.getMean(groups[row]));
    std::ranges::stable_sort(grouped, std::greater(), [&](int row) { return priorities[row]; });
    std::set<std::pair<int, int>> groupsAndPhotos;
    for (const int row : grouped) {
        if (!groupsAndPhotos.emplace(groups[row], photoIndices[row]).second && !isFixed(row))
            groups[row] = -1;
    }
    rankGroups(groups);
    return groups;
}

} // namespace ef
