#pragma once

#include "core/face/face.h"

namespace ef {

/// The longer side of the smallest face box that may be enrolled, in the photo's pixels.
constexpr int minEnrolledFaceSide = 30;

/// Whether the detector is confident of a face that is seen from the side. Tests of a frontal layout reject those.
bool isProfile(const Face& face);

/// Fails with the reason, such as "its face is too small", if the face would harm a library.
/// A photo that was taken whole always passes.
Expected<void> checkEnrolmentQuality(const Face& face);

} // namespace ef
