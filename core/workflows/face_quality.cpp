#include "core/workflows/face_quality.h"

#include "core/recognition/face_layout.h"
#include "core/recognition/texture_features.h"
#include "core/workflows/sample.h"

namespace ef {
namespace {

/// YuNet also detects animals, toys and carvings, but with lower scores. A person's face that scores as low, because
/// it is dark or blurred, still has the layout of a face.
bool looksHuman(const Face& face)
{
    constexpr float minConfidentScore = 0.86F;
    constexpr float minFaceLikelihood = 0.5F;
    if (face.detector != Detector::YuNet || face.detection.score >= minConfidentScore || isProfile(face))
        return true;
    static const RowVector layout = computeFaceLayout(loadSampleCohort({}, {}), {}, {});
    return layout.dot(extractTextureFeatures(face.getCrop(), face.getYaw())) >= minFaceLikelihood;
}

} // namespace

bool isProfile(const Face& face)
{
    constexpr float minScore = 0.75F;
    constexpr float minYaw = 0.09F;
    // The distance between the eyes over that from the eyes to the mouth, which is about 1 from the front.
    constexpr double maxEyeDistanceRatio = 0.8;
    const auto& [leftEye, rightEye, nose, leftCorner, rightCorner] = face.detection.landmarks;
    return face.detection.score >= minScore && std::abs(face.getYaw()) >= minYaw &&
           cv::norm(leftEye - rightEye) <
               maxEyeDistanceRatio * cv::norm(leftEye + rightEye - leftCorner - rightCorner) / 2;
}

Expected<void> checkEnrolmentQuality(const Face& face)
{
    const cv::Size size(face.detection.box.size());
    if (face.detector && std::max(size.width, size.height) < minEnrolledFaceSide) {
        return makeFailure(ErrorCode::NoFace,
                           QObject::tr("its face is too small: %1 x %2 pixels, and the longer side must be at least %3")
                               .arg(size.width)
                               .arg(size.height)
                               .arg(minEnrolledFaceSide));
    }
    if (!looksHuman(face))
        return makeFailure(ErrorCode::NoFace, QObject::tr("what was found in it is not clearly a human face"));
    return {};
}

} // namespace ef
