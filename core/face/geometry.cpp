#include "core/face/geometry.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <complex>
#include <numeric>
#include <ranges>

namespace ef {

Affine makeScaleTransform(float x, float y, cv::Point2f shift)
{
    return {x, 0, shift.x, 0, y, shift.y};
}

Affine makeQuarterTurnTransform(cv::Size2f size, int quarterTurns)
{
    const std::array<Affine, 4> transforms{{{1, 0, 0, 0, 1, 0},
                                            {0, -1, size.height, 1, 0, 0},
                                            {-1, 0, size.width, 0, -1, size.height},
                                            {0, 1, 0, -1, 0, size.width}}};
    return transforms[quarterTurns];
}

Affine invertTransform(const Affine& transform)
{
    Affine inverse;
    cv::invertAffineTransform(transform, inverse);
    return inverse;
}

Affine composeTransforms(const Affine& first, const Affine& second)
{
    return second * cv::Matx33f(first(0, 0), first(0, 1), first(0, 2), first(1, 0), first(1, 1), first(1, 2), 0, 0, 1);
}

Affine estimateSimilarityTransform(const Landmarks& from, const Landmarks& to)
{
    using Complex = std::complex<float>;
    Complex fromMean;
    Complex toMean;
    for (size_t index = 0; index < from.size(); ++index) {
        fromMean += Complex(from[index].x, from[index].y) / 5.0F;
        toMean += Complex(to[index].x, to[index].y) / 5.0F;
    }
    Complex rotation;
    float sumOfSquares = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        const Complex offset = Complex(from[index].x, from[index].y) - fromMean;
        rotation += std::conj(offset) * (Complex(to[index].x, to[index].y) - toMean);
        sumOfSquares += std::norm(offset);
    }
    rotation = sumOfSquares > 1e-9F && std::abs(rotation) > 0 ? rotation / sumOfSquares : Complex(1);
    const Complex shift = toMean - rotation * fromMean;
    return {rotation.real(), -rotation.imag(), shift.real(), rotation.imag(), rotation.real(), shift.imag()};
}

cv::Point2f applyTransform(cv::Point2f point, const Affine& transform)
{
    return transform * cv::Vec3f(point.x, point.y, 1);
}

Landmarks applyTransform(Landmarks landmarks, const Affine& transform)
{
    for (cv::Point2f& point : landmarks)
        point = applyTransform(point, transform);
    return landmarks;
}

cv::Rect2f applyTransform(const cv::Rect2f& box, const Affine& transform)
{
    const cv::Point2f half((std::abs(transform(0, 0)) * box.width + std::abs(transform(0, 1)) * box.height) / 2,
                           (std::abs(transform(1, 0)) * box.width + std::abs(transform(1, 1)) * box.height) / 2);
    const cv::Point2f centre = applyTransform(getCentre(box), transform);
    return {centre - half, centre + half};
}

Detection applyTransform(const Detection& detection, const Affine& transform)
{
    return {applyTransform(detection.box, transform), applyTransform(detection.landmarks, transform), detection.score};
}

std::vector<Detection> scaleDetections(std::vector<Detection> detections, float scale)
{
    for (Detection& detection : detections)
        detection = applyTransform(detection, makeScaleTransform(scale, scale));
    return detections;
}

cv::Point2f getCentre(const cv::Rect2f& box)
{
    return (box.tl() + box.br()) / 2;
}

cv::Rect2f makeSquare(cv::Point2f centre, float side)
{
    return {centre.x - side / 2, centre.y - side / 2, side, side};
}

float computeIntersectionOverMinimum(const cv::Rect2f& a, const cv::Rect2f& b)
{
    return (a & b).area() / std::max(1e-6F, std::min(a.area(), b.area()));
}

std::vector<Detection> applyWeightedNms(std::vector<Detection> detections)
{
    std::ranges::stable_sort(detections, std::greater(), &Detection::score);
    std::vector<Detection> clusters;
    while (!detections.empty()) {
        const Detection best = detections.front();
        // The best detection is excluded by position, because an empty box does not overlap itself.
        const auto members =
            std::ranges::stable_partition(detections.begin() + 1, detections.end(), [&](const Detection& other) {
                return computeIntersectionOverMinimum(best.box, other.box) >= 0.55F;
            });
        Detection sum{};
        cv::Vec4f box;
        for (const Detection& other : std::ranges::subrange(detections.begin(), members.begin())) {
            // A box inside or around the best one is dropped, but it is too different to be averaged in.
            if (&other != &detections.front() &&
                (best.box & other.box).area() <= 0.5F * std::max(best.box.area(), other.box.area()))
                continue;
            box += other.score * cv::Vec4f(other.box.x, other.box.y, other.box.width, other.box.height);
            for (auto [total, point] : std::views::zip(sum.landmarks, other.landmarks))
                total += other.score * point;
            sum.score += other.score;
        }
        detections.erase(detections.begin(), members.begin());
        sum.box = {box[0], box[1], box[2], box[3]};
        clusters.push_back(applyTransform(sum, makeScaleTransform(1 / sum.score, 1 / sum.score)));
        clusters.back().score = best.score;
    }
    return clusters;
}

void sortByProminence(std::vector<Detection>& faces, cv::Size2f size)
{
    const auto computeProminence = [&](const Detection& face) {
        const cv::Point2f centre = getCentre(face.box);
        const float offCentre = std::hypot(centre.x / size.width - 0.5F, centre.y / size.height - 0.5F);
        return std::sqrt(face.box.area()) * face.score * face.score * (1 - offCentre);
    };
    std::ranges::stable_sort(faces, std::greater(), computeProminence);
}

float estimateRoll(const Landmarks& from, const Landmarks& to)
{
    const Affine change = estimateSimilarityTransform(from, to);
    return std::atan2(change(1, 0), change(0, 0));
}

Landmarks rotateLandmarks(const Landmarks& landmarks, float radians)
{
    const cv::Point2f middle = std::reduce(landmarks.begin(), landmarks.end()) / static_cast<float>(landmarks.size());
    const Affine rotation{std::cos(radians), -std::sin(radians), middle.x,
                          std::sin(radians), std::cos(radians),  middle.y};
    return applyTransform(landmarks, composeTransforms(makeScaleTransform(1, 1, -middle), rotation));
}

float estimateYaw(const Landmarks& landmarks)
{
    const Landmarks aligned = applyTransform(landmarks, estimateSimilarityTransform(landmarks, standardLandmarks));
    return std::clamp(aligned[2].x - (aligned[0].x + aligned[1].x + aligned[3].x + aligned[4].x) / 4, -0.3F, 0.3F);
}

} // namespace ef
