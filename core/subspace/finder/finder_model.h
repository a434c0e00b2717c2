#pragma once

#include "core/subspace/finder/mixture.h"

#include <QByteArray>
#include <QString>

namespace ef {

/// Classifies the windows of a CellMap as face or non-face.
struct FinderModel {
    RowVector prefilterWeights; ///< Fisher's linear discriminant, which selects the windows for the mixtures to score.
    float prefilterBias = 0;    ///< With it, the prefilter gives 0 for the mean non-face and 1 for the mean face.
    Matrix basis;               ///< Principal axes of all windows. The mixtures live in their coordinates.
    Mixture faceMixture;
    Mixture nonFaceMixture;

    /// For each row, the log-likelihood ratio of face to non-face plus the weighted prefilter score.
    [[nodiscard]] RowVector computeLogLikelihoodRatios(const Matrix& windows) const;

    [[nodiscard]] QByteArray toBytes() const;
    /// Throws Error.
    static FinderModel fromBytes(const QByteArray& bytes);
};

QString getFinderModelPath();

/// The model that was fitted at build time, read on first use. Throws Error.
const FinderModel& getFinderModel();

} // namespace ef
