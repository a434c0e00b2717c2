#include "core/recognition/calibration/kmeans.h"

#include "core/base/containers.h"
#include "core/base/error.h"

#include <QObject>

#include <opencv2/core.hpp>

#include <utility>

namespace ef {

std::vector<std::vector<int>> clusterRows(Matrix rows, int maxClusterCount, int minClusterSize, unsigned seed)
{
    if (rows.rows() < minClusterSize)
        throw Error(ErrorCode::NotEnoughData,
                    QObject::tr("Clustering needs %1 faces, but there are %2.").arg(minClusterSize).arg(rows.rows()));
    const int clusterCount = std::clamp(getRowCount(rows) / (2 * minClusterSize), 1, maxClusterCount);
    std::vector<int> labels;
    // cv::kmeans draws from the thread's global generator.
    const cv::RNG previousGenerator = std::exchange(cv::theRNG(), cv::RNG(seed + 1));
    cv::kmeans(cv::Mat(getRowCount(rows), getColumnCount(rows), CV_32F, rows.data()), clusterCount, labels,
               {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 25, 0}, 1, cv::KMEANS_PP_CENTERS);
    cv::theRNG() = previousGenerator;

    std::vector<std::vector<int>> clusters(clusterCount);
    for (int row = 0; row < getElementCount(labels); ++row)
        clusters[labels[row]].push_back(row);
    std::erase_if(clusters, [&](const std::vector<int>& cluster) { return getElementCount(cluster) < minClusterSize; });
    return clusters;
}

} // namespace ef
