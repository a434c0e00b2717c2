#pragma once

#include "app/tools/calibration_dataset.h"
#include "core/recognition/calibration/calibration_parameters.h"

namespace ef {

/// The cohort is fitted on everyone, and the thresholds on scores from cohorts that left the scored people out.
NeuralParameters fitNeuralParameters(const CalibrationDataset& dataset);

} // namespace ef
