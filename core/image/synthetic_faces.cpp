#include "core/image/synthetic_faces.h"

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/image/photo.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

/// Paints soft-edged shapes. Coordinates are pixels from the point between the eyes.
class Canvas {
public:
    explicit Canvas(const cv::Scalar& background) : m_pixels(160, 128, CV_32FC3, background) {}

    void paintEllipse(cv::Point2d centre, cv::Size2d radii, const cv::Scalar& colour, double softness,
                      double opacity = 1, double shear = 0)
    {
        const cv::Point2d middle = centre + cv::Point2d(64, 70);
        const int radius = cvCeil(std::max(radii.width, radii.height) + 2 * softness);
        const cv::Rect area = cv::Rect(cvRound(middle.x) - radius, cvRound(middle.y) - radius, 2 * radius, 2 * radius) &
                              cv::Rect(0, 0, 128, 160);
        const cv::Vec3f paint = cv::Vec3d(colour[0], colour[1], colour[2]);
        for (int y = area.y; y < area.br().y; ++y) {
            for (int x = area.x; x < area.br().x; ++x) {
                const double u = (x - middle.x) / radii.width;
                const double v = (y - middle.y - shear * (x - middle.x)) / radii.height;
                const double inside = (1 - std::sqrt(u * u + v * v)) * std::min(radii.width, radii.height);
                auto& pixel = m_pixels.at<cv::Vec3f>(y, x);
                pixel += (paint - pixel) * (opacity * std::clamp(0.5 + inside / (2 * softness), 0.0, 1.0));
            }
        }
    }

    [[nodiscard]] const cv::Mat& pixels() const { return m_pixels; }

private:
    cv::Mat m_pixels;
};

void paintFace(Canvas& canvas, cv::RNG& traits, double smile, double gaze)
{
    const auto sampleTrait = [&](double minimum, double maximum) { return traits.uniform(minimum, maximum); };
    const cv::Scalar skin = cv::Scalar(150, 175, 220) * sampleTrait(0.62, 1.08);
    const cv::Scalar hair = cv::Scalar(30, 42, 62) * sampleTrait(0.4, 1.8);
    const double width = sampleTrait(37, 44);
    const double eyeOffset = sampleTrait(16.5, 19.5);
    const double nose = sampleTrait(19, 25);
    const double mouth = nose + sampleTrait(14, 18);
    canvas.paintEllipse({0, 98}, {66, 30}, hair * 1.6, 1);
    canvas.paintEllipse({0, 60}, {22, 26}, skin * 0.68, 1.5);
    canvas.paintEllipse({0, -14}, {width + 7, sampleTrait(44, 52)}, hair, 1.5);
    canvas.paintEllipse({0, 8}, {width, sampleTrait(52, 58)}, skin * 0.8, 1);
    canvas.paintEllipse({0, 4}, {width - 7, 46}, skin, 7);
    const double parting = sampleTrait(-16, 16);
    canvas.paintEllipse({parting, sampleTrait(-48, -40)}, {36, 15}, hair, 1.5, 1, parting / 60);

    const cv::Size2d eye{sampleTrait(7, 9), sampleTrait(3, 4.4)};
    const cv::Size2d brow{sampleTrait(9, 13), sampleTrait(1.4, 3.2)};
    const double browHeight = sampleTrait(8, 13);
    const double browShear = sampleTrait(-0.18, 0.22);
    const double nostril = sampleTrait(4, 7);
    for (const double side : {-1.0, 1.0}) {
        canvas.paintEllipse({side * eyeOffset, -1.5}, {13, 8.5}, skin * 0.55, 4, 0.8);
        canvas.paintEllipse({side * eyeOffset, -0.9}, eye + cv::Size2d(0.8, 0.7), hair * 0.6, 0.7);
        canvas.paintEllipse({side * eyeOffset, 0.3}, eye - cv::Size2d(0.4, 0.5), cv::Scalar::all(205), 0.7);
        canvas.paintEllipse({side * eyeOffset + gaze, 0}, {3.6, 3.6}, hair * 0.7, 0.6);
        canvas.paintEllipse({side * (eyeOffset + 1), -browHeight}, brow, hair, 1.2, 0.9, side * browShear);
        canvas.paintEllipse({side * (nostril + 1), nose - 9}, {2.5, 10}, skin * 0.75, 2.5, 0.6);
        canvas.paintEllipse({side * nostril, nose + 1}, {3, 1.7}, skin * 0.35, 1);
        canvas.paintEllipse({side * (eyeOffset + 4), 17}, {10, 8}, skin * 1.1, 5, 0.6);
    }
    canvas.paintEllipse({0, nose + 3}, {nostril + 4, 3}, skin * 0.65, 2.5, 0.7);
    canvas.paintEllipse({0, nose - 9}, {3, 10}, skin * 1.14, 2.5, 0.8);
    const cv::Size2d lips{sampleTrait(12, 17) + smile, sampleTrait(3.5, 6)};
    canvas.paintEllipse({0, mouth}, lips, skin.mul({0.62, 0.56, 0.78}), 1.2);
    canvas.paintEllipse({0, mouth - 0.5}, {lips.width, 0.9 + smile / 4}, skin * 0.28, 0.7);
    canvas.paintEllipse({0, mouth + 9}, {9, 2.5}, skin * 0.72, 2.5, 0.6);
    // Lines and freckles give each person a texture of their own.
    for (int mark = 0; mark < 70; ++mark) {
        const cv::Point2d position{sampleTrait(-28, 28), sampleTrait(-26, 44)};
        const cv::Size2d size{sampleTrait(1, 5), sampleTrait(1, 3)};
        const double tone = sampleTrait(0.5, 1.25);
        canvas.paintEllipse(position, size, skin * tone, 1.2, 0.22, sampleTrait(-1, 1));
    }
}

} // namespace

