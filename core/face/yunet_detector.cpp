#include "core/face/yunet_detector.h"

#include "core/base/containers.h"

namespace ef {

std::vector<Detection> runYuNet(const cv::Mat& image, float minScore)
{
    const auto outputs = runYuNetForwardPass(image);
    const float minLogit = std::log(minScore * minScore / (1 - minScore * minScore));
    std::vector<Detection> detections;
    for (size_t level = 0; level < yuNetStrides.size(); ++level) {
        const auto& [size, values] = outputs[level];
        const auto stride = static_cast<float>(yuNetStrides[level]);
        for (int cell = 0; cell < size.area(); ++cell) {
            // The score is at most the root of either sigmoid, which spares most cells their exponentials.
            if (std::min(values(cell, ClassChannel), values(cell, ObjectChannel)) < minLogit)
                continue;
            // The geometric mean of two sigmoids.
            const float score = 1 / std::sqrt((1 + std::exp(-values(cell, ClassChannel))) *
                                              (1 + std::exp(-values(cell, ObjectChannel))));
            if (score < minScore)
                continue;
            const cv::Point2f corner = cv::Point(cell % size.width, cell / size.width);
            const auto decodePoint = [&](int channel) {
                const Matrix& all = outputs[level].values;
                return (corner + cv::Point2f(all(cell, channel), all(cell, channel + 1))) * stride;
            };
            const cv::Point2f half =
                cv::Point2f(std::exp(values(cell, BoxChannel + 2)), std::exp(values(cell, BoxChannel + 3))) * stride /
                2;
            Detection detection{{decodePoint(BoxChannel) - half, decodePoint(BoxChannel) + half}, {}, score};
            for (int index = 0; index < getElementCount(detection.landmarks); ++index)
                detection.landmarks[index] = decodePoint(LandmarkChannel + 2 * index);
            detections.push_back(detection);
        }
    }
    return detections;
}

} // namespace ef
