#pragma once

#include "core/recognition/calibration/empirical_calibration.h"
#include "core/recognition/recogniser.h"

namespace ef {

struct HeldOutCalibration {
    /// No picture is further from face space, in RMS grey levels.
    static constexpr float maxFaceThreshold = 255;

    EmpiricalCalibration scores;
    float faceThreshold = maxFaceThreshold;
};

/// Fits a method on eigenface weights without a fifth of the people and a fifth of the others' photos, and scores
/// those as strangers and as enrolled people. `fit` needs `minPersonCount` people and `componentCount` eigenfaces.
HeldOutCalibration calibrateOnHeldOutPeople(const FitContext& context, decltype(MethodDescriptor::fit) fit,
                                            int minPersonCount, int componentCount, const TaskContext& task);

} // namespace ef
