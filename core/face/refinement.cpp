#include "core/face/refinement.h"

#include "core/face/yunet_detector.h"
#include "core/image/photo.h"

namespace ef {
namespace {

/// Minimum score in a view. A proposal that no aligned crop confirms gets it as its aligned score.
constexpr float minViewScore = 0.4F;
constexpr int coarseInputSize = 64;
constexpr int alignedCropSize = 96;

/// The network misses a face whose contrast is far below that of a well-exposed photo.
void stretchContrast(cv::Mat& view)
{
    constexpr double minDeviation = 20;
    constexpr double targetDeviation = 35;
    constexpr double maxGain = 6;
    const cv::Mat centre = view(cv::Rect(view.cols / 4, view.rows / 4, view.cols / 2, view.rows / 2));
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(toGrey(centre), mean, deviation);
    if (deviation[0] >= minDeviation)
        return;
    const double gain = std::min(maxGain, targetDeviation / std::max(1.0, deviation[0]));
    view.convertTo(view, -1, gain, std::clamp(gain * mean[0], 100.0, 140.0) - gain * mean[0]);
}

/// The main face in a square view of the image, in image coordinates.
std::optional<Detection> detectMainFaceInView(const Pyramid& pyramid, const Affine& toView, int side)
{
    cv::Mat view = pyramid.sampleView(toView, {side, side});
    stretchContrast(view);
    std::vector<Detection> faces = applyWeightedNms(runYuNet(view, minViewScore));
    sortByProminence(faces, cv::Size(side, side));
    return faces.empty() ? std::nullopt : std::optional(applyTransform(faces.front(), invertTransform(toView)));
}

/// YuNet's landmarks show only about half of the head's roll, so the estimate is increased by `correctionGain`.
Landmarks correctRollBias(const Landmarks& detected, const Landmarks& reference, float correctionGain)
{
    return rotateLandmarks(detected, correctionGain * estimateRoll(reference, detected));
}

enum class Mirroring { None, Horizontal };

/// Detects again in an aligned crop. Landmarks are far more stable at zero roll and a fixed scale.
std::optional<Detection> detectInAlignedCrop(const Pyramid& pyramid, const Landmarks& expected, Mirroring mirroring)
{
    constexpr float faceSize = 72;
    const float flip = mirroring == Mirroring::None ? 1 : -1;
    const Affine toView = composeTransforms(
        estimateSimilarityTransform(expected, standardLandmarks),
        makeScaleTransform(flip * faceSize, faceSize, {48 - flip * 0.5F * faceSize, 48 - 0.55F * faceSize}));
    std::optional<Detection> detected = detectMainFaceInView(pyramid, toView, alignedCropSize);
    if (!detected)
        return detected;
    if (mirroring == Mirroring::Horizontal) {
        std::swap(detected->landmarks[0], detected->landmarks[1]);
        std::swap(detected->landmarks[3], detected->landmarks[4]);
    }
    detected->landmarks = correctRollBias(detected->landmarks, expected, 0.7F);
    return detected;
}

Landmarks averageLandmarks(Landmarks first, const Landmarks& second)
{
    for (auto [point, other] : std::views::zip(first, second))
        point = (point + other) / 2;
    return first;
}

} // namespace

Detection refineLandmarks(const Pyramid& pyramid, Detection face)
{
    constexpr int maxIterationCount = 4;
    constexpr float rollTolerance = 0.07F;
    float alignedScore = minViewScore;
    for (int iteration = 0; iteration < maxIterationCount; ++iteration) {
        const auto direct = detectInAlignedCrop(pyramid, face.landmarks, Mirroring::None);
        const auto mirrored = detectInAlignedCrop(pyramid, face.landmarks, Mirroring::Horizontal);
        if (!direct || !mirrored || computeIntersectionOverMinimum(direct->box, face.box) < 0.5F)
            break;
        alignedScore = (direct->score + mirrored->score) / 2;
        const Landmarks before =
            std::exchange(face.landmarks, averageLandmarks(direct->landmarks, mirrored->landmarks));
        if (std::abs(estimateRoll(before, face.landmarks)) < rollTolerance)
            break;
    }
    face.score = (face.score + alignedScore) / 2;
    return face;
}

std::optional<Detection> detectAtLowResolution(const Pyramid& pyramid)
{
    const cv::Mat& image = pyramid.getImage();
    const float scale = coarseInputSize / static_cast<float>(std::max(image.rows, image.cols));
    const cv::Point2f shift =
        cv::Point2f(coarseInputSize, coarseInputSize) / 2 - getCentre(cv::Rect({}, image.size())) * scale;
    const auto coarse = detectMainFaceInView(pyramid, makeScaleTransform(scale, scale, shift), coarseInputSize);
    // The landmarks of a face this small in the view are too imprecise to initialise the alignment.
    if (!coarse || coarse->box.height * scale < 18)
        return std::nullopt;
    const Landmarks initialLandmarks = correctRollBias(coarse->landmarks, standardLandmarks, 1);
    std::optional<Detection> face = detectInAlignedCrop(pyramid, initialLandmarks, Mirroring::None);
    if (!face || face->score < uprightThreshold)
        return std::nullopt;
    face->box = coarse->box;
    constexpr float maxUnrefinedRoll = 0.14F;
    if (std::abs(estimateRoll(initialLandmarks, face->landmarks)) > maxUnrefinedRoll)
        return refineLandmarks(pyramid, *face);
    if (const auto mirrored = detectInAlignedCrop(pyramid, face->landmarks, Mirroring::Horizontal))
        face->landmarks = averageLandmarks(face->landmarks, mirrored->landmarks);
    return face;
}

float scoreRotatedBox(const Pyramid& pyramid, const cv::Rect2f& box, int quarterTurns)
{
    constexpr float faceSize = 44;
    const float scale = faceSize / std::max({box.width, box.height, 1.0F});
    const cv::Point2f shift = cv::Point2f(coarseInputSize, coarseInputSize) / 2 - getCentre(box) * scale;
    const Affine toView = composeTransforms(makeScaleTransform(scale, scale, shift),
                                            makeQuarterTurnTransform({coarseInputSize, coarseInputSize}, quarterTurns));
    const std::optional<Detection> face = detectMainFaceInView(pyramid, toView, coarseInputSize);
    return face ? face->score : 0;
}

} // namespace ef
