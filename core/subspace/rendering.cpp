#include "core/subspace/rendering.h"

#include <QPainter>

namespace ef {
namespace {

QList<QRgb> createDivergingPalette()
{
    constexpr std::array<std::array<int, 3>, 5> stops{
        {{12, 52, 120}, {78, 148, 212}, {246, 245, 242}, {240, 150, 58}, {140, 52, 8}}};
    QList<QRgb> colours;
    for (int level = 0; level < 256; ++level) {
        const auto blend = [&](int channel) {
            return (stops[level / 64][channel] * (64 - level % 64) + stops[level / 64 + 1][channel] * (level % 64)) /
                   64;
        };
        colours << qRgb(blend(0), blend(1), blend(2));
    }
    return colours;
}

QImage renderLevels(const RowVector& levels, QImage::Format format)
{
    const int side = static_cast<int>(std::lround(std::sqrt(levels.size())));
    QImage image(side, side, format);
    for (int y = 0; y < side; ++y) {
        Eigen::Map<PixelRows>(image.scanLine(y), 1, side) =
            (levels.segment(Eigen::Index{y} * side, side).array() + 0.5F).max(0.0F).min(255.0F).cast<std::uint8_t>();
    }
    return image;
}

} // namespace

QImage renderFace(const RowVector& pixels)
{
    return renderLevels(pixels, QImage::Format_Grayscale8);
}

RowVector extractPixels(const QImage& faceImage)
{
    const QImage grey = faceImage.convertToFormat(QImage::Format_Grayscale8);
    const Eigen::Map<const PixelRows> lines(grey.constBits(), grey.height(), grey.bytesPerLine());
    return lines.leftCols(grey.width()).cast<float>().reshaped<Eigen::RowMajor>();
}

QImage renderSignedValues(const RowVector& values, ColourMap map, float range)
{
    const float limit = range > 0 ? range : std::max(1e-6F, values.cwiseAbs().maxCoeff());
    const RowVector levels = values.array() * (127.5F / limit) + 127.5F;
    if (map == ColourMap::Grey)
        return renderFace(levels);
    static const QList<QRgb> colours = createDivergingPalette();
    QImage image = renderLevels(levels, QImage::Format_Indexed8);
    image.setColorTable(colours);
    return image.convertToFormat(QImage::Format_RGB32);
}

QImage renderEigenfaceSheet(const FaceSpace& space, int count, ColourMap map)
{
    constexpr int gap = 2;
    const int tiles = std::min(count, space.getComponentCount()) + 1;
    const int columns = static_cast<int>(std::ceil(std::sqrt(tiles)));
    const int step = space.getSideLength() + gap;
    QImage sheet(columns * step + gap, (tiles + columns - 1) / columns * step + gap, QImage::Format_RGB32);
    sheet.fill(Qt::white);
    QPainter painter(&sheet);
    for (int tile = 0; tile < tiles; ++tile) {
        painter.drawImage(gap + tile % columns * step, gap + tile / columns * step,
                          tile == 0 ? renderFace(space.mean) : renderSignedValues(space.basis.row(tile - 1), map));
    }
    return sheet;
}

} // namespace ef
