#include "app/tools/degradation.h"

#include <opencv2/imgproc.hpp>

#include <numbers>

// Shapes are given in the coordinates of standardLandmarks: the eyes are at (0.3, 0.38) and (0.7, 0.38).
namespace ef {
namespace {

using Polygon = std::vector<cv::Point2f>;

void fillPolygon(cv::Mat& image, const Polygon& polygon, const Affine& toImage, const cv::Scalar& colour)
{
    std::vector<cv::Point> vertices;
    for (const cv::Point2f vertex : polygon)
        vertices.emplace_back(applyTransform(vertex, toImage));
    cv::fillPoly(image, std::vector{vertices}, colour, cv::LINE_AA);
}

/// An `exponent` of 1 gives an ellipse, and a smaller one a rounded rectangle.
Polygon createSuperellipse(cv::Point2f centre, cv::Point2f radii, float exponent)
{
    constexpr int vertexCount = 32;
    const auto applyPower = [&](float value) { return std::copysign(std::pow(std::abs(value), exponent), value); };
    Polygon polygon;
    for (int index = 0; index < vertexCount; ++index) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(index) / vertexCount;
        polygon.push_back(centre +
                          cv::Point2f(radii.x * applyPower(std::cos(angle)), radii.y * applyPower(std::sin(angle))));
    }
    return polygon;
}

cv::Scalar sampleColour(cv::RNG& random, double minimum, double maximum, double tint)
{
    const double grey = random.uniform(minimum, maximum);
    return {grey + random.uniform(-tint, tint), grey + random.uniform(-tint, tint), grey + random.uniform(-tint, tint)};
}

void drawSunglasses(cv::Mat& image, const Affine& toImage, cv::RNG& random)
{
    const cv::Mat original = image.clone();
    const cv::Scalar colour = sampleColour(random, 0, 50, 12);
    const cv::Point2f radii{random.uniform(0.15F, 0.22F), random.uniform(0.1F, 0.18F)};
    const float y = random.uniform(0.36F, 0.42F);
    const float exponent = random.uniform(0.55F, 1.1F);
    for (const float x : {0.29F, 0.71F})
        fillPolygon(image, createSuperellipse({x, y}, radii, exponent), toImage, colour);
    const float barY = y - random.uniform(0.02F, 0.08F);
    fillPolygon(image, createSuperellipse({0.5F, barY}, {0.47F, random.uniform(0.008F, 0.025F)}, 0.3F), toImage,
                colour);
    const double opacity = std::min(1.0, random.uniform(0.8, 1.3));
    cv::addWeighted(image, opacity, original, 1 - opacity, 0, image);
}

void drawMask(cv::Mat& image, const Affine& toImage, cv::RNG& random)
{
    // Surgical masks are white or pale blue; cloth masks have any colour.
    const bool isSurgical = random.uniform(0, 3) > 0;
    const cv::Scalar colour = isSurgical
                                  ? sampleColour(random, 190, 250, 8) - cv::Scalar(0, 25, 60) * random.uniform(0.0, 1.4)
                                  : sampleColour(random, 20, 200, 50);
    const float top = random.uniform(0.46F, 0.6F);
    const float cheek = top + random.uniform(0.03F, 0.12F);
    const float halfWidth = random.uniform(0.38F, 0.5F);
    const float chin = random.uniform(1.05F, 1.22F);
    const float jawHalfWidth = halfWidth * random.uniform(0.65F, 0.9F);
    const Polygon rightHalf{
        {0.04F, top}, {halfWidth, cheek}, {0.96F * halfWidth, 0.8F}, {jawHalfWidth, chin - 0.15F}, {0.12F, chin}};
    Polygon outline;
    for (const cv::Point2f vertex : rightHalf) {
        outline.emplace_back(0.5F + vertex.x, vertex.y);
        outline.insert(outline.begin(), {0.5F - vertex.x, vertex.y});
    }
    fillPolygon(image, outline, toImage, colour);
    for (int pleat = random.uniform(-2, 4); pleat > 0; --pleat) {
        const cv::Point2f centre(0.5F, cheek + 0.1F * static_cast<float>(pleat));
        fillPolygon(image, createSuperellipse(centre, {jawHalfWidth, 0.008F}, 1), toImage, colour * 0.85);
    }
}

/// Defocus, or the low resolution of a distant face.
void blurImage(cv::Mat& image, double eyeDistance, cv::RNG& random)
{
    const double sigma = std::max(0.5, eyeDistance * random.uniform(0.04, 0.125));
    if (random.uniform(0, 3) > 0) {
        cv::GaussianBlur(image, image, {}, sigma);
        return;
    }
    cv::Mat reduced;
    cv::resize(image, reduced, {}, 0.55 / sigma, 0.55 / sigma, cv::INTER_AREA);
    cv::resize(reduced, image, image.size(), 0, 0, cv::INTER_LINEAR);
}

} // namespace

cv::Mat degradeFace(const cv::Mat& image, const Landmarks& landmarks, Degradation degradation, std::uint64_t seed)
{
    // Consecutive seeds would give cv::RNG correlated first values.
    cv::RNG random((seed + 1) * 0x9E3779B97F4A7C15U);
    const cv::Point2f offset{random.uniform(-0.04F, 0.04F), random.uniform(-0.02F, 0.02F)};
    const Affine toImage =
        composeTransforms(makeScaleTransform(1, 1, offset), estimateSimilarityTransform(standardLandmarks, landmarks));
    cv::Mat result = image.clone();
    if (degradation == Degradation::Sunglasses)
        drawSunglasses(result, toImage, random);
    else if (degradation == Degradation::Mask)
        drawMask(result, toImage, random);
    else if (degradation == Degradation::Blur)
        blurImage(result, 0.4 * std::hypot(toImage(0, 0), toImage(1, 0)), random);
    return result;
}

} // namespace ef
