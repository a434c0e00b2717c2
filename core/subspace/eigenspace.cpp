#include "core/subspace/eigenspace.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/face/resampling.h"
#include "core/linalg/linear_algebra.h"

#include <QDataStream>

#include <opencv2/imgproc.hpp>

namespace ef {

namespace {

constexpr std::array alignmentNames{"none", "box", "eyes", "landmarks"};

/// From an image with these landmarks to a square of `side` pixels.
Affine estimateEyeTransform(const Landmarks& landmarks, int side)
{
    // Repeating the two eyes makes the least-squares fit exact on them.
    const auto repeatEyes = [](const Landmarks& points) {
        return Landmarks{points[0], points[1], points[0], points[1], points[0]};
    };
    const auto scale = static_cast<float>(side);
    return composeTransforms(estimateSimilarityTransform(repeatEyes(landmarks), repeatEyes(standardLandmarks)),
                             makeScaleTransform(scale, scale));
}

Affine makeBoxTransform(const cv::Rect2f& box, int side)
{
    const cv::Point2f scale(static_cast<float>(side) / box.width, static_cast<float>(side) / box.height);
    return makeScaleTransform(scale.x, scale.y, {-box.x * scale.x, -box.y * scale.y});
}

cv::Mat alignPixels(const Face& face, const PixelSettings& settings, const Framing& framing)
{
    const cv::Size size(settings.side, settings.side);
    cv::Mat pixels;
    if (const auto photo =
            settings.alignment == Alignment::None ? loadSourcePhoto(face, 2 * settings.side) : std::nullopt) {
        cv::resize(toGrey(photo->pixels), pixels, size, 0, 0, cv::INTER_AREA);
        return pixels;
    }
    if (getRegionPolicy(settings) == RegionPolicy::Skip || face.getRegion().isEmpty()) {
        const bool isSlightReduction = 4 * settings.side > 3 * cropSide;
        cv::resize(face.getCrop(), pixels, size, 0, 0, isSlightReduction ? cv::INTER_CUBIC : cv::INTER_AREA);
        return pixels;
    }
    const auto [region, toRegion] = decodeRegion(face);
    const Detection detection = applyTransform(face.detection, toRegion);
    const std::array transforms{makeBoxTransform({{}, cv::Size2f(region.size())}, settings.side),
                                makeBoxTransform(detection.box, settings.side),
                                estimateEyeTransform(detection.landmarks, settings.side),
                                framing.getCropTransform(detection.landmarks, settings.side)};
    return warpImage(toGrey(region), transforms[std::to_underlying(settings.alignment)], size);
}

} // namespace

QString getAlignmentName(Alignment alignment)
{
    return alignmentNames[std::to_underlying(alignment)];
}

std::optional<Alignment> findAlignment(const QString& name)
{
    return findEnumerator<Alignment>(alignmentNames, name);
}

QDataStream& operator<<(QDataStream& stream, const PixelSettings& settings)
{
    return stream << settings.side << std::to_underlying(settings.alignment) << settings.equalise;
}

cv::Mat computeFacePixels(const Face& face, const PixelSettings& settings, const Framing& framing)
{
    cv::Mat pixels = alignPixels(face, settings, framing);
    if (settings.equalise)
        cv::equalizeHist(pixels, pixels);
    return pixels;
}

PixelRows computePixelRows(const Faces& faces, const PixelSettings& settings, const Framing& framing,
                           const TaskContext& task)
{
    PixelRows rows(getElementCount(faces), settings.side * settings.side);
    parallelBlocks(
        getElementCount(faces), 64,
        [&](int first, int size) {
            for (int index = first; index < first + size; ++index)
                std::copy_n(computeFacePixels(*faces[index], settings, framing).ptr(), rows.cols(),
                            rows.row(index).data());
        },
        task);
    return rows;
}

int Eigenspace::estimateRank() const
{
    const int faceCount = getRowCount(weights);
    const bool isComplete = getComponentCount() < getStoredComponentCount(faceCount);
    return isComplete ? getComponentCount() : std::min(faceCount - 1, getElementCount(mean));
}

RowVector Eigenspace::computePixels(const Face& face) const
{
    const cv::Mat pixels = computeFacePixels(face, settings, framing);
    return Eigen::Map<const PixelRows>(pixels.ptr(), 1, mean.size()).cast<float>();
}

Matrix Eigenspace::computeWeights(const Faces& faces, const TaskContext& task) const
{
    return projectFaces(faces, 0, getComponentCount(), task).weights;
}

Eigenspace::Projection Eigenspace::projectFaces(const Faces& faces, int componentCount, int weightCount,
                                                const TaskContext& task) const
{
    const MatrixView axes = basis.topRows(std::min(weightCount, getComponentCount()));
    Projection result{Matrix(getElementCount(faces), axes.rows()), RowVector(getElementCount(faces))};
    const auto projectBlock = [&](int first, int size) {
        Matrix centred =
            computePixelRows({faces.begin() + first, faces.begin() + first + size}, settings, framing).cast<float>();
        centred.rowwise() -= mean;
        auto blockWeights = result.weights.middleRows(first, size);
        blockWeights = computeDotProducts(centred, axes);
        // The basis is orthonormal, so the residual follows from the norms.
        const RowVector residuals =
            centred.rowwise().squaredNorm() -
            blockWeights.leftCols(std::min(componentCount, getComponentCount())).rowwise().squaredNorm();
        result.distances.segment(first, size) = (residuals.cwiseMax(0.0F) / mean.size()).cwiseSqrt();
    };
    parallelBlocks(getElementCount(faces), 256, projectBlock, task);
    return result;
}

int getStoredComponentCount(int faces)
{
    return faces <= 1000 ? faces : 500;
}

Eigenspace fitEigenspace(const Faces& faces, const PixelSettings& settings, const Framing& framing, int componentCount,
                         const TaskContext& task)
{
    task.reportProgress(QObject::tr("Preparing the faces"));
    Pca pca = fitPca(computePixelRows(faces, settings, framing, task), componentCount, task);
    return {std::move(pca.space), settings, framing, std::move(pca.weights)};
}

void writeFaceSpace(QDataStream& stream, const FaceSpace& space)
{
    writeMatrix(stream, space.mean);
    writeMatrix(stream, space.basis);
    writeMatrix(stream, space.variances);
    writeMatrix(stream, RowVector::Constant(1, space.totalVariance));
}

FaceSpace readFaceSpace(QDataStream& stream, int pixelCount)
{
    FaceSpace space;
    space.mean = readMatrix(stream, 1, pixelCount);
    space.basis = readMatrix(stream, -1, getElementCount(space.mean));
    space.variances = readMatrix(stream, 1, space.getComponentCount());
    space.totalVariance = readMatrix(stream, 1, 1)(0, 0);
    const int side = space.getSideLength();
    const bool isValid =
        side > 0 && side * side == space.mean.size() && space.mean.minCoeff() >= 0 && space.mean.maxCoeff() <= 255 &&
        space.totalVariance >= 0 &&
        (space.getComponentCount() == 0 ||
         (space.variances.minCoeff() > 0 && space.totalVariance > 0 && space.basis.cwiseAbs().maxCoeff() <= 1.01F));
    if (!isValid)
        throw Error(ErrorCode::Damaged, QObject::tr("A stored model holds impossible values."));
    return space;
}

void Eigenspace::write(QDataStream& stream) const
{
    writeFaceSpace(stream, *this);
    writeMatrix(stream, weights);
}

Eigenspace readEigenspace(QDataStream& stream, const PixelSettings& settings, const Framing& framing, int faces)
{
    Eigenspace space{readFaceSpace(stream, settings.side * settings.side), settings, framing, {}};
    space.weights = readMatrix(stream, faces, space.getComponentCount());
    return space;
}

} // namespace ef
