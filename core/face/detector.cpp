#include "core/face/detector.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/face/haar.h"
#include "core/face/refinement.h"
#include "core/face/scanning.h"
#include "core/network/yunet.h"

namespace ef {
namespace {

constexpr float detectionThreshold = 0.6F; ///< Minimum score to report.
/// YuNet needs a face to be about 17 pixels wide, so this scale finds those of 40.
constexpr float minScanScale = 0.42F;
/// A rotated face replaces an upright one in its position only if it scores this much more.
constexpr float rotationMargin = 0.03F;

float getLongestSide(const cv::Mat& image)
{
    return static_cast<float>(std::max(image.rows, image.cols));
}

/// An image this narrow contains no face, and detections in its upscaled pixels are meaningless.
bool isBelowMinimumSize(const cv::Mat& image)
{
    constexpr int minSide = 12;
    return std::min(image.rows, image.cols) < minSide;
}

float getMaxScore(const std::vector<Detection>& faces)
{
    return faces.empty() ? 0 : std::ranges::max(faces, {}, &Detection::score).score;
}

bool overlaps(const Detection& first, const Detection& second)
{
    return computeIntersectionOverMinimum(first.box, second.box) > 0.5F;
}

std::vector<Detection> refineProposals(const Pyramid& pyramid, std::vector<Detection> proposals, float minScore,
                                       const TaskContext& task)
{
    parallelFor(
        getElementCount(proposals), [&](int index) { proposals[index] = refineLandmarks(pyramid, proposals[index]); },
        task);
    std::erase_if(proposals, [&](const Detection& face) { return face.score < minScore; });
    return proposals;
}

/// Whether `candidate` is confident, and clearly outscores any of `faces` in its position.
bool isNewFace(const Detection& candidate, const std::vector<Detection>& faces)
{
    return candidate.score > uprightThreshold && std::ranges::none_of(faces, [&](const Detection& face) {
               return overlaps(face, candidate) && face.score + rotationMargin > candidate.score;
           });
}

/// Whether the image shows a face in that rotation besides `faces`. A coarse scan proposes the larger ones, and the
/// upright scan responds weakly to many smaller ones.
bool hasRotatedFace(const Pyramid& pyramid, int quarterTurns, float coarseScale, std::vector<Detection> proposals,
                    const std::vector<Detection>& faces, const TaskContext& task)
{
    constexpr int maxProposalCount = 10;
    constexpr float typicalFaceScore = 0.92F;
    proposals.insert_range(proposals.begin(),
                           scanImage(pyramid, {.scales = {coarseScale}, .quarterTurns = quarterTurns}, task));
    std::erase_if(proposals,
                  [&](const Detection& proposal) { return !isNewFace({proposal.box, {}, typicalFaceScore}, faces); });
    return std::ranges::any_of(proposals | std::views::take(maxProposalCount), [&](const Detection& proposal) {
        return isNewFace({proposal.box, {}, scoreRotatedBox(pyramid, proposal.box, quarterTurns)}, faces);
    });
}

void mergeRotatedFaces(std::vector<Detection>& faces, const std::vector<Detection>& rotatedFaces)
{
    for (const Detection& rotated : rotatedFaces) {
        if (!isNewFace(rotated, faces))
            continue;
        std::erase_if(faces, [&](const Detection& face) { return overlaps(face, rotated); });
        faces.push_back(rotated);
    }
}

struct SearchOptions {
    float finestScale = 1;
    float equalisedScale = 0;         ///< The finest scale of a second scan, for dark and faded faces; 0 for none.
    float rotatedScale = finestScale; ///< The scale at which the other three rotations are tried.
    float minScore = detectionThreshold;
    float earlyExitScore = 1; ///< An upright face with more than this score spares the other rotations.
};

std::vector<Detection> searchWithYuNet(const Pyramid& pyramid, const SearchOptions& options, const TaskContext& task)
{
    constexpr float minProposalScore = 0.25F;
    const cv::Size size = pyramid.getImage().size();
    const std::vector<float> scales = makeScanScales(size, options.finestScale);
    std::vector<Detection> proposals = scanImage(pyramid, {scales, minProposalScore}, task);
    if (options.equalisedScale > 0) {
        proposals.append_range(scanImage(pyramid,
                                         {.scales = makeScanScales(size, options.equalisedScale),
                                          .minScore = minProposalScore,
                                          .equalisesContrast = true},
                                         task));
        proposals = applyWeightedNms(proposals);
    }
    std::vector<Detection> faces = refineProposals(pyramid, proposals, options.minScore, task);
    if (getMaxScore(faces) > options.earlyExitScore)
        return faces;
    for (const int quarterTurns : {1, 3, 2}) {
        if (hasRotatedFace(pyramid, quarterTurns, options.rotatedScale, proposals, faces, task))
            mergeRotatedFaces(
                faces,
                refineProposals(pyramid, scanImage(pyramid, {.scales = scales, .quarterTurns = quarterTurns}, task),
                                uprightThreshold, task));
    }
    return faces;
}

/// Scans at `side` pixels, or finer if 40-pixel faces need it. The further scans have a bounded cost.
SearchOptions makeSearchOptions(const cv::Mat& image, float imageScale, float side)
{
    constexpr float minSide = 96;
    constexpr float maxRotatedSide = 512;
    const float longestSide = getLongestSide(image);
    const float coarsestScale = std::max(minSide / longestSide, minScanScale * imageScale);
    return {.finestScale = std::max(side / longestSide, coarsestScale),
            .equalisedScale = std::max(minSide, 0.7F * side) / longestSide,
            .rotatedScale = std::min(coarsestScale, maxRotatedSide / longestSide)};
}

/// The cascades are slow, so other rotations and sides above 1024 are searched only if no face is found.
std::vector<Detection> searchWithHaar(const cv::Mat& image, int maxSide)
{
    const int side = std::min(maxSide, 1024);
    std::vector<Detection> faces = runHaar(image, side);
    if (getMaxScore(faces) >= detectionThreshold)
        return faces;
    float minScore = uprightThreshold;
    for (const int quarterTurns : {1, 3, 2}) {
        const std::vector<Detection> rotatedFaces = runHaar(rotateImage(image, quarterTurns), side);
        if (getMaxScore(rotatedFaces) <= minScore)
            continue;
        minScore = getMaxScore(rotatedFaces);
        faces.clear();
        for (const Detection& face : rotatedFaces)
            faces.push_back(
                applyTransform(face, invertTransform(makeQuarterTurnTransform(image.size(), quarterTurns))));
    }
    return faces.empty() && maxSide > 1.3 * side ? runHaar(image, maxSide) : faces;
}

std::vector<Detection> searchImage(const Pyramid& pyramid, Detector detector, const SearchOptions& options,
                                   const TaskContext& task)
{
    const cv::Mat& image = pyramid.getImage();
    if (isBelowMinimumSize(image))
        return {};
    std::vector<Detection> faces = detector == Detector::YuNet
                                       ? searchWithYuNet(pyramid, options, task)
                                       : searchWithHaar(image, cvRound(options.finestScale * getLongestSide(image)));
    sortByProminence(faces, image.size());
    return faces;
}

} // namespace

Detector getDefaultDetector()
{
    return isYuNetAvailable() ? Detector::YuNet : Detector::Haar;
}

std::vector<Detection> findFaces(const cv::Mat& image, Detector detector, const TaskContext& task, float imageScale)
{
    SearchOptions options = makeSearchOptions(image, imageScale, std::min(2 * getLongestSide(image), 1400.0F));
    options.minScore = 0.5F;
    return searchImage(Pyramid(image), detector, options, task);
}

std::vector<Detection> findIdentifiableFaces(const cv::Mat& image, float imageScale, const TaskContext& task)
{
    if (isBelowMinimumSize(image))
        return {};
    const Pyramid pyramid(image);
    // Faces of under 40 pixels behind a close-up are not worth a scan that takes ten times as long.
    const bool isCloseUp = getDefaultDetector() == Detector::YuNet && detectAtLowResolution(pyramid);
    const float side = isCloseUp ? 160 : std::min(1.5F * getLongestSide(image), 1024.0F);
    return searchImage(pyramid, getDefaultDetector(), makeSearchOptions(image, imageScale, side), task);
}

std::vector<Detection> findFacesInFrame(const cv::Mat& image)
{
    if (isBelowMinimumSize(image))
        return {};
    const Pyramid pyramid(image);
    const ScanOptions options{{std::min(1.0F, 576 / getLongestSide(image))}};
    std::vector<Detection> faces =
        getDefaultDetector() == Detector::YuNet
            ? refineProposals(pyramid, scanImage(pyramid, options, {}), detectionThreshold, {})
            : runHaar(image, 400);
    sortByProminence(faces, image.size());
    return faces;
}

std::optional<Detection> findMainFace(const cv::Mat& image, const TaskContext& task)
{
    constexpr float earlyExitScore = 0.88F;
    if (isBelowMinimumSize(image))
        return std::nullopt;
    const Pyramid pyramid(image);
    if (const auto face = getDefaultDetector() == Detector::YuNet ? detectAtLowResolution(pyramid) : std::nullopt)
        return face;
    const auto searchAtScale = [&](float scale, float rotatedScale) {
        return searchImage(pyramid, getDefaultDetector(),
                           {.finestScale = scale, .rotatedScale = rotatedScale, .earlyExitScore = earlyExitScore},
                           task);
    };
    const float scale = (getLongestSide(image) < 400 ? 160.0F : 320.0F) / getLongestSide(image);
    std::vector<Detection> faces = searchAtScale(scale, scale);
    if (faces.empty() && scale < 0.75F)
        faces = searchAtScale(1, scale);
    return faces.empty() ? std::nullopt : std::optional(faces.front());
}

} // namespace ef
