#include "core/subspace/finder/training.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/subspace/finder/augmentation.h"
#include "core/subspace/finder/scan.h"
#include "core/subspace/finder/synthetic_negatives.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

constexpr int negativeSceneSide = 320;
constexpr int bootstrapRounds = 3;
constexpr int scenesPerRound = 120;
constexpr int sharedAxes = 192;
constexpr int clusterAxes = 64;
constexpr int faceClusterCount = 4;
constexpr int nonFaceClusterCount = 14;

/// The windows of one class, with running sums so that a round only pays for what it adds.
struct WindowSet {
    Matrix windows{0, windowValues};
    RowVector sum = RowVector::Zero(windowValues);
    Matrix scatter = Matrix::Zero(windowValues, windowValues);

    void add(const Matrix& more)
    {
        appendRows(windows, more);
        sum += RowVector::Ones(more.rows()) * more;
        addScatter(scatter, more);
    }

    [[nodiscard]] RowVector mean() const { return sum / static_cast<float>(windows.rows()); }
    [[nodiscard]] Matrix covariance() const
    {
        const RowVector centre = mean();
        return scatter / static_cast<float>(windows.rows()) - centre.transpose() * centre;
    }
};

/// Stacks the rows that `sampleWindows` gets from each of `count` new scenes. Every scene has a generator of its own.
Matrix collectFromScenes(cv::RNG& seeds, int count, const std::vector<cv::Mat>& portraits,
                         const std::function<Matrix(cv::RNG&, const cv::Mat&)>& sampleWindows)
{
    std::vector<cv::RNG> generators;
    generators.reserve(count);
    for (int scene = 0; scene < count; ++scene)
        generators.emplace_back(seeds.next() * 0x9E3779B97F4A7C15ULL);
    std::vector<Matrix> parts(count);
    parallelFor(count, [&](int scene) {
        parts[scene] =
            sampleWindows(generators[scene], generateNegativeScene(generators[scene], negativeSceneSide, portraits));
    });
    Matrix rows(0, windowValues);
    for (const Matrix& part : parts)
        appendRows(rows, part);
    return rows;
}

Matrix sampleFaceWindows(cv::RNG& random, const cv::Mat& scene, const std::vector<cv::Mat>& portraits)
{
    Matrix windows(150, windowValues);
    for (int row = 0; row < windows.rows(); ++row)
        windows.row(row) = CellMap(generateAugmentedFace(random, portraits, scene)).extractWindow({});
    return windows;
}

Matrix sampleRandomWindows(cv::RNG& random, const cv::Mat& scene)
{
    const CellMap cells(scene);
    Matrix windows(80, windowValues);
    for (int row = 0; row < windows.rows(); ++row)
        windows.row(row) = cells.extractWindow(
            {random.uniform(0, cells.getGridSize().width), random.uniform(0, cells.getGridSize().height)});
    return windows;
}

/// The most face-like windows at a few scales, no two of them at nearly the same position.
Matrix mineHardNegatives(const cv::Mat& scene, const FinderModel& model)
{
    Matrix windows(0, windowValues);
    for (const double scale : {1.0, 0.7, 0.5, 0.35}) {
        cv::Mat level;
        cv::resize(scene, level, {}, scale, scale, cv::INTER_AREA);
        const CellMap cells(level);
        std::vector<ScoredWindow> found = scanWindows(cells, model, 0.01).candidates;
        std::ranges::stable_sort(found, std::greater(), &ScoredWindow::logLikelihoodRatio);
        for (int count = cvRound(18 * scale); count > 0 && !found.empty(); --count) {
            const cv::Point position = found.front().position;
            appendRows(windows, cells.extractWindow(position));
            std::erase_if(found, [&](const ScoredWindow& other) { return cv::norm(other.position - position) < 2; });
        }
    }
    return windows;
}

void fitLinearPrefilter(FinderModel& model, const WindowSet& faces, const WindowSet& nonFaces)
{
    Matrix within = (faces.covariance() + nonFaces.covariance()) / 2;
    within.diagonal().array() += 0.2F * within.diagonal().mean();
    const RowVector meanDifference = faces.mean() - nonFaces.mean();
    model.prefilterWeights = solveSymmetric(std::move(within), meanDifference);
    model.prefilterWeights /= model.prefilterWeights.dot(meanDifference);
    model.prefilterBias = -model.prefilterWeights.dot(nonFaces.mean());
}

/// PCA of both classes with equal weight, scaled so that the last coordinate has variance 1.
Matrix fitSharedBasis(const WindowSet& faces, const WindowSet& nonFaces)
{
    const RowVector meanDifference = (faces.mean() - nonFaces.mean()) / 2;
    const Eigendecomposition spectrum = computeEigendecomposition((faces.covariance() + nonFaces.covariance()) / 2 +
                                                                  meanDifference.transpose() * meanDifference);
    return spectrum.vectors.topRows(sharedAxes) / std::sqrt(spectrum.values[sharedAxes - 1]);
}

} // namespace

FinderModel fitFinder(const Faces& sample)
{
    std::vector<cv::Mat> portraits(sample.size());
    parallelFor(getElementCount(sample), [&](int index) { portraits[index] = alignFinderPortrait(*sample[index]); });

    cv::RNG seeds(1);
    WindowSet faces;
    WindowSet nonFaces;
    faces.add(collectFromScenes(seeds, 60, portraits, [&](cv::RNG& random, const cv::Mat& scene) {
        return sampleFaceWindows(random, scene, portraits);
    }));
    nonFaces.add(collectFromScenes(seeds, 40, portraits, sampleRandomWindows));

    FinderModel model;
    for (int round = 0; round <= bootstrapRounds; ++round) {
        if (round > 0) {
            nonFaces.add(collectFromScenes(seeds, scenesPerRound, portraits, [&](cv::RNG&, const cv::Mat& scene) {
                return mineHardNegatives(scene, model);
            }));
        }
        fitLinearPrefilter(model, faces, nonFaces);
        // The basis is slow to fit, and the first one is good enough to mine hard negatives.
        if (round == 0 || round == bootstrapRounds)
            model.basis = fitSharedBasis(faces, nonFaces);
        model.faceMixture = fitMixture(computeDotProducts(faces.windows, model.basis), faceClusterCount, clusterAxes);
        model.nonFaceMixture =
            fitMixture(computeDotProducts(nonFaces.windows, model.basis), nonFaceClusterCount, clusterAxes);
    }
    return model;
}

} // namespace ef
