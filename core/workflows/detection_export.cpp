#include "core/workflows/detection_export.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/image/photo.h"

#include <QDir>

#include <opencv2/imgproc.hpp>

#include <ranges>

namespace ef {

void saveWithBoxes(const cv::Mat& image, const std::vector<Detection>& detections, const QString& path)
{
    const cv::Scalar green(60, 220, 40);
    cv::Mat annotated = image.clone();
    for (const Detection& detection : detections)
        cv::rectangle(annotated, detection.box, green, std::max({800, image.cols, image.rows}) / 400);
    saveImage(toImage(annotated), path);
}

void saveCrops(const cv::Mat& image, const std::vector<Detection>& detections, const QString& directory,
               const QString& name)
{
    createDirectory(directory);
    for (const auto& [index, detection] : std::views::enumerate(detections)) {
        if (const cv::Rect box = cv::Rect(detection.box) & cv::Rect({}, image.size()); !box.empty())
            saveImage(toImage(image(box)),
                      QDir(directory).filePath((name.isEmpty() ? name : sanitiseFileName(name) + '-') +
                                               QString("face-%1.png").arg(index + 1)));
    }
}

} // namespace ef
