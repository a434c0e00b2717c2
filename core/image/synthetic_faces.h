#pragma once

#include <QString>

#include <opencv2/core.hpp>

namespace ef {

/// A 128 x 160 BGR portrait of an synthetic identity. `photo` varies the pose, light and expression.
/// Without `shadows`, one person's portraits are near-duplicates, like consecutive video frames.
cv::Mat generateSyntheticFace(int person, int photo, int shadows = 0);

struct SyntheticDatasetOptions {
    int personCount = 1;
    int photoCount = 1;
    int firstPerson = 0;
    int firstPhoto = 0;
    int shadowCount = 0;
};

/// Writes "Person N/M.png" files. Throws Error.
void writeSyntheticDataset(const QString& directory, const SyntheticDatasetOptions& options);

} // namespace ef
