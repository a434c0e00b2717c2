#pragma once

#include "core/subspace/reconstruction.h"

#include <QByteArray>

namespace ef {

/// Two bytes for K, one for the bits, then K weights of `bits` (1 to 8) each, quantised in standard deviations.
QByteArray encodeWeights(const FaceSpace& space, const RowVector& weights, int bits);
/// Throws Error if the bytes do not fit the space.
RowVector decodeWeights(const FaceSpace& space, const QByteArray& bytes);

struct CompressedFace {
    int byteCount = 0;
    RowVector pixels; ///< As decoded from those bytes.
    ReconstructionError error;
};

CompressedFace compressByEigenfaces(const FaceSpace& space, const ProjectedFace& face, int componentCount, int bits);

/// The best JPEG file within the budget, shrunk if that helps; if there is none, the smallest that can be made.
CompressedFace compressByJpeg(const RowVector& pixels, int maxByteCount);

/// What sender and receiver must share beforehand: the mean, the eigenfaces and their variances as 32-bit floats.
qint64 getCodebookSize(const FaceSpace& space, int componentCount);

} // namespace ef
