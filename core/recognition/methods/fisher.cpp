#include "core/linalg/linear_algebra.h"
#include "core/recognition/discriminant.h"
#include "core/recognition/methods/eigenface_recogniser.h"

namespace ef {

namespace {

/// Fisherfaces: the linear discriminant of all stored eigenface weights. A score is the cosine to a class centroid.
class FisherRecogniser : public EigenfaceRecogniser {
public:
    static constexpr int minPersonCount = 2;

    FisherRecogniser(const FitContext& context, const TaskContext& task);

    [[nodiscard]] int getUsedComponentCount() const override { return m_componentCount; }
    [[nodiscard]] Matrix projectFaces(const Faces& faces, const TaskContext& task) const override
    {
        return projectWeights(m_space->computeWeights(faces, task));
    }
    [[nodiscard]] Matrix projectGallery(const TaskContext& /*task*/) const override
    {
        return projectWeights(m_space->weights);
    }
    [[nodiscard]] Matrix computeAxisImages() const override
    {
        return multiplyMatrices(m_discriminant.axes, m_space->basis.topRows(m_componentCount));
    }

private:
    [[nodiscard]] ProbeScores scoreWeights(const Matrix& weights, const TaskContext& task) const override;
    [[nodiscard]] Matrix projectWeights(const Matrix& weights) const
    {
        return m_discriminant.embed(weights.leftCols(m_componentCount));
    }

    int m_componentCount;
    Discriminant m_discriminant;
};

FisherRecogniser::FisherRecogniser(const FitContext& context, const TaskContext& task)
    : EigenfaceRecogniser(context),
      m_componentCount(std::min(m_space->getComponentCount(), getStoredComponentCount(context.gallery.getFaceCount())))
{
    const Gallery& gallery = context.gallery;
    task.reportProgress(QObject::tr("Fitting the Fisherfaces"));
    DiscriminantFitter fitter(m_componentCount, gallery.personCount, gallery.getFaceCount());
    fitter.add(m_space->weights.leftCols(m_componentCount), gallery.labels, task);
    // Regularisation grows with the ratio of dimensions to samples.
    const float dimensionToSampleRatio =
        static_cast<float>(m_componentCount) / static_cast<float>(gallery.getFaceCount());
    m_discriminant = fitter.solve(0.02F + dimensionToSampleRatio, task);
}

ProbeScores FisherRecogniser::scoreWeights(const Matrix& weights, const TaskContext& task) const
{
    const Matrix probes = projectWeights(weights);
    const Matrix& centroids = m_discriminant.centroids;
    // The Dice similarity, 2 a.b / (a.a + b.b). Unlike the cosine, it also separates strangers on a single axis.
    Matrix squaredNormSums = probes.rowwise().squaredNorm().replicate(1, centroids.rows());
    squaredNormSums.rowwise() += centroids.rowwise().squaredNorm().transpose();
    return {computeDotProducts(normaliseRows(probes), normaliseRows(centroids), task),
            2 * computeDotProducts(probes, centroids, task).cwiseQuotient(squaredNormSums.cwiseMax(1e-12F)),
            {}};
}

} // namespace

Method describeFisherMethod()
{
    static const MethodDescriptor descriptor{
        .name = "fisher",
        .year = 1997,
        .description = QObject::tr("Fisherfaces: the blends of eigenfaces that best tell people apart."),
        .input = MethodInput::AllWeights,
        .axesName = QObject::tr("Fisher axes"),
        .fit = EigenfaceRecogniser::fit<FisherRecogniser>,
        .read = EigenfaceRecogniser::read<FisherRecogniser>,
        .writeCacheKey = EigenfaceRecogniser::writeCacheKey,
    };
    return &descriptor;
}

} // namespace ef
