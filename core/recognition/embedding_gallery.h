#pragma once

#include "core/recognition/calibration/calibration_parameters.h"
#include "core/recognition/nearest_photo_index.h"

namespace ef {

/// The neural method's model of a library: one template for each person. It is immutable, so any thread may use it.
/// `parameters` must outlive it.
class EmbeddingGallery {
public:
    /// `embeddings` is faces x d with unit rows. `labels` are 0 to personCount - 1, and every person has a face.
    EmbeddingGallery(const MatrixView& embeddings, std::span<const int> labels, int personCount,
                     const NeuralParameters& parameters, const TaskContext& task = {});
    /// Reads what `write` wrote with the same parameters. Throws Error if the shapes differ.
    EmbeddingGallery(QDataStream& stream, std::span<const int> labels, int personCount,
                     const NeuralParameters& parameters);

    /// probes x people, for `probes` of probes x d. The calibration interprets it.
    [[nodiscard]] Matrix computeEvidence(const MatrixView& probes, const TaskContext& task = {}) const;
    /// probes x people, mostly between -1 and 1, by which the people are ranked. `evidence` is that of `probes`.
    [[nodiscard]] Matrix computeRankingScores(const MatrixView& probes, const Matrix& evidence,
                                              const TaskContext& task = {}) const;

    /// For the best candidate of all people.
    [[nodiscard]] const OpenSetCalibration& getCalibration() const { return m_calibration; }
    /// For the evidence of one claimed person.
    [[nodiscard]] OpenSetCalibration getVerificationCalibration(int person) const;
    /// people x d, with unit rows.
    [[nodiscard]] const Matrix& getTemplates() const { return m_templates.embeddings; }

    void write(QDataStream& stream) const;

private:
    /// Scores some gallery faces as strangers against everyone else, and adapts the offsets and thresholds to them.
    void calibrateOnOwnPeople(const MatrixView& embeddings, std::span<const int> labels, const TaskContext& task);

    const NeuralParameters* m_parameters;
    NearestPhotoIndex m_photoIndex;
    RowVector m_photoCounts;
    ScaledEmbeddings m_templates;
    RowVector m_scoreOffsets; ///< For each person, their score minus their evidence.
    OpenSetCalibration m_calibration;
};

} // namespace ef
