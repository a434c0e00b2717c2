#include "core/face/resampling.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

float getScaleFactor(const Affine& transform)
{
    return std::max(std::hypot(transform(0, 0), transform(1, 0)), std::hypot(transform(0, 1), transform(1, 1)));
}

bool shouldHalve(const cv::Mat& image, float scale, Resampling resampling)
{
    return scale < (resampling == Resampling::Fine ? 0.4F : 0.6F) && std::min(image.rows, image.cols) >= 2;
}

std::vector<cv::Mat> buildPyramidLevels(const cv::Mat& image)
{
    constexpr int minSideToHalve = 100;
    std::vector<cv::Mat> levels{image};
    while (std::min(levels.back().rows, levels.back().cols) >= minSideToHalve)
        levels.push_back(halveImage(levels.back()));
    return levels;
}

} // namespace

cv::Mat halveImage(const cv::Mat& image)
{
    cv::Mat half;
    cv::resize(image(cv::Rect(0, 0, image.cols & ~1, image.rows & ~1)), half, {}, 0.5, 0.5, cv::INTER_AREA);
    return half;
}

cv::Mat warpImage(const cv::Mat& image, const Affine& transform, cv::Size size, Resampling resampling)
{
    const cv::Rect2f sourceBounds = applyTransform(cv::Rect2f({}, cv::Size2f(size)), invertTransform(transform));
    const float scale = getScaleFactor(transform);
    const cv::Point2f margin = cv::Point2f(2, 2) / std::clamp(scale, 1e-3F, 1.0F);
    const cv::Rect paddedBounds(cv::Rect2f(sourceBounds.tl() - margin, sourceBounds.br() + margin) &
                                cv::Rect2f({}, cv::Size2f(image.size())));
    const cv::Rect clippedBounds = paddedBounds & cv::Rect({}, image.size());
    if (clippedBounds.empty())
        return cv::Mat::zeros(size, image.type());

    cv::Mat source = image(clippedBounds);
    cv::Point2f step(1, 1); // Pixels of the image for each pixel of the source.
    while (shouldHalve(source, scale * step.x, resampling)) {
        source = halveImage(source);
        step *= 2;
    }
    if (const float residualScale = scale * step.x; resampling == Resampling::Fine && residualScale < 0.95F) {
        // Together with the warp's interpolation, this does what shrinking by area would, in a fraction of the time.
        constexpr double targetVariance = 0.2; // In pixels of the result, squared.
        constexpr double interpolationVariance = 1.0 / 6;
        cv::Mat smooth;
        cv::GaussianBlur(source, smooth, {5, 5},
                         std::sqrt(targetVariance / (residualScale * residualScale) - interpolationVariance), 0,
                         cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
        source = smooth;
    }
    const Affine fromSource = composeTransforms(makeScaleTransform(step.x, step.y, clippedBounds.tl()), transform);
    cv::Mat result;
    // OpenCV puts pixel centres at integer coordinates.
    cv::warpAffine(source, result,
                   composeTransforms(composeTransforms(makeScaleTransform(1, 1, {0.5F, 0.5F}), fromSource),
                                     makeScaleTransform(1, 1, {-0.5F, -0.5F})),
                   size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    return result;
}

cv::Mat rotateImage(const cv::Mat& image, int quarterTurns)
{
    if (quarterTurns == 0)
        return image;
    cv::Mat rotated;
    cv::rotate(image, rotated, cv::ROTATE_90_CLOCKWISE + quarterTurns - 1);
    return rotated;
}

const std::vector<cv::Mat>& Pyramid::getLevels() const
{
    return m_levels.getOrCreate({}, [this] { return buildPyramidLevels(m_image); });
}

cv::Mat Pyramid::resizeImage(cv::Size size) const
{
    const auto isLargeEnough = [&](const cv::Mat& level) { return level.cols >= size.width; };
    const cv::Mat& source = *std::prev(std::find_if_not(getLevels().begin() + 1, getLevels().end(), isLargeEnough));
    if (source.size() == size)
        return source;
    cv::Mat resized;
    // Cubic interpolation keeps the edges of very small faces.
    const int interpolation = source.cols < size.width ? cv::INTER_CUBIC : cv::INTER_LINEAR;
    cv::resize(source, resized, size, 0, 0, source.cols > 2 * size.width ? cv::INTER_AREA : interpolation);
    return resized;
}

cv::Mat Pyramid::sampleView(Affine transform, cv::Size size) const
{
    const std::vector<cv::Mat>& levels = getLevels();
    size_t level = 0;
    for (; level + 1 < levels.size() && shouldHalve(levels[level], getScaleFactor(transform), Resampling::Quick);
         ++level)
        transform = composeTransforms(makeScaleTransform(2, 2), transform);
    return warpImage(levels[level], transform, size, Resampling::Quick);
}

} // namespace ef
