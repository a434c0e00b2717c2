#include "core/recognition/class_centroids.h"

#include "core/base/containers.h"
#include "core/linalg/linear_algebra.h"

namespace ef {

ClassCentroids::ClassCentroids(Matrix allCentroids, RowVector personPhotoCounts, const Matrix& impostors,
                               const OpenSetModel& model)
    : centroids(std::move(allCentroids)), photoCounts(std::move(personPhotoCounts)),
      scoreOffsets(RowVector::Zero(photoCounts.size()))
{
    scoreOffsets = computeCohortTails(computeNormalisedScores(impostors)) + model.computePhotoCountOffsets(photoCounts);
}

void ClassCentroids::applySingleSessionOffset(const RowVector& weights, const SessionModel& model)
{
    // Other single-session people teach the discriminant to ignore capture conditions; this many halve the offset.
    constexpr float halvingPeerCount = 6;
    const float peerRatio = std::max(0.0F, weights.sum() - 1) / halvingPeerCount;
    scoreOffsets += weights * (model.thresholdOffset / (1 + peerRatio * peerRatio));
}

Matrix ClassCentroids::computeCosines(const Matrix& embedded) const
{
    return computeDotProducts(normaliseRows(embedded), normaliseRows(centroids));
}

Matrix ClassCentroids::computeNormalisedScores(const Matrix& embedded) const
{
    constexpr int competitorCount = 3;
    // Fisher's z-transform: cosines are compressed near 1, where faces under the same mask lie.
    constexpr float maxCosine = 0.999F;
    Matrix transformed = maxCosine * computeCosines(embedded);
    transformed = 0.5F * ((1 + transformed.array()) / (1 - transformed.array())).log();
    Matrix result(transformed.rows(), getPersonCount());
    for (int face = 0; face < transformed.rows(); ++face) {
        const std::vector<int> best = findTopKIndices(transformed.row(face), competitorCount + 1);
        float bestSum = 0;
        for (const int label : best)
            bestSum += transformed(face, label);
        for (int person = 0; person < getPersonCount(); ++person) {
            // The best three other than this person.
            const float competitorSum = bestSum - std::max(transformed(face, person), transformed(face, best.back()));
            result(face, person) =
                transformed(face, person) - 0.5F * competitorSum / competitorCount - scoreOffsets[person];
        }
    }
    return result;
}

RowVector computeWithinPersonSimilarities(const Matrix& means, const RowVector& photoCounts)
{
    const auto counts = photoCounts.array();
    const RowVector squaredNorms = means.rowwise().squaredNorm();
    return (counts > 1).select((counts * squaredNorms.array() - 1) / (counts - 1).max(1.0F), 1);
}

RowVector computeSingleSessionWeights(const RowVector& withinPersonSimilarities, const SessionModel& model)
{
    const float range = model.sessionSimilarity - model.variedSimilarity;
    return ((withinPersonSimilarities.array() - model.variedSimilarity) / range).max(0.0F).min(1.0F);
}

std::vector<float> computeHeldOutImpostorEvidence(const Matrix& centroids, const RowVector& photoCounts,
                                                  const Matrix& impostors, const OpenSetModel& model,
                                                  const Matrix& embedded, const std::vector<int>& labels)
{
    constexpr int foldCount = 8;
    const int personCount = getElementCount(photoCounts);
    std::vector<float> bestEvidence;
    for (int fold = 0; fold < (personCount > 400 ? 2 : foldCount); ++fold) {
        const std::vector<int> people =
            findIndices(personCount, [&](int person) { return photoCounts[person] > 0 && person % foldCount != fold; });
        const std::vector<int> faces =
            findIndices(getElementCount(labels), [&](int face) { return labels[face] % foldCount == fold; });
        if (people.empty() || faces.empty())
            continue;
        std::vector<int> classes = people;
        for (int cohortClass = personCount; cohortClass < centroids.rows(); ++cohortClass)
            classes.push_back(cohortClass);
        const Discriminant span = computeCentroidSpan(gatherRows(centroids, classes));
        const ClassCentroids foldCentroids(span.centroids, photoCounts(people), span.embed(impostors), model);
        const Matrix probes = span.embed(gatherRows(embedded, faces));
        const Matrix cosines = foldCentroids.computeCosines(probes);
        const Matrix evidence = foldCentroids.computeNormalisedScores(probes);
        for (int face = 0; face < getElementCount(faces); ++face) {
            int best = 0;
            cosines.row(face).head(foldCentroids.getPersonCount()).maxCoeff(&best);
            bestEvidence.push_back(evidence(face, best));
        }
    }
    return bestEvidence;
}

} // namespace ef
