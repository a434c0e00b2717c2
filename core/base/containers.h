#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>
#include <vector>

namespace ef {

template <typename Container>
int getElementCount(const Container& container)
{
    return static_cast<int>(container.size());
}

/// 0, 1, ..., count - 1.
inline std::vector<int> makeIndices(int count)
{
    return std::views::iota(0, count) | std::ranges::to<std::vector>();
}

template <typename Predicate>
std::vector<int> findIndices(int count, const Predicate& predicate)
{
    std::vector<int> indices = makeIndices(count);
    std::erase_if(indices, std::not_fn(std::cref(predicate)));
    return indices;
}

template <typename Item>
std::vector<Item> gatherElements(const std::vector<Item>& items, const std::vector<int>& indices)
{
    return indices | std::views::transform([&](int index) { return items[index]; }) |
           std::ranges::to<std::vector<Item>>();
}

/// At most `maxCount` of the items, evenly spaced.
template <typename Item>
std::vector<Item> subsampleEvenly(const std::vector<Item>& items, int maxCount)
{
    std::vector<int> indices = makeIndices(std::min(maxCount, getElementCount(items)));
    for (int& index : indices)
        index = static_cast<int>(index * items.size() / indices.size());
    return gatherElements(items, indices);
}

/// The value below which `fraction` of the values lie. There must be at least one.
inline float computeQuantile(std::vector<float> values, double fraction)
{
    const auto nth =
        values.begin() + std::min(getElementCount(values) - 1, static_cast<int>(fraction * getElementCount(values)));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

} // namespace ef
