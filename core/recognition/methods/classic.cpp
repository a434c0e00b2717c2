#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/methods/eigenface_recogniser.h"
#include "core/recognition/weight_distance.h"

namespace ef {

namespace {

/// Nearest neighbour on eigenface weights. A score is 1 for equal weights, and 1/2 at the gallery's RMS radius.
/// The normalised score is that of the mean squared difference.
class ClassicRecogniser : public EigenfaceRecogniser {
public:
    static constexpr int minPersonCount = 1;

    ClassicRecogniser(const FitContext& context, const TaskContext& task);

private:
    [[nodiscard]] ProbeScores scoreWeights(const Matrix& weights, const TaskContext& task) const override;

    Matrix m_weights;
    std::vector<int> m_labels;
    int m_personCount;
};

ClassicRecogniser::ClassicRecogniser(const FitContext& context, const TaskContext& /*task*/)
    : EigenfaceRecogniser(context), m_weights(m_settings.selectComponents(m_space->weights)),
      m_labels(context.gallery.labels), m_personCount(context.gallery.personCount)
{
}

ProbeScores ClassicRecogniser::scoreWeights(const Matrix& weights, const TaskContext& task) const
{
    const Matrix probes = m_settings.selectComponents(weights);
    Matrix nearest = Matrix::Constant(probes.rows(), m_personCount, std::numeric_limits<float>::max());
    parallelBlocks(
        getRowCount(probes), 128,
        [&](int first, int size) {
            const Matrix distances = computeSquaredDistances(probes.middleRows(first, size), m_weights);
            for (int probe = 0; probe < size; ++probe) {
                for (int row = 0; row < distances.cols(); ++row) {
                    float& best = nearest(first + probe, m_labels[row]);
                    best = std::min(best, distances(probe, row));
                }
            }
        },
        task);
    const float radius = std::max(1.0F, m_settings.selectComponents(m_space->variances).sum());
    const auto componentCount = static_cast<float>(std::max(1, getColumnCount(probes)));
    return {(1 + (nearest.array() / radius).sqrt()).inverse(),
            (nearest / componentCount).unaryExpr(&convertDistanceToScore),
            {}};
}

} // namespace

Method describeClassicMethod()
{
    static const MethodDescriptor descriptor{
        .name = "classic",
        .year = 1991,
        .description = QObject::tr("Turk and Pentland: the nearest photo in eigenface weights."),
        .input = MethodInput::LeadingWeights,
        .fit = EigenfaceRecogniser::fit<ClassicRecogniser>,
        .read = EigenfaceRecogniser::read<ClassicRecogniser>,
        .writeCacheKey = EigenfaceRecogniser::writeCacheKey,
    };
    return &descriptor;
}

} // namespace ef
