#pragma once

#include "core/recognition/calibration/calibration_parameters.h"

// From cosines in a discriminant's space to the evidence for each person. docs/methods.md gives the reasoning.
namespace ef {

/// The people who can be an answer, and the cohort classes that cannot, as centroids in one embedding.
struct ClassCentroids {
    Matrix centroids;       ///< People first.
    RowVector photoCounts;  ///< For each person.
    RowVector scoreOffsets; ///< For each person, the offset from their score to their evidence.

    ClassCentroids() = default;
    /// `impostors` is what TextureCohort::sampleImpostors gives for this embedding.
    ClassCentroids(Matrix allCentroids, RowVector personPhotoCounts, const Matrix& impostors,
                   const OpenSetModel& model);

    [[nodiscard]] int getPersonCount() const { return static_cast<int>(photoCounts.size()); }

    /// Raises the offsets of people known from one capture session. `weights` is from computeSingleSessionWeights.
    void applySingleSessionOffset(const RowVector& weights, const SessionModel& model);

    /// faces x people: how far each face's lead over its runners-up exceeds each person's offset.
    [[nodiscard]] Matrix computeNormalisedScores(const Matrix& embedded) const;
    /// faces x classes
    [[nodiscard]] Matrix computeCosines(const Matrix& embedded) const;
};

/// 1 x people: the mean cosine between two photos of each person, and 1 for a single photo. Row i of `means` is the
/// mean of photoCounts[i] unit feature rows.
RowVector computeWithinPersonSimilarities(const Matrix& means, const RowVector& photoCounts);

/// 1 x people: from 0 for photos that vary as web photos do, to 1 for photos as similar as a video's frames.
RowVector computeSingleSessionWeights(const RowVector& withinPersonSimilarities, const SessionModel& model);

/// The best candidate's evidence for faces that were left out of a fit, with their own person left out too.
/// `embedded` (faces x k) and `impostors` are in the space of `centroids`. People without photos are only strangers.
std::vector<float> computeHeldOutImpostorEvidence(const Matrix& centroids, const RowVector& photoCounts,
                                                  const Matrix& impostors, const OpenSetModel& model,
                                                  const Matrix& embedded, const std::vector<int>& labels);

} // namespace ef
