#include "core/recognition/methods/texture.h"

#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/class_centroids.h"
#include "core/recognition/cohort_matching.h"
#include "core/recognition/discriminant.h"
#include "core/recognition/face_layout.h"
#include "core/recognition/near_duplicates.h"
#include "core/recognition/texture_features.h"

namespace ef {
namespace {

constexpr float textureRidge = 0.5F;
/// Up to this many faces, a library is padded with variants of them and calibrated on several folds.
constexpr int maxSmallGallerySize = 1000;

/// One row of the fit: a variant of a face.
struct Example {
    const Face* face;
    int label;
    int variant;
    int fold; ///< -1 for the cohort.
};

/// The rows of a fit. A small set's features are computed once; a large set's are streamed.
class Examples {
public:
    Examples(std::vector<Example> examples, bool cachesFeatures, const TaskContext& task)
        : m_examples(std::move(examples)), m_task(task)
    {
        if (cachesFeatures)
            m_features = getFeatures(makeIndices(getCount()));
    }

    [[nodiscard]] int getCount() const { return getElementCount(m_examples); }

    template <typename Predicate>
    [[nodiscard]] std::vector<int> findExamples(const Predicate& predicate) const
    {
        return findIndices(getCount(), [&](int index) { return predicate(m_examples[index]); });
    }

    [[nodiscard]] std::vector<int> getLabels(std::vector<int> indices) const
    {
        for (int& index : indices)
            index = m_examples[index].label;
        return indices;
    }

    [[nodiscard]] Matrix getFeatures(const std::vector<int>& indices) const
    {
        if (m_features.size() > 0)
            return gatherRows(m_features, indices);
        Matrix rows(getElementCount(indices), getTextureFeatureCount());
        parallelFor(
            getElementCount(indices),
            [&](int row) {
                rows.row(row) =
                    extractAugmentedFeatures(*m_examples[indices[row]].face, m_examples[indices[row]].variant);
            },
            m_task);
        return rows;
    }

    void addToFitter(DiscriminantFitter& fitter, const std::vector<int>& indices) const
    {
        constexpr int blockSize = 1536;
        for (int first = 0; first < getElementCount(indices); first += blockSize) {
            m_task.reportProgress(QObject::tr("Learning what tells people apart"), first,
                                  m_features.size() > 0 ? 0 : getCount());
            const std::vector<int> block(indices.begin() + first,
                                         indices.begin() + std::min(getElementCount(indices), first + blockSize));
            fitter.add(getFeatures(block), getLabels(block), m_task);
        }
    }

private:
    std::vector<Example> m_examples;
    const TaskContext& m_task;
    Matrix m_features;
};

RowVector countPhotosPerPerson(const std::vector<int>& labels, int personCount)
{
    RowVector photoCounts = RowVector::Zero(personCount);
    for (const int label : labels) {
        if (label < personCount)
            ++photoCounts[label];
    }
    return photoCounts;
}

/// `means` is from computePersonMeans.
RowVector estimateSingleSessionWeights(const Matrix& means, const RowVector& photoCounts, const SessionModel& model)
{
    return computeSingleSessionWeights(computeWithinPersonSimilarities(means, photoCounts.cwiseMin(photosForMean)),
                                       model);
}

std::vector<Example> listExamples(const Gallery& gallery, const Gallery& cohort, const std::vector<int>& foldIndices)
{
    const int variantCount = std::clamp(800 / gallery.getFaceCount(), 1, 7);
    std::vector<Example> examples;
    for (int row = 0; row < gallery.getFaceCount(); ++row) {
        for (int variant = 0; variant < variantCount; ++variant)
            examples.push_back({gallery.faces[row].get(), gallery.labels[row], variant, foldIndices[row]});
    }
    for (int row = 0; row < cohort.getFaceCount(); ++row) {
        examples.push_back({cohort.faces[row].get(), gallery.personCount + cohort.labels[row], 0, -1});
        if (variantCount > 2)
            examples.push_back({cohort.faces[row].get(), examples.back().label, 1 + row % 3, -1});
    }
    return examples;
}

/// The linear discriminant of texture features. A score is the cosine to a class centroid.
class TextureRecogniser : public Recogniser {
public:
    TextureRecogniser(const FitContext& context, const TextureParameters& parameters, const TaskContext& task);
    TextureRecogniser(QDataStream& stream, int personCount);

