#include "core/face/extraction.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/face/resampling.h"

namespace ef {
namespace {

bool hasPrecroppedSize(const Photo& photo, const Framing& framing)
{
    return !framing.isStandard() && photo.pixels.size() == framing.precroppedSize;
}

/// A photo of the set's shape but another size is taken whole too, unless it shows a face framed in another way.
bool looksPrecropped(const Photo& photo, const Framing& framing, const std::vector<Detection>& detections)
{
    if (framing.isStandard() ||
        std::abs(photo.pixels.size().aspectRatio() / framing.precroppedSize.aspectRatio() - 1) > 0.02)
        return false;
    return detections.empty() || detections.front().box.area() > 0.6F * static_cast<float>(photo.pixels.total());
}

int getLongestSide(const PhotoFile& file)
{
    return std::max(file.getSize().width(), file.getSize().height());
}

qint64 getPixelCount(const PhotoFile& file)
{
    return qint64{file.getSize().width()} * file.getSize().height();
}

/// The side at which a 40-pixel face can still be detected.
int getSearchSide(const PhotoFile& file)
{
    return std::max(workingSide, getLongestSide(file) / 2);
}

/// The side at which a small face is aligned.
int getDetailSide(const PhotoFile& file)
{
    constexpr qint64 maxDetailPixelCount = 64'000'000;
    return getPixelCount(file) <= maxDetailPixelCount ? getLongestSide(file) : getSearchSide(file);
}

/// For the pixels at those two sides, and the scan's copies of them.
MemoryBudget::Reservation reserveSearchMemory(const PhotoFile& file)
{
    static MemoryBudget budget(768);
    return budget.reserve(4 * std::min<qint64>(getPixelCount(file), 100'000'000));
}

/// Whether a face of that width in `photo` needs the detail that reducing the photo discarded.
bool lacksDetail(const Photo& photo, float faceWidth)
{
    return photo.scale > 1 && faceWidth < 0.75F * cropSide;
}

Photo reduceToWorkingSide(Photo photo)
{
    for (int reduction = computeReduction({photo.pixels.cols, photo.pixels.rows}, workingSide); reduction > 1;
         reduction /= 2) {
        photo.pixels = halveImage(photo.pixels);
        photo.scale *= 2;
    }
    return photo;
}

/// The `maxFaceCount` most prominent faces.
Expected<PhotoFaces> searchPhoto(const PhotoFile& file, const Framing& framing, int maxFaceCount, FaceDetails details,
                                 const TaskContext& task)
{
    const MemoryBudget::Reservation reservation = reserveSearchMemory(file);
    // If reducing saves the decoder no time, one decoding serves both the search and the alignment.
    const Expected<Photo> photo = file.decode(file.supportsScaling() ? getSearchSide(file) : getDetailSide(file));
    if (!photo)
        return std::unexpected(photo.error());
    PhotoFaces result{reduceToWorkingSide(*photo), {}};
    const bool hasSetSize = hasPrecroppedSize(*photo, framing);
    std::vector<Detection> detections =
        hasSetSize ? std::vector<Detection>() : findIdentifiableFaces(photo->pixels, photo->scale, task);
    if (hasSetSize || looksPrecropped(*photo, framing, detections)) {
        result.faces = {createPrecroppedFace(*photo, framing, details)};
        return result;
    }
    detections.resize(std::min(maxFaceCount, getElementCount(detections)));
    const bool needsDetail =
        getDetailSide(file) > getSearchSide(file) &&
        std::ranges::any_of(detections, [&](const Detection& face) { return lacksDetail(*photo, face.box.width); });
    const Photo detailed = needsDetail ? file.decode(getDetailSide(file)).value_or(*photo) : *photo;
    const float scaleRatio = photo->scale / detailed.scale;
    result.faces.resize(detections.size());
    const auto alignOneFace = [&](int index) {
        result.faces[index] =
            alignFace(detailed, applyTransform(detections[index], makeScaleTransform(scaleRatio, scaleRatio)),
                      getDefaultDetector(), framing, details);
    };
    parallelFor(getElementCount(detections), alignOneFace, task);
    return result;
}

} // namespace

FacePtr createPrecroppedFace(const Photo& photo, const Framing& framing, FaceDetails details)
{
    Detection detection = framing.createWholePhotoDetection(photo.pixels.size());
    if (framing.isStandard()) {
        const cv::Rect2f square =
            makeSquare(getCentre(detection.box), std::min(detection.box.width, detection.box.height));
        detection.landmarks =
            applyTransform(framing.landmarks, makeScaleTransform(square.width, square.height, square.tl()));
    }
    return alignFace(photo, detection, std::nullopt, framing, details);
}

Expected<PhotoFaces> extractFaces(const PhotoFile& file, const Framing& framing, const TaskContext& task,
                                  FaceDetails details)
{
    return searchPhoto(file, framing, std::numeric_limits<int>::max(), details, task);
}

Expected<PhotoFaces> extractFaces(const PhotoSource& source, const Framing& framing, const TaskContext& task,
                                  FaceDetails details)
{
    return PhotoFile::open(source).and_then(
        [&](const PhotoFile& file) { return extractFaces(file, framing, task, details); });
}

Expected<std::vector<Detection>> findFacesInPhoto(const PhotoSource& source, Detector detector, const TaskContext& task)
{
    return PhotoFile::open(source).and_then([&](const PhotoFile& file) {
        const MemoryBudget::Reservation reservation = reserveSearchMemory(file);
        return file.decode(getSearchSide(file)).transform([&](const Photo& photo) {
            return scaleDetections(findFaces(photo.pixels, detector, task, photo.scale), photo.scale);
        });
    });
}

FacePtr extractMainFace(const Photo& photo, const Framing& framing, const Framing& precropped, FaceDetails details,
                        const TaskContext& task)
{
    if (hasPrecroppedSize(photo, precropped))
        return alignFace(photo, precropped.createWholePhotoDetection(photo.pixels.size()), std::nullopt, framing,
                         details);
    const auto detections = findMainFace(photo.pixels, task);
    return detections ? alignFace(photo, *detections, getDefaultDetector(), framing, details) : nullptr;
}

Expected<FacePtr> extractMainFace(const PhotoFile& file, const Framing& framing, const Framing& precropped,
                                  FaceDetails details, const TaskContext& task)
{
    const Expected<Photo> photo = file.decode(portraitSide);
    if (!photo)
        return std::unexpected(photo.error());
    FacePtr face = extractMainFace(*photo, framing, precropped, details, task);
    if (photo->scale == 1 || (face && !lacksDetail(*photo, face->detection.box.width / photo->scale)))
        return face;
    return searchPhoto(file, framing, 1, details, task).transform([](const PhotoFaces& found) {
        return found.faces.empty() ? nullptr : found.faces.front();
    });
}

Framing estimateFraming(const std::vector<cv::Mat>& photos, const TaskContext& task)
{
    constexpr int minPhotoCount = 4;
    if (getElementCount(photos) < minPhotoCount)
        return {};
    const cv::Size size = photos[photos.size() / 2].size();
    std::vector<cv::Mat> sameSizePhotos = photos;
    std::erase_if(sameSizePhotos, [&](const cv::Mat& photo) { return photo.size() != size; });
    if (getElementCount(sameSizePhotos) < 0.85 * getElementCount(photos))
        return {};

    std::vector<std::optional<Detection>> detections(sameSizePhotos.size());
    parallelFor(
        getElementCount(sameSizePhotos),
        [&](int index) { detections[index] = findMainFace(sameSizePhotos[index], task); }, task);
    std::erase(detections, std::nullopt);
    if (getElementCount(detections) < std::max(minPhotoCount, getElementCount(sameSizePhotos) / 4))
        return {};

    const auto computeMedian = [&](const auto& measure) {
        std::vector<float> values;
        values.reserve(detections.size());
        for (const auto& face : detections)
            values.push_back(measure(face->landmarks));
        return computeQuantile(values, 0.5);
    };
    Landmarks medianLandmarks;
    for (size_t index = 0; index < medianLandmarks.size(); ++index) {
        medianLandmarks[index] = {computeMedian([&](const Landmarks& points) { return points[index].x; }),
                                  computeMedian([&](const Landmarks& points) { return points[index].y; })};
    }
    const float eyeDistance = medianLandmarks[1].x - medianLandmarks[0].x;
    const float landmarkDeviation = computeMedian([&](const Landmarks& points) {
        return static_cast<float>(cv::norm(points[0] - medianLandmarks[0]) + cv::norm(points[1] - medianLandmarks[1])) /
               2;
    });
    const cv::Size2f extent = size;
    if (eyeDistance < 0.47F * extent.width || landmarkDeviation > 0.16F * eyeDistance)
        return {};
    return {applyTransform(medianLandmarks, makeScaleTransform(1 / extent.width, 1 / extent.height)), size};
}

} // namespace ef
