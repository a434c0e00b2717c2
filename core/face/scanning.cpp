#include "core/face/scanning.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/face/yunet_detector.h"
#include "core/image/photo.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

/// Tiles bound the network's memory and parallelise one photo. A face that is larger than their overlap is found at
/// the next scale.
std::vector<cv::Range> splitIntoTiles(int length)
{
    constexpr int maxTileSide = 864;
    constexpr int overlap = 64;
    constexpr int alignment = 32; // The network pads its input to a multiple of it.
    const int count = std::max(1, (length - overlap - 1) / (maxTileSide - overlap) + 1);
    const int step = static_cast<int>(cv::alignSize(std::max(1, (length - overlap + count - 1) / count), alignment));
    std::vector<cv::Range> tiles;
    for (int start = 0; tiles.empty() || tiles.back().end < length; start += step)
        tiles.emplace_back(start, std::min(length, start + step + overlap));
    return tiles;
}

/// Gives shadows and faded areas the contrast of a well-exposed photo.
cv::Mat equaliseContrast(const cv::Mat& image)
{
    constexpr double clipLimit = 4;
    constexpr int cellSide = 64;
    cv::Mat equalised;
    cv::createCLAHE(clipLimit, {image.cols / cellSide + 1, image.rows / cellSide + 1})->apply(toGrey(image), equalised);
    cv::cvtColor(equalised, equalised, cv::COLOR_GRAY2BGR);
    return equalised;
}

struct Tile {
    cv::Mat view; ///< The whole resized and rotated image.
    cv::Rect bounds;
    Affine toImage;    ///< From the view.
    float minFaceSide; ///< In the view.
};

std::vector<Detection> scanTile(const Tile& tile, const ScanOptions& options)
{

    const cv::Mat pixels = tile.view(tile.bounds);
    std::vector<Detection> faces =
        applyWeightedNms(runYuNet(options.equalisesContrast ? equaliseContrast(pixels) : pixels, options.minScore));
    // A face clipped by the tile's edge is complete in the next tile or at the next scale.
    std::erase_if(faces, [&](const Detection& face) {
        constexpr int edgeMargin = 4;
        const cv::Rect padded = (cv::Rect(face.box) + tile.bounds.tl() - cv::Point(edgeMargin, edgeMargin) +
                                 cv::Size(2 * edgeMargin, 2 * edgeMargin)) &
                                cv::Rect({}, tile.view.size());
        return (padded & tile.bounds) != padded || std::max(face.box.width, face.box.height) < tile.minFaceSide;
    });
    for (Detection& face : faces)
        face = applyTransform(face, composeTransforms(makeScaleTransform(1, 1, tile.bounds.tl()), tile.toImage));
    return faces;
}

} // namespace

std::vector<float> makeScanScales(cv::Size size, float finestScale)
{
    const auto longestSide = static_cast<float>(std::max(size.width, size.height));
    std::vector<float> scales{finestScale};
    while (scales.back() * longestSide > 200)
        scales.push_back(std::max(128 / longestSide, scales.back() / 3));
    return scales;
}

std::vector<Detection> scanImage(const Pyramid& pyramid, const ScanOptions& options, const TaskContext& task)
{
    const cv::Size2f imageSize = pyramid.getImage().size();
    std::vector<Tile> tiles;
    for (const float scale : options.scales) {
        const cv::Size size(std::max(1, cvRound(imageSize.width * scale)),
                            std::max(1, cvRound(imageSize.height * scale)));
        const cv::Mat view = rotateImage(pyramid.resizeImage(size), options.quarterTurns);
        const Affine toImage =
            invertTransform(composeTransforms(makeScaleTransform(static_cast<float>(size.width) / imageSize.width,
                                                                 static_cast<float>(size.height) / imageSize.height),
                                              makeQuarterTurnTransform(size, options.quarterTurns)));
        // A lone scale has no coarser one for the faces that tiles would cut.
        const auto split = [&](int length) {
            return options.scales.size() > 1 ? splitIntoTiles(length) : std::vector{cv::Range(0, length)};
        };
        const std::vector<cv::Range> rowRanges = split(view.rows);
        const std::vector<cv::Range> columnRanges = split(view.cols);
        // Near its smallest size the network also reports the gaps between faces, which a finer scan resolves.
        const bool isFinest = scale == options.scales.front();
        const float minFaceSide = !isFinest ? 20 : options.equalisesContrast ? 12 : 0;
        for (const auto& [rows, columns] : std::views::cartesian_product(rowRanges, columnRanges))
            tiles.push_back({view, {columns.start, rows.start, columns.size(), rows.size()}, toImage, minFaceSide});
    }
    std::vector<std::vector<Detection>> byTile(tiles.size());
    parallelFor(getElementCount(tiles), [&](int index) { byTile[index] = scanTile(tiles[index], options); }, task);
    return applyWeightedNms(byTile | std::views::join | std::ranges::to<std::vector>());
}

} // namespace ef
