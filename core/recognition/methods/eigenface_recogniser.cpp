#include "core/recognition/methods/eigenface_recogniser.h"

#include <QDataStream>

namespace ef {

void EigenfaceRecogniser::writeCacheKey(const FitContext& context, QDataStream& stream)
{
    const Settings& settings = context.settings;
    const EigenspacePtr space = context.getEigenspace();
    // The total variance tells an extended eigenspace from a refitted one.
    stream << settings.pixels << settings.componentCount << settings.droppedCount << settings.whiten
           << space->totalVariance << space->getComponentCount();
}

ProbeScores EigenfaceRecogniser::assess(const Faces& probes, const TaskContext& task) const
{
    const Eigenspace::Projection projection =
        m_space->projectFaces(probes, m_settings.componentCount, m_space->getComponentCount(), task);
    ProbeScores result = scoreWeights(projection.weights, task);
    result.faceSpaceDistances = projection.distances;
    result.faceLikelihood = (projection.distances.array() <= m_calibration.faceThreshold).cast<float>();
    return result;
}

void EigenfaceRecogniser::write(QDataStream& stream) const
{
    m_calibration.scores.write(stream);
    writeMatrix(stream, RowVector::Constant(1, m_calibration.faceThreshold));
}

int EigenfaceRecogniser::getUsedComponentCount() const
{
    return std::min(m_space->getComponentCount(), m_settings.droppedCount + m_settings.componentCount);
}

} // namespace ef
