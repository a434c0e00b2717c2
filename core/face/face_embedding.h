#pragma once

#include "core/face/geometry.h"
#include "core/linalg/matrix.h"
#include "core/network/resnet.h"

namespace ef {

/// Increment it when the network or its crop changes: stored embeddings and the fitted calibration depend on both.
constexpr int embeddingVersion = 1;

constexpr int embeddingSize = ResNet::embeddingSize;

/// Whether this build has the network's weights, and the detector whose landmarks its crop needs.
bool isEmbeddingAvailable();

/// The network's input for the face at `landmarks` in an 8-bit BGR image.
cv::Mat createEmbeddingCrop(const cv::Mat& image, const Landmarks& landmarks);

/// Averaging with the mirrored crop reduces the noise of an embedding and doubles its cost.
enum class MirrorAveraging { Off, On };

/// For a person with this many photos. The mean of many embeddings has little noise left to remove.
MirrorAveraging chooseMirrorAveraging(int photoCount);

/// 1 x 128, of unit length.
RowVector computeFaceEmbedding(const cv::Mat& crop, MirrorAveraging mirrorAveraging);

/// That of the mirrored crop alone.
RowVector computeMirroredEmbedding(const cv::Mat& crop);

} // namespace ef
