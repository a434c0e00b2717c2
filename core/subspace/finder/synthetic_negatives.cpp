#include "core/subspace/finder/synthetic_negatives.h"

#include "core/base/containers.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

// Each draw from the generator has a statement or a braced list to itself, as those fix the order of evaluation.
class NegativeSceneGenerator {
public:
    NegativeSceneGenerator(cv::RNG& generator, int length, const std::vector<cv::Mat>& photos)
        : random(generator), side(length), portraits(photos), canvas(side, side, CV_8U, cv::Scalar(128))
    {
    }

    cv::Mat paint()
    {
        const int kind = random.uniform(0, 10);
        if (kind == 0) {
            paintFractalNoise();
        } else {
            // Dead leaves: shapes that cover each other, with many more small ones than large.
            const double patchProbability = kind < 5 ? 0.8 : 0.15;
            for (int count = 0; count < 40; ++count)
                paintLeaf(sampleLogUniform(0.08, 0.3) * side, patchProbability);
            for (int count = cvRound(sampleLogUniform(20, kind < 5 ? 150 : 900)); count > 0; --count)
                paintLeaf(sampleLogUniform(2.5, 22), patchProbability / 3);
        }
        for (int count = random.uniform(-60, 60); count > 0; --count)
            paintStroke();
        for (int count = random.uniform(-8, 4); count > 0; --count)
            paintText();
        if (sampleBernoulli(0.5))
            applyElasticWarp();
        if (sampleBernoulli(0.35))
            mirror();
        return photographed();
    }

private:
    bool sampleBernoulli(double fraction) { return random.uniform(0.0, 1.0) < fraction; }
    double sampleLogUniform(double low, double high) { return low * std::pow(high / low, random.uniform(0.0, 1.0)); }
    cv::Point samplePoint() { return {random.uniform(0, side), random.uniform(0, side)}; }
    int sampleGreyLevel() { return random.uniform(0, 256); }

    void paintFractalNoise()
    {
        const double roughness = random.uniform(0.55, 1.1);
        cv::Mat sum = cv::Mat::zeros(side, side, CV_32F);
        double weight = 1;
        for (int knots = 4; knots < side; knots *= 2, weight *= roughness)
            sum += weight * generateRandomField(random, side, knots);
        cv::normalize(sum, canvas, -100, 355, cv::NORM_MINMAX, CV_8U);
    }

