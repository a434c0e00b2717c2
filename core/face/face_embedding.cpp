#include "core/face/face_embedding.h"

#include "core/base/parallel.h"
#include "core/face/detector.h"
#include "core/face/resampling.h"
#include "core/network/resnet.h"

namespace ef {

bool isEmbeddingAvailable()
{
    static const bool isAvailable = isResNetAvailable() && getDefaultDetector() == Detector::YuNet;
    return isAvailable;
}

MirrorAveraging chooseMirrorAveraging(int photoCount)
{
    constexpr int maxMirroredPhotoCount = 10;
    return photoCount <= maxMirroredPhotoCount ? MirrorAveraging::On : MirrorAveraging::Off;
}

cv::Mat createEmbeddingCrop(const cv::Mat& image, const Landmarks& landmarks)
{
    static const Landmarks cropLandmarks{
        {{47.8F, 46.3F}, {102.2F, 46.3F}, {75.0F, 78.8F}, {51.6F, 102.9F}, {98.4F, 102.9F}}};
    return warpImage(image, estimateSimilarityTransform(landmarks, cropLandmarks),
                     {ResNet::inputSize, ResNet::inputSize});
}

RowVector computeMirroredEmbedding(const cv::Mat& crop)
{
    cv::Mat mirrored;
    cv::flip(crop, mirrored, 1);
    return computeFaceEmbedding(mirrored, MirrorAveraging::Off);
}

RowVector computeFaceEmbedding(const cv::Mat& crop, MirrorAveraging mirrorAveraging)
{
    if (mirrorAveraging == MirrorAveraging::Off)
        return getResNet().computeEmbedding(crop).normalized();
    std::array<RowVector, 2> embeddings;
    parallelFor(2, [&](int index) {
        embeddings[index] =
            index == 0 ? computeFaceEmbedding(crop, MirrorAveraging::Off) : computeMirroredEmbedding(crop);
    });
    return (embeddings[0] + embeddings[1]).normalized();
}

} // namespace ef
