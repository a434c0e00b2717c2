#pragma once

#include "core/subspace/pca.h"

#include <QImage>

// Rows of pixels rendered as square images.
namespace ef {

enum class ColourMap { Grey, Diverging };

/// Grey levels, clipped to 0..255.
QImage renderFace(const RowVector& pixels);
/// The inverse of renderFace.
RowVector extractPixels(const QImage& faceImage);

/// Signed values. `range` maps to the strongest colour; 0 takes the largest magnitude.
/// The diverging map runs from blue through white to orange, and is colour-blind safe.
QImage renderSignedValues(const RowVector& values, ColourMap map, float range = 0);

/// The mean face and the first eigenfaces on one sheet.
QImage renderEigenfaceSheet(const FaceSpace& space, int count, ColourMap map);

} // namespace ef
