#include "core/subspace/finder/augmentation.h"

#include "core/base/containers.h"
#include "core/face/resampling.h"
#include "core/subspace/finder/cells.h"
#include "core/subspace/finder/synthetic_negatives.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

constexpr int variantSide = finderWindow + 2 * finderMargin;
constexpr int doubledSide = 2 * variantSide;

/// A portrait-sized image of a formula whose x and y go from 0 to 1 across the window.
template <typename Formula>
cv::Mat tabulateFunction(const Formula& formula)
{
    const auto inWindow = [](int pixel) { return ((pixel + 0.5) / 2 - finderMargin) / finderWindow; };
    cv::Mat_<float> values(doubledSide, doubledSide);
    for (int y = 0; y < doubledSide; ++y) {
        for (int x = 0; x < doubledSide; ++x)
            values(y, x) = static_cast<float>(formula(inWindow(x), inWindow(y)));
    }
    return values;
}

/// A coarse depth model with the standard landmarks, for relighting and small pose changes.
struct ModelHead {
    cv::Mat offsetX = tabulateFunction([](double x, double) { return x - 0.5; });
    cv::Mat offsetY = tabulateFunction([](double, double y) { return y - 0.5; });
    cv::Mat radius =
        tabulateFunction([](double x, double y) { return std::hypot((x - 0.5) / 0.46, (y - 0.45) / 0.66); });
    cv::Mat depth = tabulateFunction([](double x, double y) {
        const double side = std::abs(x - 0.5);
        const auto computeBump = [&](double atX, double atY, double width, double height) {
            return std::exp(-std::pow((side - atX) / width, 2) - std::pow((y - atY) / height, 2));
        };
        const double skull = 0.4 * std::exp(-std::pow(side / 0.5, 3) - std::pow(std::abs(y - 0.5) / 0.75, 3));
        const double nose = 0.11 * computeBump(0, 0.61, 0.085, y < 0.61 ? 0.19 : 0.06);
        return skull + nose - 0.05 * computeBump(0.18, 0.39, 0.13, 0.075) + 0.02 * computeBump(0, 0.8, 0.16, 0.07);
    });
    cv::Mat slopeX;
    cv::Mat slopeY;
    cv::Mat slopeLength;

    ModelHead()
    {
        cv::Sobel(depth, slopeX, CV_32F, 1, 0, 1, finderWindow);
        cv::Sobel(depth, slopeY, CV_32F, 0, 1, 1, finderWindow);
        cv::sqrt(1 + slopeX.mul(slopeX) + slopeY.mul(slopeY), slopeLength);
    }
};

cv::Mat augmentLighting(cv::RNG& random, const cv::Mat& face, const ModelHead& head)
{
    const double fromSide = random.gaussian(0.8);
    const double fromAbove = 0.3 + random.gaussian(0.5);
    const double direct = random.uniform(0.0, 0.85);
    const cv::Mat facing = (1 - fromSide * head.slopeX + fromAbove * head.slopeY) / head.slopeLength;
    const cv::Mat light = 1 - direct + direct * cv::max(facing, 0);
    return face.mul(light).mul(1 + 0.07 * generateRandomField(random, doubledSide, 7));
}

cv::Mat augmentPose(cv::RNG& random, const cv::Mat& face, const ModelHead& head)
{
    constexpr double pixels = 2 * finderWindow;
    const double roll = random.gaussian(0.11);
    const double size = pixels * std::exp(random.gaussian(0.045));
    const double stretch = std::exp(random.gaussian(0.04));
    const auto source = [&](double sourceX, double sourceY, double yaw) {
        const double centre = (doubledSide - 1) / 2.0 + random.uniform(-2.0, 2.0);
        const cv::Mat reshaping = 0.7 * generateRandomField(random, doubledSide, 6);
        return cv::Mat(centre + sourceX * head.offsetX + sourceY * head.offsetY + reshaping +
                       pixels * yaw * (head.depth - 0.37));
    };
    const cv::Mat x = source(size * stretch * std::cos(roll), -size * std::sin(roll), random.gaussian(0.2));
    const cv::Mat y = source(size * std::sin(roll), size / stretch * std::cos(roll), random.gaussian(0.15));
    cv::Mat result;
    cv::remap(face, result, x, y, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return result;
}

cv::Mat augmentBackground(cv::RNG& random, const cv::Mat& face, const ModelHead& head, const cv::Mat& scene)
{
    const cv::Point corner{random.uniform(0, scene.cols - doubledSide), random.uniform(0, scene.rows - doubledSide)};
    cv::Mat backdrop;
    scene(cv::Rect(corner, face.size())).convertTo(backdrop, CV_32F, random.uniform(0.4, 1.6) / 255);
    const double edge = random.uniform(0.85, 1.2);
    const cv::Mat outline = head.radius + 0.08 * generateRandomField(random, doubledSide, 5);
    const cv::Mat outside = cv::min(cv::max((outline - edge) * 12 + 0.5, 0), 1);
    return face + outside.mul(backdrop - face);
}

} // namespace

cv::Mat alignFinderPortrait(const Face& face)
{
    const auto [pixels, toRegion] = decodeRegion(face);
    const Affine toWindow =
        Framing{}.getCropTransform(applyTransform(face.detection.landmarks, toRegion), 2 * finderWindow);
    return warpImage(toGrey(pixels),
                     composeTransforms(toWindow, makeScaleTransform(1, 1, {2 * finderMargin, 2 * finderMargin})),
                     {doubledSide, doubledSide});
}

cv::Mat generateAugmentedFace(cv::RNG& random, const std::vector<cv::Mat>& portraits, const cv::Mat& scene)
{
    static const ModelHead head;
    cv::Mat face;
    portraits[random.uniform(0, getElementCount(portraits))].convertTo(face, CV_32F, 1.0 / 255);
    if (random.uniform(0, 2) == 0)
        cv::flip(face, face, 1);
    face = augmentLighting(random, face, head);
    if (random.uniform(0.0, 1.0) < 0.8)
        face = augmentBackground(random, face, head, scene);
    face = augmentPose(random, face, head);
    cv::pow(cv::max(face, 1e-3), std::exp(random.gaussian(0.3)), face);

    // Small faces are enlarged for the search, and their noise with them.
    const int detail = std::min(variantSide, random.uniform(34, 64));
    cv::resize(face, face, {variantSide, variantSide}, 0, 0, cv::INTER_AREA);
    cv::resize(face, face, {detail, detail}, 0, 0, cv::INTER_AREA);
    cv::Mat noise(face.size(), CV_32F);
    random.fill(noise, cv::RNG::NORMAL, 0, random.uniform(0.0, 0.014));
    cv::resize(face + noise, face, {variantSide, variantSide}, 0, 0, cv::INTER_CUBIC);
    face.convertTo(face, CV_8U, random.uniform(110.0, 330.0));
    return face;
}

} // namespace ef
