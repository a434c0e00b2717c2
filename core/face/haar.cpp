#include "core/face/haar.h"

#include "core/base/assets.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/face/resampling.h"
#include "core/image/photo.h"

#include <QObject>

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include <mutex>
#include <optional>

namespace ef {
namespace {

cv::CascadeClassifier loadCascade(const QString& name)
{
    const cv::FileStorage storage(readFile(getAssetPath(name)).toStdString(),
                                  cv::FileStorage::READ | cv::FileStorage::MEMORY);
    cv::CascadeClassifier cascade;
    if (!cascade.read(storage.getFirstTopLevelNode()))
        throw Error(ErrorCode::MissingAsset, QObject::tr("Cannot load %1.").arg(name));
    return cascade;
}

struct Cascades {
    cv::CascadeClassifier face = loadCascade("haarcascade_frontalface_alt2.xml");
    cv::CascadeClassifier eye = loadCascade("haarcascade_eye.xml");
};

/// In a 128-pixel crop of the face box.
cv::Point2f findEye(cv::CascadeClassifier& cascade, const cv::Mat& crop, cv::Point2f expected)
{
    const cv::Rect area(makeSquare(expected, 52));
    std::vector<cv::Rect> eyes;
    cascade.detectMultiScale(crop(area), eyes, 1.1, 2, 0, {20, 20}, {44, 44});
    for (const cv::Rect& eye : eyes) {
        if (const cv::Point2f centre = getCentre(eye + area.tl()); cv::norm(centre - expected) < 10)
            return centre;
    }
    return expected;
}

Landmarks estimateLandmarks(cv::CascadeClassifier& cascade, const cv::Mat& grey, const cv::Rect2f& box)
{
    const float scale = 128 / box.width;
    const Affine toCrop = makeScaleTransform(scale, scale, -box.tl() * scale);
    const cv::Mat crop = warpImage(grey, toCrop, {128, 128});
    const cv::Point2f left = findEye(cascade, crop, {40, 49});
    const cv::Point2f eyeAxis =
        (findEye(cascade, crop, {88, 49}) - left) / (standardLandmarks[1].x - standardLandmarks[0].x);
    const Affine landmarksInCrop = composeTransforms(makeScaleTransform(1, 1, -standardLandmarks[0]),
                                                     {eyeAxis.x, -eyeAxis.y, left.x, eyeAxis.y, eyeAxis.x, left.y});
    return applyTransform(standardLandmarks, composeTransforms(landmarksInCrop, invertTransform(toCrop)));
}

} // namespace

std::vector<Detection> runHaar(const cv::Mat& image, int maxSide)
{
    thread_local Cascades cascades;
    // The cascades reject low-contrast windows, and a dark photo has no others.
    cv::Mat grey;
    cv::normalize(toGrey(image), grey, 0, 255, cv::NORM_MINMAX);
    const float scale =
        std::min(1.0F, static_cast<float>(maxSide) / static_cast<float>(std::max(grey.rows, grey.cols)));
    // The margin lets the cascade see a face that fills the frame.
    const float margin = 0.12F * scale * static_cast<float>(std::min(grey.rows, grey.cols));
    const Affine toSearched = makeScaleTransform(scale, scale, {margin, margin});
    const cv::Mat searched =
        warpImage(grey, toSearched, cv::Size2f(grey.size()) * scale + cv::Size2f(2 * margin + 1, 2 * margin + 1));
    std::vector<cv::Rect> boxes;
    std::vector<int> votes;
    cascades.face.detectMultiScale(searched, boxes, votes, 1.1, 3);

    std::vector<Detection> found;
    for (size_t index = 0; index < boxes.size(); ++index) {
        const cv::Rect2f box = applyTransform(cv::Rect2f(boxes[index]), invertTransform(toSearched));
        const auto agreement = static_cast<float>(votes[index]);
        found.push_back({box, estimateLandmarks(cascades.eye, grey, box), agreement / (agreement + 2)});
    }
    return applyWeightedNms(found);
}

} // namespace ef
