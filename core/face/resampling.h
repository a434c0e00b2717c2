#pragma once

#include "core/base/lazy_value.h"
#include "core/face/geometry.h"

namespace ef {

enum class Resampling { Quick, Fine };

/// An anti-aliased affine warp with replicated borders.
cv::Mat warpImage(const cv::Mat& image, const Affine& transform, cv::Size size,
                  Resampling resampling = Resampling::Fine);

/// Halving has a fast path in OpenCV that other factors lack.
cv::Mat halveImage(const cv::Mat& image);

/// Rotated clockwise by 0 to 3 times 90 degrees.
cv::Mat rotateImage(const cv::Mat& image, int quarterTurns);

/// An image pyramid with a factor of 2, so that many views share the downsampling.
class Pyramid {
public:
    explicit Pyramid(cv::Mat image) : m_image(std::move(image)) {}

    [[nodiscard]] const cv::Mat& getImage() const { return m_image; }
    /// Equivalent to warpImage with Resampling::Quick.
    [[nodiscard]] cv::Mat sampleView(Affine transform, cv::Size size) const;

    /// The whole image at `size`. It may share the pixels of a level.
    [[nodiscard]] cv::Mat resizeImage(cv::Size size) const;

private:
    [[nodiscard]] const std::vector<cv::Mat>& getLevels() const;

    cv::Mat m_image;
    LazyValue<std::vector<cv::Mat>> m_levels; ///< Built by the first sampleView, which the Haar detector never calls.
};

} // namespace ef