cv::Mat generateSyntheticFace(int person, int photo, int shadows)
{
    constexpr std::uint64_t seedMultiplier = 0x9E3779B97F4A7C15;
    cv::RNG traits((person + 1) * seedMultiplier);
    cv::RNG photoRandom((person * 1009 + photo + 1) * seedMultiplier * seedMultiplier);
    const auto sampleVariation = [&](double minimum, double maximum) { return photoRandom.uniform(minimum, maximum); };
    Canvas canvas(cv::Scalar(1, 0.96, 0.9) * sampleVariation(110, 190));
    const double smile = sampleVariation(0, 3);
    paintFace(canvas, traits, smile, sampleVariation(-1.5, 1.5));

    for (int shadow = 0; shadow < shadows; ++shadow)
        canvas.paintEllipse({sampleVariation(-34, 34), sampleVariation(-20, 50)},
                            {sampleVariation(5, 14), sampleVariation(5, 14)}, cv::Scalar::all(0), 6, 0.3);

    const double roll = sampleVariation(-6, 6);
    cv::Mat pose = cv::getRotationMatrix2D({64, 80}, roll, sampleVariation(0.94, 1.05));
    pose.at<double>(0, 2) += sampleVariation(-4, 4);
    pose.at<double>(1, 2) += sampleVariation(-4, 4);
    cv::Mat posed;
    cv::warpAffine(canvas.pixels(), posed, pose, canvas.pixels().size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    const double light = sampleVariation(0.85, 1.1);
    const double lightGradient = sampleVariation(-0.004, 0.004);
    for (int x = 0; x < posed.cols; ++x)
        posed.col(x) *= light + lightGradient * (x - 64);
    cv::Mat noise(posed.size(), posed.type());
    photoRandom.fill(noise, cv::RNG::NORMAL, 0, 2);
    cv::Mat(posed + noise).convertTo(posed, CV_8U);
    return posed;
}

void writeSyntheticDataset(const QString& directory, const SyntheticDatasetOptions& options)
{
    parallelFor(options.personCount, [&](int index) {
        const int person = options.firstPerson + index;
        const QString personDirectory = directory + QString("/Person %1").arg(person + 1);
        createDirectory(personDirectory);
        for (int photo = options.firstPhoto; photo < options.firstPhoto + options.photoCount; ++photo)
            saveImage(toImage(generateSyntheticFace(person, photo, options.shadowCount)),
                      personDirectory + QString("/%1.png").arg(photo + 1));
    });
}

} // namespace ef
