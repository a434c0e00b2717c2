#pragma once

#include "core/face/face.h"
#include "core/image/photo_file.h"

namespace ef {

struct PhotoFaces {
    Photo photo;
    Faces faces; ///< The main face first.
};

/// Every face in a photo, aligned to a library's framing. Fails as loadPhoto does.
Expected<PhotoFaces> extractFaces(const PhotoSource& source, const Framing& framing, const TaskContext& task = {},
                                  FaceDetails details = {});

Expected<PhotoFaces> extractFaces(const PhotoFile& file, const Framing& framing, const TaskContext& task,
                                  FaceDetails details);

/// findFaces on a photo of any size, in its original coordinates. Fails as loadPhoto does.
Expected<std::vector<Detection>> findFacesInPhoto(const PhotoSource& source, Detector detector,
                                                  const TaskContext& task = {});

/// The photo taken whole, face or not.
FacePtr createPrecroppedFace(const Photo& photo, const Framing& framing, FaceDetails details = {});

/// A main face is large, so a portrait can be decoded smaller than a scene.
constexpr int portraitSide = 900;

/// Null if there is none. A photo that is framed like `precropped` is taken whole.
FacePtr extractMainFace(const Photo& photo, const Framing& framing, const Framing& precropped, FaceDetails details,
                        const TaskContext& task = {});
/// The same at portraitSide, or in more detail if that shows no face or a small one.
Expected<FacePtr> extractMainFace(const PhotoFile& file, const Framing& framing, const Framing& precropped,
                                  FaceDetails details, const TaskContext& task = {});

/// The framing of a set whose photos are tightly cropped and aligned already, judged from some of them. Aligning
/// those again loses the faces that the detector misses and blurs the rest. Any other set gets the standard one.
Framing estimateFraming(const std::vector<cv::Mat>& photos, const TaskContext& task = {});

} // namespace ef
