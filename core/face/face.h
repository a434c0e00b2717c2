#pragma once

#include "core/face/detector.h"
#include "core/face/face_embedding.h"
#include "core/image/photo.h"

#include <atomic>
#include <memory>

namespace ef {

/// The side of the working crop, from which every model is fitted.
constexpr int cropSide = 80;

/// The alignment target of a library's crops. A pre-cropped set keeps its own.
struct Framing {
    Landmarks landmarks = standardLandmarks; ///< In a crop of side 1.
    cv::Size precroppedSize;                 ///< The size of that set's photos; empty for the standard framing.

    [[nodiscard]] bool isStandard() const { return precroppedSize.empty(); }
    /// From a photo with these landmarks to a crop of the given side.
    [[nodiscard]] Affine getCropTransform(const Landmarks& detected, int side) const;
    /// What a detector would say of a photo that is framed like this already.
    [[nodiscard]] Detection createWholePhotoDetection(cv::Size size) const;
};

/// Nearly all of a face's memory.
struct FaceImages {
    cv::Mat crop;      ///< cropSide x cropSide, 8-bit grey, aligned.
    QByteArray region; ///< An unwarped colour JPEG of the face and its surroundings.
};

/// Caches a face's embedding, which any thread may compute for an otherwise immutable face.
class EmbeddingSlot {
public:
    EmbeddingSlot() = default;
    EmbeddingSlot(const EmbeddingSlot& other) : m_embedding(other.get()) {}
    EmbeddingSlot& operator=(const EmbeddingSlot&) = delete;

    /// Null until it is set.
    [[nodiscard]] std::shared_ptr<const RowVector> get() const { return m_embedding; }
    void set(RowVector embedding) const { m_embedding = std::make_shared<const RowVector>(std::move(embedding)); }
    void reset() { m_embedding = nullptr; }

private:
    mutable std::atomic<std::shared_ptr<const RowVector>> m_embedding;
};

/// One face of one photo, with all that is needed to use it without the photo.
struct Face {
    QByteArray photoHash;
    QString source;
    Detection detection;                             ///< In the original upright photo's pixels.
    std::optional<Detector> detector;                ///< Nothing if the photo was taken whole.
    cv::Rect2f regionBox;                            ///< The part of the photo that the region shows.
    FaceImages images;                               ///< Read them through getCrop and getRegion.
    std::function<const FaceImages&()> loadImages{}; ///< If set, it supplies the images on demand. It may throw Error.
    EmbeddingSlot embedding{};
    cv::Mat embeddingCrop{}; ///< Empty unless FaceDetails::keepsEmbeddingCrop was set.

    [[nodiscard]] const cv::Mat& getCrop() const { return (loadImages ? loadImages() : images).crop; }
    [[nodiscard]] const QByteArray& getRegion() const { return (loadImages ? loadImages() : images).region; }

    [[nodiscard]] float getYaw() const { return detector ? estimateYaw(detection.landmarks) : 0; }
};

using FacePtr = std::shared_ptr<const Face>;
using Faces = std::vector<FacePtr>;

/// Encoding the region is wasted on faces that are never shown or stored.
enum class RegionPolicy { Keep, Skip };

/// What to take from a photo while it is decoded, besides the crop.
struct FaceDetails {
    FaceDetails(RegionPolicy regionPolicy = RegionPolicy::Keep, std::optional<MirrorAveraging> embeddingPolicy = {})
        : region(regionPolicy), embedding(embeddingPolicy)
    {
    }

    RegionPolicy region;
    std::optional<MirrorAveraging> embedding; ///< Nothing leaves it to computeEmbeddings.
    /// Instead of an embedding, so that a recogniser can skip the mirrored pass for a clear match. It takes 66 kB.
    bool keepsEmbeddingCrop = false;
};

/// `detection` is in the pixels of `photo`, as a detector gives it.
FacePtr alignFace(const Photo& photo, const Detection& detection, std::optional<Detector> detector,
                  const Framing& framing, FaceDetails details = {});

/// The face's photo, decoded as loadPhoto does, if its file still has the same content.
std::optional<Photo> loadSourcePhoto(const Face& face, int side);

/// The decoded region, and the transform from the photo to it. Throws Error if there is none.
std::pair<cv::Mat, Affine> decodeRegion(const Face& face);

/// The face aligned again from its region: in another framing, and by this build's detector if another found it.
FacePtr realignFace(const Face& face, const Framing& framing);

/// faces x 128. A face without an embedding gets one from its photo if the file still has the same content, and
/// otherwise from its region. `getMirrorAveraging` takes the face's index.
Matrix computeEmbeddings(const Faces& faces, const std::function<MirrorAveraging(int)>& getMirrorAveraging,
                         const TaskContext& task = {});

/// The region as a square picture, or the crop if there is none.
QImage createThumbnail(const Face& face);

/// Whether two faces are the same face of the same photo.
bool isSameFace(const Face& a, const Face& b);

} // namespace ef
