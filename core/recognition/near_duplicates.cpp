#include "core/recognition/near_duplicates.h"

#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"

#include <opencv2/imgproc.hpp>

#include <map>

namespace ef {
namespace {

constexpr int descriptorSide = 20;

/// A high-pass filtered thumbnail of the crop.
cv::Mat_<float> computeThumbnailDescriptor(const Face& face)
{
    cv::Mat small;
    cv::resize(face.getCrop(), small, {2 * descriptorSide, 2 * descriptorSide}, 0, 0, cv::INTER_AREA);
    cv::resize(small, small, {descriptorSide, descriptorSide}, 0, 0, cv::INTER_AREA);
    const cv::Mat_<float> thumbnail = small;
    cv::Mat_<float> shading;
    cv::blur(thumbnail, shading, {7, 7});
    return thumbnail - shading;
}

void groupPerson(const Gallery& gallery, const std::vector<int>& rows, float minSimilarity, std::vector<int>& groups)
{
    const int count = getElementCount(rows);
    Matrix descriptors(count, descriptorSide * descriptorSide);
    Matrix mirrored(count, descriptorSide * descriptorSide);
    for (int index = 0; index < count; ++index) {
        const cv::Mat_<float> thumbnail = computeThumbnailDescriptor(*gallery.faces[rows[index]]);
        const Eigen::Map<const Matrix> view(thumbnail[0], descriptorSide, descriptorSide);
        Eigen::Map<Matrix>(descriptors.row(index).data(), descriptorSide, descriptorSide) = view.normalized();
        Eigen::Map<Matrix>(mirrored.row(index).data(), descriptorSide, descriptorSide) =
            view.normalized().rowwise().reverse();
    }
    std::vector<int> parent = makeIndices(count);
    const auto findRoot = [&](int index) {
        while (parent[index] != index)
            index = parent[index] = parent[parent[index]];
        return index;
    };
    constexpr int blockSize = 256;
    for (int first = 0; first < count; first += blockSize) {
        const int size = std::min(blockSize, count - first);
        const MatrixView block = descriptors.middleRows(first, size);
        const Matrix similarity = computeDotProducts(block, descriptors.topRows(first + size))
                                      .cwiseMax(computeDotProducts(block, mirrored.topRows(first + size)));
        for (int a = first; a < first + size; ++a) {
            for (int b = 0; b < a; ++b) {
                if (similarity(a - first, b) > minSimilarity ||
                    gallery.faces[rows[a]]->photoHash == gallery.faces[rows[b]]->photoHash) {
                    const int rootA = findRoot(a);
                    const int rootB = findRoot(b);
                    parent[std::max(rootA, rootB)] = std::min(rootA, rootB);
                }
            }
        }
    }
    for (int index = 0; index < count; ++index)
        groups[rows[index]] = rows[findRoot(index)];
}

} // namespace

std::vector<int> groupNearDuplicates(const Gallery& gallery, const TaskContext& task, float similarity)
{
    std::vector<int> groups(gallery.getFaceCount());
    const auto rows = gallery.groupIndicesByPerson();
    parallelFor(gallery.personCount, [&](int person) { groupPerson(gallery, rows[person], similarity, groups); }, task);
    return groups;
}

std::vector<int> assignGroupedFolds(const Gallery& gallery, const std::vector<int>& groups, int foldCount,
                                    unsigned seed, bool staggerFolds)
{
    std::vector<int> foldIndices(gallery.getFaceCount());
    cv::RNG random((std::uint64_t{seed} + 1) * 0x9E3779B97F4A7C15);
    for (const std::vector<int>& rows : gallery.groupIndicesByPerson()) {
        std::map<int, std::vector<int>> members;
        for (const int row : rows)
            members[groups[row]].push_back(row);
        std::vector<int> order = members | std::views::keys | std::ranges::to<std::vector>();
        if (order.empty())
            continue;
        cv::randShuffle(order, 1, &random);
        // Groups larger than a fold are assigned first, so that the others can balance the folds.
        std::ranges::stable_sort(order, std::greater(), [&](int group) {
            return std::max(members[group].size(), rows.size() / foldCount + 1);
        });
        std::vector<int> sizes(foldCount);
        const int start = staggerFolds ? gallery.labels[rows.front()] : 0;
        for (const int group : order) {
            const auto smallestFold = std::ranges::min_element(sizes);
            *smallestFold += getElementCount(members[group]);
            for (const int row : members[group])
                foldIndices[row] = (start + static_cast<int>(smallestFold - sizes.begin())) % foldCount;
        }
    }
    return foldIndices;
}

} // namespace ef
