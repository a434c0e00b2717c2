#pragma once

#include "core/library/library.h"

namespace ef {

/// Writes mean.npy, eigenfaces.npy, eigenvalues.npy, total_variance.npy, pixels.npy, weights.csv and eigenfaces.png
/// into `directory`. Throws Error.
void exportSpace(const Library& library, const Eigenspace& space, int componentCount, const QString& directory,
                 const TaskContext& task = {});

/// Writes the faces that these rows of weights reconstruct as NAME-001.png, NAME-002.png and so on. Throws Error.
void exportFrames(const FaceSpace& space, const std::vector<RowVector>& frames, const QString& directory,
                  const QString& name, const TaskContext& task = {});

} // namespace ef
