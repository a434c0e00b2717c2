#pragma once

#include "core/face/face.h"
#include "core/subspace/pca.h"

namespace ef {

enum class Alignment {
    None,          ///< The whole photo. The stored region stands in if the file has changed or gone.
    Box,           ///< The detector's box.
    TwoEyes,       ///< A similarity transform that takes the eyes to their standard positions.
    FiveLandmarks, ///< The same, by least squares over all five landmarks.
};

/// As on the command line and in library files.
QString getAlignmentName(Alignment alignment);
std::optional<Alignment> findAlignment(const QString& name);

/// How a face becomes the pixels that PCA sees.
struct PixelSettings {
    static constexpr int minSide = 16;
    static constexpr int maxSide = 128;

    int side = 64;
    Alignment alignment = Alignment::FiveLandmarks;
    bool equalise = true;

    bool operator==(const PixelSettings&) const = default;
};

QDataStream& operator<<(QDataStream& stream, const PixelSettings& settings);

/// side x side, 8-bit grey. Sizes above the working crop's, and unaligned faces, are resampled from the stored region.
cv::Mat computeFacePixels(const Face& face, const PixelSettings& settings, const Framing& framing);
/// Whether faces must keep their regions for that.
inline RegionPolicy getRegionPolicy(const PixelSettings& settings)
{
    return settings.alignment == Alignment::FiveLandmarks && settings.side <= cropSide ? RegionPolicy::Skip
                                                                                       : RegionPolicy::Keep;
}
PixelRows computePixelRows(const Faces& faces, const PixelSettings& settings, const Framing& framing,
                           const TaskContext& task = {});

/// A face space together with the way faces enter it and the weights of a library's faces.
struct Eigenspace : FaceSpace {
    PixelSettings settings;
    Framing framing;
    Matrix weights; ///< One row for each face of the library.

    struct Projection {
        Matrix weights;      ///< faces x weightCount, or all components if there are fewer.
        RowVector distances; ///< From face space, in RMS grey levels.
    };

    /// The distances are from the span of the first `componentCount` eigenfaces, which `weightCount` must cover.
    [[nodiscard]] Projection projectFaces(const Faces& faces, int componentCount, int weightCount,
                                          const TaskContext& task = {}) const;
    /// The most components that these faces can have.
    [[nodiscard]] int estimateRank() const;
    [[nodiscard]] RowVector computePixels(const Face& face) const;
    [[nodiscard]] Matrix computeWeights(const Faces& faces, const TaskContext& task = {}) const;
    /// readEigenspace reads it.
    void write(QDataStream& stream) const;
};

using EigenspacePtr = std::shared_ptr<const Eigenspace>;

/// All components of a small library, and 500 of a large one.
int getStoredComponentCount(int faces);

Eigenspace fitEigenspace(const Faces& faces, const PixelSettings& settings, const Framing& framing, int componentCount,
                         const TaskContext& task = {});

void writeFaceSpace(QDataStream& stream, const FaceSpace& space);

/// Throws Error if the data is damaged. A `pixelCount` of -1 accepts faces of any size.
FaceSpace readFaceSpace(QDataStream& stream, int pixelCount = -1);

Eigenspace readEigenspace(QDataStream& stream, const PixelSettings& settings, const Framing& framing, int faces);

} // namespace ef
