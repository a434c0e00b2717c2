#include "core/recognition/cohort_matching.h"

#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/texture_features.h"

namespace ef {

Matrix computePersonMeans(const Gallery& gallery, int photos, int first, const TaskContext& task)
{
    const auto rows = gallery.groupIndicesByPerson();
    Matrix means(gallery.personCount - first, getTextureFeatureCount());
    parallelFor(
        getRowCount(means),
        [&](int index) {
            const Faces faces = gatherElements(gallery.faces, subsampleEvenly(rows[first + index], photos));
            means.row(index) = normaliseRows(extractTextureMatrix(faces)).colwise().mean();
        },
        task);
    return means;
}

Matrix matchCohort(const Gallery& cohort, const Matrix& means, const TaskContext& task)
{
    constexpr float samePerson = 0.45F;
    if (cohort.personCount == 0)
        return Matrix::Zero(0, means.rows());
    const Matrix theirs = computePersonMeans(cohort, 3, 0, task);
    const RowVector middle = theirs.colwise().mean();
    const Matrix similarity =
        computeDotProducts(normaliseRows(theirs.rowwise() - middle), normaliseRows(means.rowwise() - middle));
    return (similarity.array() > samePerson).cast<float>();
}

Gallery selectUnmatchedPeople(const Gallery& cohort, const Matrix& matches)
{
    Gallery rest{{}, {}, 0, cohort.isSynthetic};
    const auto rows = cohort.groupIndicesByPerson();
    for (int person = 0; person < cohort.personCount; ++person) {
        if (matches.row(person).sum() > 0)
            continue;
        for (const int row : rows[person]) {
            rest.faces.push_back(cohort.faces[row]);
            rest.labels.push_back(rest.personCount);
        }
        ++rest.personCount;
    }
    return rest;
}

Gallery excludeFromCohort(const Gallery& cohort, const Gallery& gallery, const TaskContext& task)
{
    return selectUnmatchedPeople(cohort,
                                 matchCohort(cohort, computePersonMeans(gallery, photosForMean, 0, task), task));
}

} // namespace ef
