#pragma once

#include "core/face/face.h"
#include "core/subspace/finder/finder_model.h"

namespace ef {

/// Fits the finder to variants of these faces, which need their regions, and to hard negatives from synthetic scenes.
/// The same faces always give the same model.
FinderModel fitFinder(const Faces& sample);

} // namespace ef
