#include "core/base/lazy_value.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/embedding_gallery.h"
#include "core/recognition/face_layout.h"
#include "core/recognition/texture_features.h"

#include <QDataStream>

#include <ranges>

namespace ef {

namespace {

Matrix computeGalleryEmbeddings(const Gallery& gallery, const TaskContext& task)
{
    const std::vector<int> photoCounts = gallery.countFacesPerPerson();
    return computeEmbeddings(
        gallery.faces, [&](int face) { return chooseMirrorAveraging(photoCounts[gallery.labels[face]]); }, task);
}

Matrix computeProbeEmbeddings(const Faces& probes, const TaskContext& task)
{
    return computeEmbeddings(probes, [](int) { return MirrorAveraging::On; }, task);
}

/// Compares the network's embedding of a probe with each person's mean embedding.
class NeuralRecogniser : public Recogniser {
public:
    NeuralRecogniser(const FitContext& context, const TaskContext& task)
        : m_gallery(context.gallery), m_strangerRate(context.settings.strangerRate),
          m_templates(computeGalleryEmbeddings(m_gallery, task), m_gallery.labels, m_gallery.personCount,
                      getNeuralParameters(), task),
          m_faceLayout(computeFaceLayout(context.getCohort(), m_gallery, task))
    {
    }

    NeuralRecogniser(const FitContext& context, QDataStream& stream)
        : m_gallery(context.gallery), m_strangerRate(context.settings.strangerRate),
          m_templates(stream, m_gallery.labels, m_gallery.personCount, getNeuralParameters()),
          m_faceLayout(readMatrix(stream, 1, getTextureFeatureCount()))
    {
    }

    void write(QDataStream& stream) const override
    {
        m_templates.write(stream);
        writeMatrix(stream, m_faceLayout);
    }

    [[nodiscard]] ProbeScores assess(const Faces& probes, const TaskContext& task) const override;
    [[nodiscard]] const Calibration& getCalibration() const override { return m_templates.getCalibration(); }

    [[nodiscard]] CalibrationPtr getVerificationCalibration(int person) const override
    {
        return std::make_shared<OpenSetCalibration>(m_templates.getVerificationCalibration(person));
    }

    [[nodiscard]] Matrix projectFaces(const Faces& faces, const TaskContext& task) const override
    {
        return projectEmbeddings(computeProbeEmbeddings(faces, task), task);
    }

    [[nodiscard]] Matrix projectGallery(const TaskContext& task) const override
    {
        return projectEmbeddings(computeGalleryEmbeddings(m_gallery, task), task);
    }

private:
    /// As computeProbeEmbeddings, but a probe that carries its crop is mirrored only if that could change its name.
    [[nodiscard]] Matrix embedProbes(const Faces& probes, const TaskContext& task) const;
    [[nodiscard]] bool isClearMatch(const RowVector& embedding) const;

    /// Onto the principal axes of the gallery's embeddings.
    [[nodiscard]] Matrix projectEmbeddings(Matrix embeddings, const TaskContext& task) const;

    Gallery m_gallery;
    double m_strangerRate;
    EmbeddingGallery m_templates;
    RowVector m_faceLayout;
    LazyValue<std::pair<RowVector, Matrix>> m_meanAndAxes;
};

bool NeuralRecogniser::isClearMatch(const RowVector& embedding) const
{
    // Mirror averaging lowers the evidence by this much for fewer than 1 in 1,000 genuine probes.
    constexpr float minMargin = 0.06F;
    const RowVector evidence = m_templates.computeEvidence(embedding);
    const float required = evidence.maxCoeff() - minMargin;
    return required > getCalibration().getThreshold(m_strangerRate) && (evidence.array() > required).count() == 1;
}

Matrix NeuralRecogniser::embedProbes(const Faces& probes, const TaskContext& task) const
{
    if (std::ranges::any_of(probes, [](const FacePtr& probe) { return probe->embeddingCrop.empty(); }))
        return computeProbeEmbeddings(probes, task);
    Matrix embeddings(probes.size(), embeddingSize);
    const auto embedProbe = [&](int index) {
        const cv::Mat& crop = probes[index]->embeddingCrop;
        const RowVector direct = computeFaceEmbedding(crop, MirrorAveraging::Off);
        embeddings.row(index) = isClearMatch(direct) ? direct : (direct + computeMirroredEmbedding(crop)).normalized();
    };
    parallelFor(getElementCount(probes), embedProbe, task);
    return embeddings;
}

ProbeScores NeuralRecogniser::assess(const Faces& probes, const TaskContext& task) const
{
    // The network embeds any picture, so a doubtful detection must also have the layout of a face.
    constexpr float minConfidentScore = 0.85F;
    const Matrix embeddings = embedProbes(probes, task);
    const Matrix evidence = m_templates.computeEvidence(embeddings, task);
    // The ranking scores are moved to between 0 and 1, like those of the other methods.
    ProbeScores result{(m_templates.computeRankingScores(embeddings, evidence, task).array() + 1) / 2, evidence,
                       RowVector::Ones(evidence.rows())};
    for (const auto& [index, probe] : std::views::enumerate(probes)) {
        if (!probe->detector || probe->detection.score < minConfidentScore)
            result.faceLikelihood[index] = m_faceLayout.dot(extractTextureFeatures(probe->getCrop(), probe->getYaw()));
    }
    return result;
}

Matrix NeuralRecogniser::projectEmbeddings(Matrix embeddings, const TaskContext& task) const
{
    const auto& [mean, axes] = m_meanAndAxes.getOrCreate(task, [&] {
        Matrix centred = computeGalleryEmbeddings(m_gallery, task);
        const RowVector galleryMean = centred.colwise().mean();
        centred.rowwise() -= galleryMean;
        Matrix scatter = Matrix::Zero(embeddingSize, embeddingSize);
        addScatter(scatter, centred, 1, task);
        const Eigendecomposition decomposition = computeEigendecomposition(std::move(scatter));
        return std::pair<RowVector, Matrix>(galleryMean, decomposition.vectors.topRows(decomposition.getRank()));
    });
    embeddings.rowwise() -= mean;
    return computeDotProducts(embeddings, axes, task);
}

} // namespace

Method describeNeuralMethod()
{
    static const MethodDescriptor descriptor{
        .name = "neural",
        .year = 2017,
        .description = QObject::tr("Distance between 128 numbers from a network trained on three million other faces."),
        .input = MethodInput::Embedding,
        .axesName = QObject::tr("Neural embedding"),
        .isAvailable = isEmbeddingAvailable,
        .fit = [](const FitContext& context, const TaskContext& task) -> RecogniserPtr {
            return std::make_shared<NeuralRecogniser>(context, task);
        },
        .read = [](const FitContext& context, QDataStream& stream, int, const TaskContext&) -> RecogniserPtr {
            return std::make_shared<NeuralRecogniser>(context, stream);
        },
        .writeCacheKey =
            [](const FitContext&, QDataStream& stream) {
                stream << embeddingVersion;
                writeMatrix(stream, getNeuralParameters().openSet.thresholdCoefficients);
            },
    };
    return &descriptor;
}

} // namespace ef
