#pragma once

#include "app/tools/calibration_dataset.h"
#include "core/recognition/calibration/calibration_parameters.h"
#include "core/recognition/recogniser.h"

namespace ef {

/// The cohort is fitted on everyone, and the thresholds on libraries whose people their cohort left out.
/// `cohort` joins each library as it does in the product.
TextureParameters fitTextureParameters(const CalibrationDataset& dataset, const Gallery& cohort);

} // namespace ef
