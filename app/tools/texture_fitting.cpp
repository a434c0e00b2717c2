#include "app/tools/texture_fitting.h"

#include "core/base/error.h"
#include "core/recognition/calibration/kmeans.h"
#include "core/recognition/calibration/open_set_fitting.h"
#include "core/recognition/class_centroids.h"
#include "core/recognition/methods/texture.h"
#include "core/recognition/texture_features.h"

#include <random>

namespace ef {
namespace {

constexpr int foldCount = 2;

Matrix extractFeatures(const std::vector<CalibrationSample>& samples)
{
    Faces faces;
    for (const CalibrationSample& sample : samples)
        faces.push_back(sample.face);
    return extractTextureMatrix(faces);
}

/// `degradations` starts with Degradation::None.
TextureCohort fitCohort(const CalibrationDataset& dataset, const std::vector<int>& people,
                        std::span<const Degradation> degradations)
{
    std::vector<Matrix> features;
    for (const Degradation degradation : degradations)
        features.push_back(extractFeatures(selectCohortSamples(dataset, people, degradation)));
    return fitTextureCohort(features.front(), std::span(features).subspan(1));
}

/// Scores libraries of one fold's people with a cohort of the other people.
class LibrarySimulator {
public:
    LibrarySimulator(const CalibrationDataset& dataset, const Gallery& cohort, int fold,
                     std::span<const Degradation> cohortDegradations)
        : m_dataset(dataset), m_cohort(cohort), m_random(fold)
    {
        const auto isInFold = [&](int person) { return person % foldCount == fold; };
        m_people = findIndices(getElementCount(dataset), isInFold);
        Matrix embeddings(m_people.size(), embeddingSize);
        for (int row = 0; row < embeddings.rows(); ++row)
            embeddings.row(row) = dataset[m_people[row]].getSamples().front().embedding;
        for (const std::vector<int>& rows : clusterRows(embeddings, 8, 20))
            m_groups.push_back(gatherElements(m_people, rows));
        m_parameters.cohort =
            fitCohort(dataset, findIndices(getElementCount(dataset), std::not_fn(isInFold)), cohortDegradations);
    }

    /// Enrols random people, and probes with their other photos and with other people.
    void simulateLibrary(OpenSetTrials& trials, Degradation degradation)
    {
        constexpr int maxImpostorCount = 300;
        // A family's strangers resemble the family, so a small library and its strangers come from one group.
        constexpr int maxFamilySize = 15;
        std::vector<int> people =
            trials.personCount <= maxFamilySize ? m_groups[m_random() % m_groups.size()] : m_people;
        std::ranges::shuffle(people, m_random);
        // Small libraries need people with a spare photo to have any genuine trials.
        const int minPhotoCount = trials.photoCount + (trials.personCount <= 5 ? 1 : 0);
        Gallery gallery;
        Faces probes;
        std::vector<int> labels;
        int impostorCount = 0;
        for (const int person : people) {
            std::vector<CalibrationSample> samples = m_dataset[person].getSamples(degradation);
            std::ranges::shuffle(samples, m_random);
            if (gallery.personCount < trials.personCount && getElementCount(samples) >= minPhotoCount) {
                for (int photo = 0; photo < getElementCount(samples); ++photo) {
                    (photo < trials.photoCount ? gallery.faces : probes).push_back(samples[photo].face);
                    (photo < trials.photoCount ? gallery.labels : labels).push_back(gallery.personCount);
                }
                ++gallery.personCount;
            } else if (!samples.empty() && impostorCount++ < maxImpostorCount) {
                probes.push_back(samples.front().face);
                labels.push_back(-1);
            }
        }
        if (gallery.personCount < trials.personCount)
            return;
        const FitContext context{
            .gallery = gallery, .settings = {}, .purpose = FitPurpose::Ranking, .getCohort = [&] { return m_cohort; }};
        const ProbeScores result = fitTextureRecogniser(context, m_parameters, {})->assess(probes, {});
        trials.addProbes(result.scores, result.normalisedScores, labels);
    }

private:
    const CalibrationDataset& m_dataset;
    const Gallery& m_cohort;
    std::mt19937 m_random;
    std::vector<int> m_people;
    std::vector<std::vector<int>> m_groups; ///< Of similar people.
    TextureParameters m_parameters;         ///< All offsets are zero, so the evidence is the score.
};

OpenSetModel fitOpenSet(const CalibrationDataset& dataset, const Gallery& cohort)
{
    std::vector<OpenSetTrials> allTrials{{1, 1}, {1, 4},  {2, 2},  {5, 1},  {5, 3},
                                         {5, 5}, {15, 1}, {15, 4}, {50, 2}, {150, 1}};
    for (int fold = 0; fold < foldCount; ++fold) {
        LibrarySimulator simulator(dataset, cohort, fold, allDegradations);
        for (OpenSetTrials& trials : allTrials) {
            // Small libraries differ more from one another.
            for (int library = 0; library < (trials.personCount <= 15 ? 32 : 8); ++library)
                simulator.simulateLibrary(trials, Degradation::None);
        }
    }
    return fitOpenSetModel(allTrials, allTrials);
}

/// Blur stands in for a camera that the cohort does not model: a person and all strangers share it, and the cohort is
/// fitted without it.
float fitSessionOffset(const CalibrationDataset& dataset, const Gallery& cohort, const OpenSetModel& openSet)
{
    OpenSetTrials trials{1, 5};
    for (int fold = 0; fold < foldCount; ++fold) {
        LibrarySimulator simulator(dataset, cohort, fold, std::array{Degradation::None});
        for (int library = 0; library < 40; ++library)
            simulator.simulateLibrary(trials, Degradation::Blur);
    }
    if (trials.impostorScores.empty())
        throw Error(ErrorCode::NotEnoughData,
                    QObject::tr("Fitting needs people with more than %1 photos.").arg(trials.photoCount));
    // A rarer quantile would depend on the one library with the strongest blur.
    constexpr double rate = 0.03;
    const RowVector photoCounts = RowVector::Constant(1, static_cast<float>(trials.photoCount));
    return std::max(0.0F, computeQuantile(trials.impostorScores, 1 - rate) -
                              openSet.computePhotoCountOffsets(photoCounts)[0] -
                              OpenSetCalibration(openSet, photoCounts).getThreshold(rate));
}

/// Photos more similar than nearly any person's in the data set are taken for one session.
SessionModel fitSessionModel(const CalibrationDataset& dataset, const Gallery& cohort, const OpenSetModel& openSet)
{
    const float thresholdOffset = fitSessionOffset(dataset, cohort, openSet);
    std::vector<float> similarities;
    for (const CalibrationPerson& person : dataset) {
        if (person.getSamples().size() < 2)
            continue;
        const Matrix features = normaliseRows(extractFeatures(subsampleEvenly(person.getSamples(), 5)));
        const RowVector photoCount = RowVector::Constant(1, static_cast<float>(features.rows()));
        similarities.push_back(computeWithinPersonSimilarities(features.colwise().mean(), photoCount)[0]);
    }
    return {computeQuantile(similarities, 0.9), computeQuantile(similarities, 0.99), thresholdOffset};
}

} // namespace

TextureParameters fitTextureParameters(const CalibrationDataset& dataset, const Gallery& cohort)
{
    const OpenSetModel openSet = fitOpenSet(dataset, cohort);
    return {fitCohort(dataset, makeIndices(getElementCount(dataset)), allDegradations), openSet,
            fitSessionModel(dataset, cohort, openSet)};
}

} // namespace ef
