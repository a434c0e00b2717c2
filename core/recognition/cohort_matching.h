#pragma once

#include "core/linalg/matrix.h"
#include "core/recognition/gallery.h"

// A library may hold the cohort's own people, who must then leave the cohort.
namespace ef {

/// The number of faces from which a person's mean features are estimated.
constexpr int photosForMean = 5;

/// The mean unit-length texture features of up to `photos` faces of each person from label `first` on.
Matrix computePersonMeans(const Gallery& gallery, int photos, int first, const TaskContext& task);

/// Cohort people x rows of `means`: 1 where they are the same person, else 0.
Matrix matchCohort(const Gallery& cohort, const Matrix& means, const TaskContext& task);

/// The cohort's people whose row of `matches` is zero.
Gallery selectUnmatchedPeople(const Gallery& cohort, const Matrix& matches);

/// The cohort without the people whom the gallery shows.
Gallery excludeFromCohort(const Gallery& cohort, const Gallery& gallery, const TaskContext& task);

} // namespace ef
