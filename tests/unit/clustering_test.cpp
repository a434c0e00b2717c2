#include "core/recognition/calibration/calibration_parameters.h"
#include "core/recognition/calibration/cohort_model.h"
#include "core/recognition/clustering.h"
#include "tests/support/core_support.h"

#include <random>

using namespace ef;
using namespace ef::test;

class ClusteringTest : public QObject {
    Q_OBJECT

    /// One row for each entry of `persons`. People lie far apart, and each one's rows close together.
    static Matrix generateEmbeddings(const std::vector<int>& persons, unsigned seed = 0)
    {
        const auto generateDirection = [](unsigned directionSeed) {
            std::mt19937 generator(directionSeed);
            std::normal_distribution<float> normal;
            return RowVector(RowVector::NullaryExpr(embeddingSize, [&] { return normal(generator); }))
                .normalized()
                .eval();
        };
        Matrix rows(persons.size(), embeddingSize);
        for (const auto& [row, person] : std::views::enumerate(persons))
            rows.row(row) = getNeuralParameters().cohort.means.row(0) + 0.6F * generateDirection(person) +
                            0.1F * generateDirection(100'000 * (seed + 1) + row);
        return normaliseRows(rows);
    }

    static std::vector<int> clusterPersons(const std::vector<int>& persons, const ClusterConstraints& constraints = {})
    {
        return clusterEmbeddings(generateEmbeddings(persons), makeIndices(getElementCount(persons)), {}, constraints);
    }

private slots:
    void groupsAreThePeopleLargestFirst()
    {
        QCOMPARE(clusterPersons({}), std::vector<int>());
        QCOMPARE(clusterPersons({7}), std::vector{-1});
        QCOMPARE(clusterPersons({1, 2, 2, 3, 1, 2}), (std::vector{1, 0, 0, -1, 1, 0}));
    }

    /// More faces of a person than one face has links.
    void shuffledPeopleAreRecovered()
    {
        for (int seed = 0; seed < getIterationCount(3); ++seed) {
            std::vector<int> persons;
            for (int person = 0; person < 12; ++person)
                persons.insert(persons.end(), 60 - 5 * person, person);
            std::ranges::shuffle(persons, std::mt19937(seed));
            QCOMPARE(clusterEmbeddings(generateEmbeddings(persons, seed), makeIndices(getElementCount(persons))),
                     persons);
        }
    }

    void largeGroupsOfLookAlikesStayApart()
    {
        // The second face is moved away from the first until their score is just enough for two single faces.
        const Matrix distant = generateEmbeddings({1, 2});
        Matrix pair = gatherRows(distant, {0, 0});
        const auto computePairScore = [&] {
            const ScaledEmbeddings scaled = scaleEmbeddings(pair, getNeuralParameters().cohort);
            return computeNormalisedScores(scaled, scaled)(0, 1);
        };
        for (int step = 0; step < 1000 && computePairScore() > 0.045F; ++step)
            pair.row(1) += 0.002F * (distant.row(1) - distant.row(0));
        QCOMPARE(clusterEmbeddings(pair, {0, 1}), (std::vector{0, 0}));
        std::vector persons(12, 0);
        persons.resize(22, 1);
        QCOMPARE(clusterEmbeddings(gatherRows(pair, persons), makeIndices(22)), persons);
    }

    void facesOfOnePhotoStayApart()
    {
        QCOMPARE(clusterEmbeddings(generateEmbeddings({1, 1}), {0, 0}), (std::vector{-1, -1}));
        std::vector<int> photos = makeIndices(40);
        photos.back() = 0;
        const std::vector<int> groups = clusterEmbeddings(generateEmbeddings(std::vector(40, 1)), photos);
        QVERIFY(groups.front() != groups.back());
        QCOMPARE_GE(std::ranges::count(groups, 0), 30);
    }

    void unreliableFacesJoinGroupsButStartNone()
    {
        QCOMPARE(clusterPersons({1, 1, 1, 2, 2}, {.isUnreliable = {false, false, true, true, true}}),
                 (std::vector{0, 0, 0, -1, -1}));
    }

    void fixedGroupsNeitherSplitNorMerge()
    {
        QCOMPARE(clusterPersons({1, 2, 3, 4, 4}, {.fixedGroups = {5, 5, 5, 8, 9}}), (std::vector{0, 0, 0, 1, 2}));
        QCOMPARE(clusterPersons({1, 1, 2}, {.fixedGroups = {5, -1, -1}}), (std::vector{0, 0, -1}));
    }
};

const bool isClusteringTestRegistered = registerTest<ClusteringTest>();

#include "clustering_test.moc"
