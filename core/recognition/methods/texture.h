#pragma once

#include "core/recognition/calibration/calibration_parameters.h"
#include "core/recognition/recogniser.h"

namespace ef {

/// The texture method with other parameters than the shipped ones, for fitting those. They must outlive the result.
RecogniserPtr fitTextureRecogniser(const FitContext& context, const TextureParameters& parameters,
                                   const TaskContext& task);

} // namespace ef