    [[nodiscard]] ProbeScores assess(const Faces& faces, const TaskContext& task) const override;
    [[nodiscard]] const Calibration& getCalibration() const override { return m_calibration; }
    void write(QDataStream& stream) const override;
    /// Adds the gallery's faces from `first` on under the existing projection: quick, but less exact than a refit.
    void extend(const Gallery& gallery, int first, const TaskContext& task);

private:
    const TextureParameters* m_parameters;
    Discriminant m_projection;
    ClassCentroids m_centroids;
    OpenSetCalibration m_calibration;
    RowVector m_faceLayout;
    RowVector m_singleSessionWeights; ///< As ClassCentroids::applySingleSessionOffset takes them.
};

RecogniserPtr readTextureRecogniser(const FitContext& context, QDataStream& stream, int modelledCount,
                                    const TaskContext& task)
{
    const Gallery& gallery = context.gallery;
    auto model = std::make_shared<TextureRecogniser>(
        stream, 1 + std::ranges::max(std::span(gallery.labels).first(modelledCount)));
    if (modelledCount < gallery.getFaceCount())
        model->extend(gallery, modelledCount, task);
    return model;
}

TextureRecogniser::TextureRecogniser(const FitContext& context, const TextureParameters& parameters,
                                     const TaskContext& task)
    : m_parameters(&parameters)
{
    const Gallery& gallery = context.gallery;
    const Gallery cohort = context.getCohort();
    m_faceLayout = computeFaceLayout(cohort, gallery, task);
    const RowVector photoCounts = countPhotosPerPerson(gallery.labels, gallery.personCount);
    const Matrix means = computePersonMeans(gallery, photosForMean, 0, task);
    const Matrix matches = matchCohort(cohort, means, task);
    const Gallery unmatchedCohort = selectUnmatchedPeople(cohort, matches);
    // People who are in the cohort share their capture conditions with the rest of it, so they need no offset.
    m_singleSessionWeights = estimateSingleSessionWeights(means, photoCounts, parameters.session).array() *
                             (matches.colwise().sum().array() == 0).cast<float>();
    const bool isSmall = gallery.getFaceCount() <= maxSmallGallerySize;
    const int foldCount = gallery.personCount < 3 || context.purpose == FitPurpose::Ranking
                              ? 0
                              : std::clamp(500 / gallery.getFaceCount(), 1, 3);
    const std::vector<int> foldIndices = foldCount > 0
                                             ? assignGroupedFolds(gallery, groupNearDuplicates(gallery, task),
                                                                  std::max(5, gallery.getFaceCount() / 2500), 0, true)
                                             : std::vector<int>(gallery.getFaceCount());
    const Examples examples(listExamples(gallery, unmatchedCohort, foldIndices), isSmall && foldCount > 1, task);

    // The last fold's fitter, given the fold that it left out, is the final one.
    std::vector<float> impostorScores;
    for (int fold = std::min(0, foldCount - 1); fold < foldCount; ++fold) {
        const auto isHeldOut = [&](const Example& example) { return foldCount > 0 && example.fold == fold; };
        const std::vector<int> trainingIndices = examples.findExamples(std::not_fn(isHeldOut));
        const std::vector<int> heldOutIndices =
            examples.findExamples([&](const Example& example) { return isHeldOut(example) && example.variant == 0; });
        DiscriminantFitter fitter(getTextureFeatureCount(), gallery.personCount + unmatchedCohort.personCount,
                                  examples.getCount());
        examples.addToFitter(fitter, trainingIndices);
        const Matrix heldOutFeatures = examples.getFeatures(heldOutIndices);
        if (!heldOutIndices.empty() && !trainingIndices.empty()) {
            const Discriminant foldProjection = fitter.solve(textureRidge, task);
            const auto originals = examples.findExamples(
                [&](const Example& example) { return !isHeldOut(example) && example.variant == 0; });
            impostorScores.append_range(computeHeldOutImpostorEvidence(
                foldProjection.centroids, countPhotosPerPerson(examples.getLabels(originals), gallery.personCount),
                parameters.cohort.sampleImpostors(foldProjection, task), parameters.openSet,
                foldProjection.embed(heldOutFeatures), examples.getLabels(heldOutIndices)));
        }
        if (fold == foldCount - 1) {
            fitter.add(heldOutFeatures, examples.getLabels(heldOutIndices), task);
            examples.addToFitter(fitter, examples.findExamples([&](const Example& example) {
                return isHeldOut(example) && example.variant > 0;
            }));
            m_projection = fitter.solve(textureRidge, task);
        }
    }
    m_centroids = {std::move(m_projection.centroids), photoCounts,
                   parameters.cohort.sampleImpostors(m_projection, task), parameters.openSet};
    m_centroids.applySingleSessionOffset(m_singleSessionWeights, parameters.session);
    m_calibration = {parameters.openSet, photoCounts};
    m_calibration.tightenThresholds(impostorScores);
}

TextureRecogniser::TextureRecogniser(QDataStream& stream, int personCount) : m_parameters(&getTextureParameters())
{
    m_projection.origin = readMatrix(stream, 1, getTextureFeatureCount());
    m_projection.axes = readMatrix(stream, -1, getTextureFeatureCount());
    m_centroids.centroids = readMatrix(stream, personCount, getRowCount(m_projection.axes));
    appendRows(m_centroids.centroids, readMatrix(stream, -1, getRowCount(m_projection.axes)));
    m_centroids.photoCounts = readMatrix(stream, 1, personCount);
    m_centroids.scoreOffsets = readMatrix(stream, 1, personCount);
    m_singleSessionWeights = readMatrix(stream, 1, personCount);
    m_faceLayout = readMatrix(stream, 1, getTextureFeatureCount());
    m_calibration = {m_parameters->openSet, m_centroids.photoCounts, readMatrix(stream, 1, 1)(0, 0)};
}

void TextureRecogniser::write(QDataStream& stream) const
{
    writeMatrix(stream, m_projection.origin);
    writeMatrix(stream, m_projection.axes);
    writeMatrix(stream, m_centroids.centroids.topRows(m_centroids.getPersonCount()));
    writeMatrix(stream, m_centroids.centroids.bottomRows(m_centroids.centroids.rows() - m_centroids.getPersonCount()));
    writeMatrix(stream, m_centroids.photoCounts);
    writeMatrix(stream, m_centroids.scoreOffsets);
    writeMatrix(stream, m_singleSessionWeights);
    writeMatrix(stream, m_faceLayout);
    writeMatrix(stream, RowVector::Constant(1, m_calibration.getThresholdOffset()));
}

ProbeScores TextureRecogniser::assess(const Faces& faces, const TaskContext& task) const
{
    const int count = getElementCount(faces);
    ProbeScores result{Matrix(count, m_centroids.getPersonCount()), Matrix(count, m_centroids.getPersonCount()),
                       RowVector(count)};
    parallelBlocks(
        count, 96,
        [&](int first, int size) {
            Matrix features = extractTextureMatrix({faces.begin() + first, faces.begin() + first + size});
            result.faceLikelihood.segment(first, size) = computeDotProducts(m_faceLayout, features);
            const Matrix embedded = m_projection.embed(std::move(features));
            result.scores.middleRows(first, size) =
                m_centroids.computeCosines(embedded).leftCols(m_centroids.getPersonCount());
            result.normalisedScores.middleRows(first, size) = m_centroids.computeNormalisedScores(embedded);
        },
        task);
    return result;
}

void TextureRecogniser::extend(const Gallery& gallery, int first, const TaskContext& task)
{
    const int knownCount = m_centroids.getPersonCount();
    Matrix sums = Matrix::Zero(gallery.personCount, m_centroids.centroids.cols());
    sums.topRows(knownCount) = m_centroids.photoCounts.asDiagonal() * m_centroids.centroids.topRows(knownCount);
    for (int start = first; start < gallery.getFaceCount(); start += maxSmallGallerySize) {
        const Faces block(gallery.faces.begin() + start,
                          gallery.faces.begin() + std::min(gallery.getFaceCount(), start + maxSmallGallerySize));
        const Matrix embedded = m_projection.embed(extractTextureMatrix(block, task));
        for (int row = 0; row < embedded.rows(); ++row)
            sums.row(gallery.labels[start + row]) += embedded.row(row);
    }
    const RowVector photoCounts = countPhotosPerPerson(gallery.labels, gallery.personCount);
    Matrix centroids = photoCounts.cwiseInverse().asDiagonal() * sums;
    appendRows(centroids, m_centroids.centroids.bottomRows(m_centroids.centroids.rows() - knownCount));
    m_centroids = {centroids, photoCounts, m_parameters->cohort.sampleImpostors(m_projection, task),
                   m_parameters->openSet};
    m_calibration = {m_parameters->openSet, photoCounts, m_calibration.getThresholdOffset()};
    const int addedCount = gallery.personCount - knownCount;
    m_singleSessionWeights.conservativeResize(gallery.personCount);
    m_singleSessionWeights.tail(addedCount) =
        estimateSingleSessionWeights(computePersonMeans(gallery, photosForMean, knownCount, task),
                                     photoCounts.tail(addedCount), m_parameters->session);
    m_centroids.applySingleSessionOffset(m_singleSessionWeights, m_parameters->session);
}

} // namespace

RecogniserPtr fitTextureRecogniser(const FitContext& context, const TextureParameters& parameters,
                                   const TaskContext& task)
{
    return std::make_shared<TextureRecogniser>(context, parameters, task);
}

Method describeTextureMethod()
{
    static const MethodDescriptor descriptor{
        .name = "texture",
        .year = 2006,
        .description = QObject::tr("Fisher's projection of local edges and patterns. "),
        .fit = [](const FitContext& context,
                  const TaskContext& task) { return fitTextureRecogniser(context, getTextureParameters(), task); },
        .read = readTextureRecogniser,
        .writeCacheKey =
            [](const FitContext&, QDataStream& stream) {
                writeMatrix(stream, getTextureParameters().openSet.thresholdCoefficients);
            },
        .isExtensible = true,
    };
    return &descriptor;
}

} // namespace ef
