#include "core/subspace/finder/eigen_finder.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/image/photo.h"
#include "core/subspace/finder/scan.h"

#include <QObject>

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

constexpr double maxSearchedPixelCount = 3e6;
constexpr double candidateFraction = 0.008;
/// How far a window may hang over the photo's edge, in pixels at its scale.
constexpr int windowOverhang = 4;
/// Rows of windows that are described at once, which bounds memory.
constexpr int bandRowCount = 128;

/// Maps a log-likelihood ratio to 0..1, with the default threshold at 0.5.
float computeFinderScore(float logLikelihoodRatio)
{
    constexpr float threshold = 26;
    constexpr float width = 10;
    return 1 / (1 + std::exp(std::min(60.0F, (threshold - logLikelihoodRatio) / width)));
}

struct SearchedScale {
    std::vector<Detection> windows; ///< Their scores are log-likelihood ratios.
    cv::Mat heatMap;
};

SearchedScale searchScale(const cv::Mat& grey, double scale, cv::Size heatMapSize, const TaskContext& task)
{
    const FinderModel& model = getFinderModel();
    const cv::Size size(cvRound(grey.cols * scale), cvRound(grey.rows * scale));
    cv::Mat level;
    cv::resize(grey, level, size, 0, 0, scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
    constexpr int border = finderMargin + windowOverhang;
    cv::copyMakeBorder(level, level, border, border, border, border, cv::BORDER_REPLICATE);

    constexpr int extent = finderWindow + 2 * finderMargin;
    cv::Mat_<uchar> heat((level.rows - extent) / finderStride + 1, (level.cols - extent) / finderStride + 1);
    std::vector<std::vector<ScoredWindow>> bands(heat.rows / bandRowCount + 1);
    const auto searchRows = [&](int first, int count) {
        const CellMap cells(level.rowRange(first * finderStride, (first + count - 1) * finderStride + extent));
        WindowScan scan = scanWindows(cells, model, candidateFraction);
        // Windows that the prefilter rejects get a low intensity, so that the heat map shows near misses.
        cv::Mat(count, heat.cols, CV_32F, scan.prefilterScores.data())
            .convertTo(heat.rowRange(first, first + count), CV_8U, 70);
        for (ScoredWindow& window : scan.candidates) {
            window.position.y += first;
            heat(window.position) = std::max(
                heat(window.position), cv::saturate_cast<uchar>(255 * computeFinderScore(window.logLikelihoodRatio)));
        }
        bands[first / bandRowCount] = std::move(scan.candidates);
    };
    parallelBlocks(heat.rows, bandRowCount, searchRows, task);

    const Affine toPhoto = makeScaleTransform(static_cast<float>(grey.cols) / static_cast<float>(size.width),
                                              static_cast<float>(grey.rows) / static_cast<float>(size.height));
    SearchedScale result;
    for (const std::vector<ScoredWindow>& band : bands) {
        for (const ScoredWindow& window : band) {
            const cv::Point2f corner = window.position * finderStride - cv::Point(windowOverhang, windowOverhang);
            const Detection unit{{0, 0, 1, 1}, standardLandmarks, window.logLikelihoodRatio};
            result.windows.push_back(applyTransform(
                unit, composeTransforms(makeScaleTransform(finderWindow, finderWindow, corner), toPhoto)));
        }
    }

    // Peaks are dilated first, or downsampling would skip them.
    const float zoomX = static_cast<float>(heatMapSize.width * finderStride) / static_cast<float>(size.width);
    const float zoomY = static_cast<float>(heatMapSize.height * finderStride) / static_cast<float>(size.height);
    const int kernelSize = 2 * cvCeil(1 / zoomX) + 1;
    cv::dilate(heat, heat, cv::Mat::ones(kernelSize, kernelSize, CV_8U));
    constexpr float firstCentre = (finderWindow / 2.0F - windowOverhang) / finderStride;
    cv::warpAffine(heat, result.heatMap,
                   makeScaleTransform(zoomX, zoomY, {firstCentre * zoomX - 0.5F, firstCentre * zoomY - 0.5F}),
                   heatMapSize);
    return result;
}

/// One detection for each cluster of windows, best first. A face yields many high-scoring windows and a false
/// positive few, so a cluster's score is the log-sum-exp of its members'.
std::vector<Detection> groupDetections(std::vector<Detection> windows, const TaskContext& task)
{
    constexpr int maxWindowCount = 20'000;
    constexpr float temperature = 6;
    std::ranges::stable_sort(windows, std::greater(), &Detection::score);
    windows.resize(std::min(maxWindowCount, getElementCount(windows)));
    std::vector<Detection> clusters;
    while (!windows.empty()) {
        task.throwIfCancelled();
        const Detection best = windows.front();
        cv::Vec4f sum;
        float total = 0;
        for (const Detection& other : windows) {
            if ((best.box & other.box).area() > 0.5F * std::max(best.box.area(), other.box.area())) {
                const float weight = std::exp((other.score - best.score) / temperature);
                sum += weight * cv::Vec4f(other.box.x, other.box.y, other.box.width, other.box.height);
                total += weight;
            }
        }
        std::erase_if(windows, [&](const Detection& other) {
            return (best.box & other.box).area() > 0.35F * std::min(best.box.area(), other.box.area());
        });
        sum /= total;
        const Detection unit{
            {0, 0, 1, 1}, standardLandmarks, computeFinderScore(best.score + temperature * std::log(total))};
        clusters.push_back(applyTransform(unit, makeScaleTransform(sum[2], sum[3], {sum[0], sum[1]})));
    }
    std::ranges::stable_sort(clusters, std::greater(), &Detection::score);
    return clusters;
}

} // namespace

FinderResult findByEigenfaces(const cv::Mat& image, const FinderOptions& options, const TaskContext& task)
{
    if (image.empty())
        return {};
    const cv::Mat grey = toGrey(image);
    const cv::Size heatMapSize = computeHeatMapSize(grey.size());
    const std::vector<double> scales =
        options.listScales(grey.size(), finderWindow - windowOverhang, maxSearchedPixelCount);
    std::vector<SearchedScale> searched(scales.size());
    parallelFor(
        getElementCount(scales),
        [&](int index) { searched[index] = searchScale(grey, scales[index], heatMapSize, task); }, task,
        QObject::tr("Looking for faces"));

    FinderResult result{{}, cv::Mat::zeros(heatMapSize, CV_8U)};
    std::vector<Detection> windows;
    for (const SearchedScale& scale : searched) {
        cv::max(result.heatMap, scale.heatMap, result.heatMap);
        windows.insert(windows.end(), scale.windows.begin(), scale.windows.end());
    }
    result.faces = groupDetections(std::move(windows), task);
    if (options.faceCount > 0)
        result.faces.resize(std::min(options.faceCount, getElementCount(result.faces)));
    else
        std::erase_if(result.faces, [](const Detection& face) { return face.score < 0.5F; });
    return result;
}

} // namespace ef
