#include "core/subspace/finder/face_space_finder.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"

#include <QObject>

#include <opencv2/imgproc.hpp>

#include <ranges>

namespace ef {

namespace {

/// The error of every window at one scale.
struct ErrorMap {
    cv::Mat_<float> errors;
    cv::Size2f stride;     ///< In the image's pixels.
    cv::Size2f windowSize; ///< In the image's pixels.

    [[nodiscard]] cv::Rect2f getBox(cv::Point position) const
    {
        return {{static_cast<float>(position.x) * stride.width, static_cast<float>(position.y) * stride.height},
                windowSize};
    }
};

/// 1 x windows, for the windows that start every `stride` pixels along `strip`, which is one window high.
RowVector computeStripErrors(const cv::Mat& strip, int stride, const Eigenspace& space, const MatrixView& basis,
                             WindowError errorKind)
{
    const int side = strip.rows;
    Matrix windows((strip.cols - side) / stride + 1, side * side);
    RowVector variances(windows.rows());
    cv::Mat window;
    for (int index = 0; index < windows.rows(); ++index) {
        strip.colRange(index * stride, index * stride + side).copyTo(window);
        if (space.settings.equalise)
            cv::equalizeHist(window, window);
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(window, mean, deviation);
        variances[index] = static_cast<float>(deviation[0] * deviation[0]);
        windows.row(index) = PixelRows::Map(window.ptr(), 1, windows.cols()).cast<float>() - space.mean;
    }
    const RowVector squaredNorms = windows.rowwise().squaredNorm();
    const RowVector explained = computeDotProducts(windows, basis).rowwise().squaredNorm();
    RowVector errors = (squaredNorms - explained).cwiseMax(0.0F) / windows.cols();
    if (errorKind == WindowError::Textbook) {
        // The constant keeps the error of a flat window, which may be reconstructed exactly, from being 0 / 0.
        errors = (errors.array() + 1) * squaredNorms.array().sqrt() / variances.array().max(1e-3F);
    }
    return errors;
}

ErrorMap computeErrorMap(const cv::Mat& grey, double scale, const Eigenspace& space, const MatrixView& basis,
                         WindowError errorKind, const TaskContext& task)
{
    const int side = space.getSideLength();
    const int stride = std::max(1, side / 16);
    const cv::Size size(std::max(side, cvRound(grey.cols * scale)), std::max(side, cvRound(grey.rows * scale)));
    cv::Mat level;
    cv::resize(grey, level, size, 0, 0, scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
    const cv::Size2f pixelSize(static_cast<float>(grey.cols) / static_cast<float>(size.width),
                               static_cast<float>(grey.rows) / static_cast<float>(size.height));
    ErrorMap map{cv::Mat_<float>((size.height - side) / stride + 1, (size.width - side) / stride + 1),
                 pixelSize * static_cast<float>(stride), pixelSize * static_cast<float>(side)};
    const auto searchStrip = [&](int row) {
        RowVector::Map(map.errors[row], map.errors.cols) =
            computeStripErrors(level.rowRange(row * stride, row * stride + side), stride, space, basis, errorKind);
    };
    parallelFor(map.errors.rows, searchStrip, task);
    return map;
}

/// Each pixel has the best score of the windows centred there.
cv::Mat renderHeatMap(const std::vector<ErrorMap>& maps, cv::Size imageSize, float medianError)
{
    cv::Mat heatMap = cv::Mat::zeros(computeHeatMapSize(imageSize), CV_32F);
    const float zoom = static_cast<float>(heatMap.cols) / static_cast<float>(imageSize.width);
    for (const ErrorMap& map : maps) {
        cv::Mat scores;
        cv::warpAffine(
            cv::Mat(medianError / (medianError + map.errors)), scores,
            makeScaleTransform(zoom * map.stride.width, zoom * map.stride.height, zoom * getCentre(map.getBox({}))),
            heatMap.size());
        cv::max(heatMap, scores, heatMap);
    }
    cv::pow(heatMap, 4, heatMap);
    cv::normalize(heatMap, heatMap, 0, 255, cv::NORM_MINMAX, CV_8U);
    return heatMap;
}

} // namespace

FinderResult findInFaceSpace(const cv::Mat& image, const Eigenspace& space, int componentCount, WindowError errorKind,
                             const FinderOptions& options, const TaskContext& task)
{
    constexpr double maxPixelCount = 1e6;
    constexpr int candidatesPerScale = 2000;
    const cv::Mat grey = toGrey(image);
    const std::vector<double> scales = options.listScales(grey.size(), space.getSideLength(), maxPixelCount);
    const MatrixView basis = space.basis.topRows(std::min(componentCount, space.getComponentCount()));
    std::vector<ErrorMap> maps;
    std::vector<float> sampledErrors;
    std::vector<std::pair<float, cv::Rect2f>> candidates;
    for (const double scale : scales) {
        task.reportProgress(QObject::tr("Looking for faces"), getElementCount(maps), getElementCount(scales));
        const ErrorMap& map = maps.emplace_back(computeErrorMap(grey, scale, space, basis, errorKind, task));
        const std::vector errors(map.errors.begin(), map.errors.end());
        sampledErrors.append_range(subsampleEvenly(errors, 200));
        for (const int index :
             findTopKIndices(-RowVector::Map(errors.data(), getElementCount(errors)), candidatesPerScale))
            candidates.emplace_back(errors[index], map.getBox({index % map.errors.cols, index / map.errors.cols}));
    }
    const float medianError = sampledErrors.empty() ? 1 : std::max(1e-3F, computeQuantile(sampledErrors, 0.5));

    FinderResult result{{}, renderHeatMap(maps, grey.size(), medianError)};
    std::ranges::stable_sort(candidates, {}, &std::pair<float, cv::Rect2f>::first);
    for (const auto& [error, box] : candidates) {
        if (getElementCount(result.faces) == std::max(1, options.faceCount))
            break;
        const auto overlaps = [&](const Detection& face) {
            return computeIntersectionOverMinimum(face.box, box) > 0.25F;
        };
        if (std::ranges::none_of(result.faces, overlaps))
            result.faces.push_back(
                {box, applyTransform(space.framing.landmarks, makeScaleTransform(box.width, box.height, box.tl())),
                 medianError / (medianError + error)});
    }
    return result;
}

} // namespace ef
