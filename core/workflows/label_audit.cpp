#include "core/workflows/label_audit.h"

#include "core/linalg/linear_algebra.h"
#include "core/recognition/discriminant.h"
#include "core/recognition/near_duplicates.h"
#include "core/recognition/texture_features.h"

#include <QFileInfo>

namespace ef {
namespace {

/// A model that was fitted on a wrong label repeats it, so a small library's faces are judged by models of the rest.
Matrix computeCrossValidatedScores(const Gallery& gallery, const std::vector<int>& groups, const TaskContext& task)
{
    constexpr int folds = 4;
    const std::vector<int> foldIndices = assignGroupedFolds(gallery, groups, folds, 0, true);
    const Matrix features = extractTextureMatrix(gallery.faces, task);
    Matrix scores = Matrix::Zero(gallery.getFaceCount(), gallery.personCount);
    for (int fold = 0; fold < folds; ++fold) {
        const auto held = findIndices(gallery.getFaceCount(), [&](int row) { return foldIndices[row] == fold; });
        const auto kept = findIndices(gallery.getFaceCount(), [&](int row) { return foldIndices[row] != fold; });
        if (held.empty() || kept.empty())
            continue;
        DiscriminantFitter fitter(getTextureFeatureCount(), gallery.personCount, getElementCount(kept));
        fitter.add(gatherRows(features, kept), gatherElements(gallery.labels, kept), task);
        const Discriminant fitted = fitter.solve(2, task);
        scores(held, Eigen::all) = computeDotProducts(normaliseRows(fitted.embed(gatherRows(features, held))),
                                                      normaliseRows(fitted.centroids));
    }
    return scores;
}

} // namespace

LabelAudit auditLabels(const ModelCache& models, const TaskContext& task)
{
    constexpr int largestLeftOut = 3000;
    constexpr int blockSize = 4096;
    const Library& library = models.getLibrary();
    const Gallery& gallery = library.getGallery();
    LabelAudit review{models.getLibraryPointer(), {}};
    const std::vector<int> groups = groupNearDuplicates(gallery, task, 0.96F);
    std::vector<int> distinct(gallery.personCount);
    for (int row = 0; row < gallery.getFaceCount(); ++row)
        distinct[gallery.labels[row]] += groups[row] == row ? 1 : 0;

    for (int first = 0; first < gallery.getFaceCount(); first += blockSize) {
        const int end = std::min(gallery.getFaceCount(), first + blockSize);
        ProbeScores assessment = models.getRecogniser(getTextureMethod(), task)
                                     ->assess({gallery.faces.begin() + first, gallery.faces.begin() + end}, task);
        if (gallery.getFaceCount() <= largestLeftOut)
            assessment.scores = computeCrossValidatedScores(gallery, groups, task);
        // With few people, the cosines between them spread more widely.
        const float clearGap = 0.35F + 2.5F / static_cast<float>(gallery.personCount + 1);
        for (int row = first; row < end; ++row) {
            const int own = gallery.labels[row];
            int best = 0;
            const float gap = assessment.scores.row(row - first).maxCoeff(&best) - assessment.scores(row - first, own);

            if (distinct[own] > 2 && gap > clearGap) {
                review.notes[row] = QObject::tr("Looks more like %1").arg(library.getPersonNames()[best]);
            } else if (assessment.faceLikelihood[row - first] < 0.45F) {
                review.notes[row] = QObject::tr("Badly aligned, or partly hidden");
            } else if (groups[row] != row && !gallery.faces[row]->source.isEmpty()) {
                const QString original = QFileInfo(gallery.faces[groups[row]]->source).fileName();
                review.notes[row] = QObject::tr("Nearly the same picture as %1").arg(original);
            }
        }
    }
    return review;
}

} // namespace ef
