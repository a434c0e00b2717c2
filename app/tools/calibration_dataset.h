#pragma once

#include "app/tools/degradation.h"
#include "core/face/face.h"
#include "core/linalg/matrix.h"

#include <QStringList>

#include <span>

namespace ef {

/// One photo's main face, under one degradation.
struct CalibrationSample {
    FacePtr face;
    RowVector embedding; ///< Empty in a build without the network.
};

/// A person's samples under each Degradation. Photos in which no face was detected are missing.
struct CalibrationPerson {
    std::array<std::vector<CalibrationSample>, allDegradations.size()> samples;

    [[nodiscard]] const std::vector<CalibrationSample>& getSamples(Degradation degradation = Degradation::None) const
    {
        return samples[std::to_underlying(degradation)];
    }
};

using CalibrationDataset = std::vector<CalibrationPerson>;

/// `directory` has a subdirectory for each person; `names` selects some, or all if it is empty. Every person in the
/// result has an undegraded sample. Throws Error if a photo cannot be read.
CalibrationDataset loadCalibrationDataset(const QString& directory, const QStringList& names);

/// Up to three samples of each of `people`, so that much-photographed people do not dominate a cohort.
std::vector<CalibrationSample> selectCohortSamples(const CalibrationDataset& dataset, std::span<const int> people,
                                                   Degradation degradation);

} // namespace ef