    cv::Mat samplePhotoPatch(cv::Size size)
    {
        const cv::Mat& portrait = portraits[random.uniform(0, getElementCount(portraits))];
        const double longest = std::max(size.width, size.height);
        const bool upright = sampleBernoulli(0.4);
        const double shown = (upright ? sampleLogUniform(0.15, 0.4) : sampleLogUniform(0.3, 1)) * portrait.cols;
        const double angle = upright ? random.uniform(-25.0, 25.0) : random.uniform(60.0, 300.0);
        const cv::Point2d fraction{random.uniform(0.15, 0.85), random.uniform(0.15, 0.85)};
        const cv::Point2d centre = fraction * portrait.cols;
        cv::Matx23d rotation = cv::getRotationMatrix2D(centre, angle, std::max(0.6, longest / shown));
        rotation(0, 2) += size.width / 2.0 - centre.x;
        rotation(1, 2) += size.height / 2.0 - centre.y;
        cv::Mat pixels;
        cv::warpAffine(portrait, pixels, rotation, size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
        return pixels * random.uniform(0.6, 1.4);
    }

    cv::Mat shading(cv::Size size)
    {
        const int knots = random.uniform(2, 5);
        const int level = sampleGreyLevel();
        cv::Mat pixels(knots, knots, CV_8U);
        random.fill(pixels, cv::RNG::NORMAL, level, sampleLogUniform(3, 45));
        cv::resize(pixels, pixels, size);
        return pixels;
    }

    void paintLeaf(double radius, double patchProbability)
    {
        const cv::Point centre = samplePoint();
        const int extentPixels = cvCeil(radius * 1.4);
        const cv::Rect box =
            cv::Rect(centre.x - extentPixels, centre.y - extentPixels, 2 * extentPixels, 2 * extentPixels) &
            cv::Rect({}, canvas.size());
        const cv::Size2d extent(2 * radius, 2 * radius * random.uniform(0.25, 1.0));
        const float angle = sampleBernoulli(0.5) ? random.uniform(0.0F, 180.0F) : sampleBernoulli(0.5) ? 0.0F : 90.0F;
        const cv::RotatedRect shape(centre - box.tl(), extent, angle);
        cv::Mat mask = cv::Mat::zeros(box.size(), CV_8U);
        if (sampleBernoulli(0.65)) {
            cv::ellipse(mask, shape, 255, cv::FILLED);
        } else {
            std::array<cv::Point2f, 4> corners;
            shape.points(corners.data());
            cv::fillConvexPoly(
                mask, std::vector<cv::Point>(corners.begin() + (sampleBernoulli(0.3) ? 1 : 0), corners.end()), 255);
        }
        (sampleBernoulli(patchProbability) ? samplePhotoPatch(box.size()) : shading(box.size()))
            .copyTo(canvas(box), mask);
    }

    void paintStroke()
    {
        const cv::Point start = samplePoint();
        const cv::Size extentPixels{cvRound(sampleLogUniform(2, 120)), cvRound(sampleLogUniform(2, 120))};
        const int foreground = sampleGreyLevel();
        const int thickness = random.uniform(1, 4);
        const int kind = random.uniform(0, 3);
        if (kind == 0) {
            cv::rectangle(canvas, cv::Rect(start, extentPixels), foreground, thickness);
        } else if (kind == 1) {
            const double angle = random.uniform(0.0, 360.0);
            cv::ellipse(canvas, start, extentPixels, angle, 0, random.uniform(40, 300), foreground, thickness,
                        cv::LINE_AA);
        } else {
            const cv::Point gap{random.uniform(-12, 13), random.uniform(-12, 13)};
            const cv::Point along(sampleBernoulli(0.5) ? extentPixels.width : -extentPixels.width, extentPixels.height);
            for (int line = random.uniform(0, 5); line >= 0; --line)
                cv::line(canvas, start + gap * line, start + gap * line + along, foreground, thickness, cv::LINE_AA);
        }
    }

    void paintText()
    {
        const cv::Point corner = samplePoint() - cv::Point(side, side) / 4;
        const double scale = sampleLogUniform(0.35, 1.6);
        const int font = random.uniform(0, 8);
        const int background = sampleGreyLevel();
        const int lines = random.uniform(1, 8);
        const int spacing = cvRound(scale * random.uniform(24, 40));
        if (sampleBernoulli(0.7))
            cv::rectangle(canvas, cv::Rect(corner, cv::Size(cvRound(scale * 330), (lines + 1) * spacing)), background,
                          cv::FILLED);
        for (int line = 1; line <= lines; ++line) {
            std::string text(18, ' ');
            for (char& letter : text)
                letter = sampleBernoulli(0.15) ? ' ' : static_cast<char>(random.uniform(int{'0'}, int{'z'}));
            cv::putText(canvas, text, corner + cv::Point(0, line * spacing), font, scale, background < 128 ? 240 : 15,
                        cvCeil(scale * 1.6), cv::LINE_AA);
        }
    }

    /// Turns clean outlines into folds and foliage.
    void applyElasticWarp()
    {
        const int knots = cvRound(sampleLogUniform(10, 50));
        const double extentPixels = random.uniform(0.1, 0.4) * side / knots;
        cv::Mat_<float> ramp(1, side);
        std::iota(ramp.begin(), ramp.end(), 0.0F);
        const cv::Mat sourceX = cv::repeat(ramp, side, 1) + extentPixels * generateRandomField(random, side, knots);
        const cv::Mat sourceY = cv::repeat(ramp.t(), 1, side) + extentPixels * generateRandomField(random, side, knots);
        cv::remap(canvas.clone(), canvas, sourceX, sourceY, cv::INTER_LINEAR, cv::BORDER_REFLECT);
    }

    /// Symmetry alone must not be classified as a face.
    void mirror()
    {
        const int width = random.uniform(side / 12, side / 4);
        for (int left = 0; left + 2 * width <= side; left += 2 * width)
            cv::flip(canvas.colRange(left, left + width), canvas.colRange(left + width, left + 2 * width), 1);
    }

    cv::Mat photographed()
    {
        cv::Mat pixels;
        canvas.convertTo(pixels, CV_32F, sampleLogUniform(0.3, 1.1));
        const int knots = cvRound(sampleLogUniform(8, 100));
        const cv::Mat texture = generateRandomField(random, side, knots);
        pixels = pixels.mul(1 + sampleLogUniform(0.01, 0.15) * texture);
        cv::GaussianBlur(pixels, pixels, {}, sampleLogUniform(0.5, 1.6));
        cv::Mat noise(side, side, CV_32F);
        random.fill(noise, cv::RNG::NORMAL, 0, sampleLogUniform(0.3, 5));
        cv::Mat(pixels + noise).convertTo(pixels, CV_8U);
        return pixels;
    }

    cv::RNG& random;
    int side;
    const std::vector<cv::Mat>& portraits;
    cv::Mat canvas;
};

} // namespace

cv::Mat generateRandomField(cv::RNG& random, int side, int knots)
{
    cv::Mat field(knots, knots, CV_32F);
    random.fill(field, cv::RNG::NORMAL, 0, 1);
    cv::resize(field, field, {side, side}, 0, 0, cv::INTER_CUBIC);
    return field;
}

cv::Mat generateNegativeScene(cv::RNG& random, int side, const std::vector<cv::Mat>& portraits)
{
    return NegativeSceneGenerator(random, side, portraits).paint();
}

} // namespace ef
