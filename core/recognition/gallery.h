#pragma once

#include "core/base/containers.h"
#include "core/face/face.h"

namespace ef {

/// Labelled faces. People are numbered in order of first appearance, so adding faces renumbers nobody.
struct Gallery {
    Faces faces;
    std::vector<int> labels;
    int personCount = 0;
    bool isSynthetic = false; ///< Set on a cohort of generated faces.

    [[nodiscard]] int getFaceCount() const { return getElementCount(faces); }

    [[nodiscard]] std::vector<std::vector<int>> groupIndicesByPerson() const
    {
        std::vector<std::vector<int>> indices(personCount);
        for (int index = 0; index < getFaceCount(); ++index)
            indices[labels[index]].push_back(index);
        return indices;
    }

    [[nodiscard]] std::vector<int> countFacesPerPerson() const
    {
        std::vector<int> counts(personCount);
        for (const int label : labels)
            ++counts[label];
        return counts;
    }
};

} // namespace ef
