#include "core/face/face.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/face/resampling.h"

#include <QObject>

#include <ranges>

namespace ef {
namespace {

cv::Mat createAlignedCrop(const cv::Mat& image, const Landmarks& landmarks, const Framing& framing)
{
    // Warping one channel is cheaper than three, but not if a large photo must first be converted to grey.
    const bool isSmall = image.total() < 250'000;
    return toGrey(warpImage(isSmall ? toGrey(image) : image, framing.getCropTransform(landmarks, cropSide),
                            {cropSide, cropSide}));
}

void encodeRegion(Face& face, const Photo& photo, const cv::Rect2f& box)
{
    constexpr float maxRegionSide = 160;
    const cv::Rect2f photoBounds({}, cv::Size2f(photo.pixels.size()));
    cv::Rect2f regionBounds = makeSquare(getCentre(box), 1.3F * std::max(box.width, box.height)) & photoBounds;
    if (regionBounds.width < 1 || regionBounds.height < 1)
        regionBounds = photoBounds;
    const float scale = std::min(1.0F, maxRegionSide / std::max(regionBounds.width, regionBounds.height));
    const cv::Size size(cvCeil(regionBounds.width * scale), cvCeil(regionBounds.height * scale));
    const cv::Mat pixels =
        warpImage(photo.pixels, makeScaleTransform(scale, scale, -regionBounds.tl() * scale), size, Resampling::Quick);
    face.images.region = encodeImage(toImage(pixels), "jpeg", 82);
    face.images.region.squeeze();
    face.regionBox = {regionBounds.tl() * photo.scale, cv::Size2f(size) * (photo.scale / scale)};
}

cv::Mat recreateEmbeddingCrop(const Face& face)
{
    // The photo may be halved as long as the face stays wider than it is in the network's input.
    constexpr float minFaceWidth = 120;
    std::optional<Photo> photo = loadSourcePhoto(face, workingSide / 2);
    if (photo && photo->scale > 1 && face.detection.box.width < minFaceWidth * photo->scale)
        photo = loadSourcePhoto(face, 2 * workingSide);
    if (photo)
        return createEmbeddingCrop(
            photo->pixels,
            applyTransform(face.detection.landmarks, makeScaleTransform(1 / photo->scale, 1 / photo->scale)));
    const auto [pixels, toRegion] = decodeRegion(face);
    return createEmbeddingCrop(pixels, applyTransform(face.detection.landmarks, toRegion));
}

} // namespace

Affine Framing::getCropTransform(const Landmarks& detected, int side) const
{
    const float aspect = isStandard() ? 1 : static_cast<float>(precroppedSize.aspectRatio());
    const auto size = static_cast<float>(side);
    return composeTransforms(
        estimateSimilarityTransform(detected, applyTransform(landmarks, makeScaleTransform(aspect, 1))),
        makeScaleTransform(size / aspect, size));
}

Detection Framing::createWholePhotoDetection(cv::Size size) const
{
    const cv::Size2f extent = size;
    return {{{}, extent}, applyTransform(landmarks, makeScaleTransform(extent.width, extent.height)), 1};
}

FacePtr alignFace(const Photo& photo, const Detection& detection, std::optional<Detector> detector,
                  const Framing& framing, FaceDetails details)
{
    auto face = std::make_shared<Face>();
    face->photoHash = photo.hash;
    face->source = photo.path;
    face->detection = applyTransform(detection, makeScaleTransform(photo.scale, photo.scale));
    face->detector = detector;
    face->images.crop = createAlignedCrop(photo.pixels, detection.landmarks, framing);
    if (details.keepsEmbeddingCrop)
        face->embeddingCrop = createEmbeddingCrop(photo.pixels, detection.landmarks);
    else if (details.embedding)
        face->embedding.set(
            computeFaceEmbedding(createEmbeddingCrop(photo.pixels, detection.landmarks), *details.embedding));
    if (details.region == RegionPolicy::Keep)
        encodeRegion(*face, photo, detection.box);
    return face;
}

std::optional<Photo> loadSourcePhoto(const Face& face, int side)
{
    Expected<Photo> photo = loadPhoto({face.source}, side);
    return photo && photo->hash == face.photoHash ? std::optional(*std::move(photo)) : std::nullopt;
}

std::pair<cv::Mat, Affine> decodeRegion(const Face& face)
{
    const cv::Mat pixels = getValueOrThrow(decodePhoto(face.getRegion())).pixels;
    const float scale = static_cast<float>(pixels.cols) / face.regionBox.width;
    return {pixels, makeScaleTransform(scale, scale, -face.regionBox.tl() * scale)};
}

FacePtr realignFace(const Face& face, const Framing& framing)
{
    auto realigned = std::make_shared<Face>(face);
    const auto [pixels, toRegion] = decodeRegion(face);
    if (face.detector && face.detector != getDefaultDetector()) {
        realigned->detector = getDefaultDetector();
        realigned->embedding.reset();
        if (const auto detected = findMainFace(pixels))
            realigned->detection.landmarks = applyTransform(detected->landmarks, invertTransform(toRegion));
    }
    realigned->images = {createAlignedCrop(pixels, applyTransform(realigned->detection.landmarks, toRegion), framing),
                         face.getRegion()};
    realigned->loadImages = nullptr;
    return realigned;
}

Matrix computeEmbeddings(const Faces& faces, const std::function<MirrorAveraging(int)>& getMirrorAveraging,
                         const TaskContext& task)
{
    const std::vector<int> missing =
        findIndices(getElementCount(faces), [&](int index) { return !faces[index]->embedding.get(); });
    const auto embedFace = [&](int position) {
        const Face& face = *faces[missing[position]];
        face.embedding.set(computeFaceEmbedding(recreateEmbeddingCrop(face), getMirrorAveraging(missing[position])));
    };
    parallelFor(getElementCount(missing), embedFace, task, QObject::tr("Computing embeddings"));

    Matrix embeddings(faces.size(), embeddingSize);
    for (const auto& [index, face] : std::views::enumerate(faces))
        embeddings.row(index) = *face->embedding.get();
    return embeddings;
}

QImage createThumbnail(const Face& face)
{
    try {
        const cv::Mat pixels = decodeRegion(face).first;
        const int side = std::min(pixels.rows, pixels.cols);
        return toImage(pixels(cv::Rect((pixels.cols - side) / 2, (pixels.rows - side) / 2, side, side)));
    } catch (const Error&) {
        return toImage(face.getCrop());
    }
}

bool isSameFace(const Face& a, const Face& b)
{
    return a.photoHash == b.photoHash && computeIntersectionOverMinimum(a.detection.box, b.detection.box) > 0.55F;
}

} // namespace ef
