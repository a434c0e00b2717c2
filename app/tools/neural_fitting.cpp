#include "app/tools/neural_fitting.h"

#include "core/base/containers.h"
#include "core/network/resnet.h"
#include "core/recognition/calibration/kmeans.h"
#include "core/recognition/calibration/open_set_fitting.h"

#include <random>
#include <ranges>

namespace ef {
namespace {

constexpr std::array simulatedPhotoCounts{1, 2, 3, 5};

Matrix stackEmbeddings(const std::vector<CalibrationSample>& samples)
{
    Matrix embeddings(samples.size(), ResNet::embeddingSize);
    for (int row = 0; row < getElementCount(samples); ++row)
        embeddings.row(row) = samples[row].embedding;
    return embeddings;
}

CohortModel fitNeuralCohort(const CalibrationDataset& dataset, const std::vector<int>& people)
{
    std::vector<Matrix> embeddings;
    embeddings.reserve(allDegradations.size());
    for (const Degradation degradation : allDegradations)
        embeddings.push_back(stackEmbeddings(selectCohortSamples(dataset, people, degradation)));
    return fitCohortModel(embeddings.front(), std::span(embeddings).subspan(1));
}

/// Scaled by a cohort that was fitted without this person.
struct HeldOutPerson {
    ScaledEmbeddings photos;
    ScaledEmbeddings templates; ///< Row i is the template of the first i + 1 photos.

    [[nodiscard]] int getPhotoCount() const { return getElementCount(photos.scales); }
};

std::vector<HeldOutPerson> scaleHeldOutPeople(const CalibrationDataset& dataset)
{
    constexpr int cohortFoldCount = 10;
    std::vector<HeldOutPerson> people(dataset.size());
    for (int fold = 0; fold < cohortFoldCount; ++fold) {
        const CohortModel cohort = fitNeuralCohort(dataset, findIndices(getElementCount(dataset), [&](int person) {
                                                       return person % cohortFoldCount != fold;
                                                   }));
        for (int person = fold; person < getElementCount(dataset); person += cohortFoldCount) {
            const Matrix photos = stackEmbeddings(dataset[person].getSamples());
            Matrix sums = photos;
            for (int row = 1; row < sums.rows(); ++row)
                sums.row(row) += sums.row(row - 1);
            people[person] = {scaleEmbeddings(photos, cohort), scaleEmbeddings(sums, cohort)};
        }
    }
    return people;
}

using RowReference = std::pair<const ScaledEmbeddings*, int>;

ScaledEmbeddings gatherEmbeddings(const std::vector<RowReference>& rows)
{
    ScaledEmbeddings result{Matrix(rows.size(), ResNet::embeddingSize), RowVector(rows.size())};
    for (int index = 0; index < getElementCount(rows); ++index) {
        const auto [source, row] = rows[index];
        result.embeddings.row(index) = source->embeddings.row(row);
        result.scales[index] = source->scales[row];
    }
    return result;
}

/// Enrols random members of `group`, and probes with their other photos and with other members.
void simulateLibrary(const std::vector<HeldOutPerson>& people, std::vector<int> group, OpenSetTrials& trials,
                     std::mt19937& random)
{
    constexpr int maxImpostorCount = 100;
    std::ranges::shuffle(group, random);
    std::vector<RowReference> templates;
    std::vector<RowReference> probes;
    std::vector<int> labels;
    int impostorCount = 0;
    for (const int index : group) {
        const HeldOutPerson& person = people[index];
        if (getElementCount(templates) < trials.personCount && person.getPhotoCount() >= trials.photoCount) {
            for (int photo = trials.photoCount; photo < person.getPhotoCount(); ++photo) {
                probes.emplace_back(&person.photos, photo);
                labels.push_back(getElementCount(templates));
            }
            templates.emplace_back(&person.templates, trials.photoCount - 1);
        } else if (impostorCount++ < maxImpostorCount) {
            probes.emplace_back(&person.photos, std::uniform_int_distribution(0, person.getPhotoCount() - 1)(random));
            labels.push_back(-1);
        }
    }
    if (getElementCount(templates) == trials.personCount && !probes.empty()) {
        const Matrix scores = computeNormalisedScores(gatherEmbeddings(probes), gatherEmbeddings(templates));
        trials.addProbes(scores, scores, labels);
    }
}

/// Each library and its strangers come from one of `groups`, which is drawn in proportion to its size.
std::vector<OpenSetTrials> simulateLibraries(const std::vector<HeldOutPerson>& people,
                                             const std::vector<std::vector<int>>& groups, int libraryCount)
{
    std::mt19937 random(1);
    const std::vector groupSizes(std::from_range, groups | std::views::transform(getElementCount<std::vector<int>>));
    std::discrete_distribution groupDistribution(groupSizes.begin(), groupSizes.end());
    std::vector<OpenSetTrials> allTrials;
    for (const int personCount : {1, 2, 5, 15, 50}) {
        for (const int photoCount : simulatedPhotoCounts) {
            OpenSetTrials trials{personCount, photoCount};
            for (int library = 0; library < libraryCount; ++library)
                simulateLibrary(people, groups[groupDistribution(random)], trials, random);
            // A shape that only the largest groups can fill would not represent the others.
            if (getElementCount(trials.impostorScores) >= 50 * libraryCount)
                allTrials.push_back(std::move(trials));
        }
    }
    return allTrials;
}

/// Several partitions into groups of similar people, so that no one partition's borders matter.
std::vector<std::vector<int>> groupSimilarPeople(const std::vector<HeldOutPerson>& people)
{
    Matrix templates(people.size(), ResNet::embeddingSize);
    for (int person = 0; person < getElementCount(people); ++person)
        templates.row(person) = people[person].templates.embeddings.bottomRows(1);
    std::vector<std::vector<int>> groups;
    for (unsigned seed = 0; seed < 5; ++seed)
        groups.append_range(clusterRows(templates, 8, 20, seed));
    return groups;
}

} // namespace

NeuralParameters fitNeuralParameters(const CalibrationDataset& dataset)
{
    const std::vector<HeldOutPerson> people = scaleHeldOutPeople(dataset);
    const std::vector<int> everyone = makeIndices(getElementCount(dataset));
    const std::vector<std::vector<int>> groups = groupSimilarPeople(people);
    // The rate must hold for strangers who resemble the library. The confidence serves both kinds of stranger.
    std::vector<OpenSetTrials> confidenceTrials = simulateLibraries(people, groups, 400);
    confidenceTrials.append_range(simulateLibraries(people, {everyone}, 400));
    return {fitNeuralCohort(dataset, everyone),
            fitOpenSetModel(simulateLibraries(people, groups, 2000), confidenceTrials)};
}

} // namespace ef
