#include "core/subspace/codec.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/subspace/rendering.h"
#include "core/subspace/subspace_operations.h"

#include <QBitArray>
#include <QBuffer>
#include <QImageWriter>
#include <QtEndian>

#include <opencv2/core.hpp>

namespace ef {
namespace {

constexpr int headerBytes = 3;

/// The quantisation step in standard deviations. The range grows with `bits` to cover rare large weights.
float getQuantisationStep(int bits)
{
    const float halfRange = 1.2F + 0.4F * static_cast<float>(bits);
    return 2 * halfRange / static_cast<float>(1 << bits);
}

QByteArray encodeJpeg(const QImage& grey, int quality)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QImageWriter writer(&buffer, "jpeg");
    writer.setQuality(quality);
    writer.setOptimizedWrite(true);
    writer.write(grey);
    return buffer.data();
}

/// Size grows with quality, so the best quality that fits is found by bisection. Empty if none does.
QByteArray encodeJpegWithinBudget(const QImage& grey, int maxByteCount)
{
    QByteArray best;
    for (int quality = 0, step = 64; step > 2; step /= 2) {
        if (const QByteArray candidate = encodeJpeg(grey, std::min(100, quality + step));
            candidate.size() <= maxByteCount) {
            quality += step;
            best = candidate;
        }
    }
    return best;
}

} // namespace

QByteArray encodeWeights(const FaceSpace& space, const RowVector& weights, int bits)
{
    const RowVector deviations = standardiseWeights(space, weights);
    QBitArray packed(qsizetype{bits} * weights.size());
    for (int index = 0; index < weights.size(); ++index) {
        const int level =
            std::clamp(cvFloor(deviations[index] / getQuantisationStep(bits)) + (1 << (bits - 1)), 0, (1 << bits) - 1);
        for (int bit = 0; bit < bits; ++bit)
            packed.setBit(index * bits + bit, (level >> bit & 1) != 0);
    }
    QByteArray bytes(headerBytes, static_cast<char>(bits));
    qToLittleEndian(static_cast<quint16>(weights.size()), bytes.data());
    return bytes.append(packed.bits(), (packed.size() + 7) / 8);
}

RowVector decodeWeights(const FaceSpace& space, const QByteArray& bytes)
{
    const int count = bytes.size() < headerBytes ? 0 : qFromLittleEndian<quint16>(bytes.data());
    const int bits = bytes.size() < headerBytes ? 0 : static_cast<uchar>(bytes[2]);
    if (bits < 1 || bits > 8 || count > space.getComponentCount() ||
        bytes.size() != headerBytes + (count * bits + 7) / 8)
        throw Error(ErrorCode::Damaged, QObject::tr("These bytes are not a face of this library."));
    const QBitArray packed = QBitArray::fromBits(bytes.data() + headerBytes, qsizetype{count} * bits);
    RowVector deviations(count);
    for (int index = 0; index < count; ++index) {
        int level = -(1 << (bits - 1));
        for (int bit = 0; bit < bits; ++bit)
            level += packed.testBit(index * bits + bit) ? 1 << bit : 0;
        deviations[index] = (static_cast<float>(level) + 0.5F) * getQuantisationStep(bits);
    }
    return unstandardiseWeights(space, deviations);
}

CompressedFace compressByEigenfaces(const FaceSpace& space, const ProjectedFace& face, int componentCount, int bits)
{
    const QByteArray bytes =
        encodeWeights(space, face.weights.head(std::clamp(componentCount, 0, getElementCount(face.weights))), bits);
    const RowVector pixels = space.reconstructPixels(decodeWeights(space, bytes));
    return {getElementCount(bytes), pixels, computeReconstructionError(face.pixels, pixels)};
}

CompressedFace compressByJpeg(const RowVector& pixels, int maxByteCount)
{
    const QImage faceImage = renderFace(pixels);
    const auto encodeAtSide = [](const QImage& image, int side) {
        return image.scaled(side, side, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
            .convertToFormat(QImage::Format_Grayscale8);
    };
    const auto decoded = [&](const QByteArray& jpeg) {
        const RowVector copy = extractPixels(encodeAtSide(QImage::fromData(jpeg, "jpeg"), faceImage.width()));
        return CompressedFace{getElementCount(jpeg), copy, computeReconstructionError(pixels, copy)};
    };
    CompressedFace best = decoded(encodeJpeg(encodeAtSide(faceImage, 8), 5));
    for (const int side : {8, 16, 24, faceImage.width() / 2, faceImage.width()}) {
        const QByteArray jpeg = encodeJpegWithinBudget(encodeAtSide(faceImage, side), maxByteCount);
        if (jpeg.isEmpty())
            continue;
        if (const CompressedFace candidate = decoded(jpeg); candidate.error.mse < best.error.mse)
            best = candidate;
    }
    return best;
}

qint64 getCodebookSize(const FaceSpace& space, int componentCount)
{
    return 4 * (space.mean.size() * (componentCount + 1) + componentCount);
}

} // namespace ef
