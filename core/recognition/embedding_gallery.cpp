#include "core/recognition/embedding_gallery.h"

#include "core/base/containers.h"
#include "core/base/parallel.h"

namespace ef {

EmbeddingGallery::EmbeddingGallery(const MatrixView& embeddings, std::span<const int> labels, int personCount,
                                   const NeuralParameters& parameters, const TaskContext& task)
    : m_parameters(&parameters), m_photoIndex(embeddings, labels, personCount, task),
      m_photoCounts(RowVector::Zero(personCount))
{
    Matrix sums = Matrix::Zero(personCount, parameters.cohort.means.cols());
    for (int face = 0; face < getElementCount(labels); ++face) {
        sums.row(labels[face]) += embeddings.row(face);
        ++m_photoCounts[labels[face]];
    }
    m_templates = scaleEmbeddings(std::move(sums), parameters.cohort, task);
    m_scoreOffsets = parameters.openSet.computePhotoCountOffsets(m_photoCounts);
    m_calibration = {parameters.openSet, m_photoCounts};
    constexpr int minPersonCount = 10;
    if (personCount >= minPersonCount)
        calibrateOnOwnPeople(embeddings, labels, task);
}

EmbeddingGallery::EmbeddingGallery(QDataStream& stream, std::span<const int> labels, int personCount,
                                   const NeuralParameters& parameters)
    : m_parameters(&parameters), m_photoIndex(stream, labels, personCount, getColumnCount(parameters.cohort.means)),
      m_photoCounts(readMatrix(stream, 1, personCount)),
      m_templates{readMatrix(stream, personCount, getColumnCount(parameters.cohort.means)),
                  readMatrix(stream, 1, personCount)},
      m_scoreOffsets(readMatrix(stream, 1, personCount)),
      m_calibration(parameters.openSet, m_photoCounts, readMatrix(stream, 1, 1)(0, 0))
{
}

void EmbeddingGallery::write(QDataStream& stream) const
{
    m_photoIndex.write(stream);
    writeMatrix(stream, m_photoCounts);
    writeMatrix(stream, m_templates.embeddings);
    writeMatrix(stream, m_templates.scales);
    writeMatrix(stream, m_scoreOffsets);
    writeMatrix(stream, RowVector::Constant(1, m_calibration.getThresholdOffset()));
}

Matrix EmbeddingGallery::computeEvidence(const MatrixView& probes, const TaskContext& task) const
{
    Matrix evidence = computeNormalisedScores(scaleEmbeddings(probes, m_parameters->cohort, task), m_templates, task);
    evidence.rowwise() -= m_scoreOffsets;
    return evidence;
}

Matrix EmbeddingGallery::computeRankingScores(const MatrixView& probes, const Matrix& evidence,
                                              const TaskContext& task) const
{
    // Z-normalisation guards against strangers, but would rank a person with many look-alikes below them.
    Matrix scores =
        evidence.rowwise() + (m_scoreOffsets - m_parameters->openSet.computePhotoCountOffsets(m_photoCounts));
    if (m_photoIndex.isEmpty())
        return scores;
    // The nearest of many photos is nearer by chance alone.
    constexpr float photoCountSlope = 0.2F;
    const RowVector offsets = photoCountSlope * m_photoCounts.unaryExpr(&OpenSetModel::computeAveragingGain);
    return (scores + 2 * (m_photoIndex.computeSimilarities(probes, task).rowwise() - offsets)) / 3;
}

OpenSetCalibration EmbeddingGallery::getVerificationCalibration(int person) const
{
    return {m_parameters->openSet, m_photoCounts.segment(person, 1), m_calibration.getThresholdOffset()};
}

void EmbeddingGallery::calibrateOnOwnPeople(const MatrixView& embeddings, std::span<const int> labels,
                                            const TaskContext& task)
{
    // People count equally, so that one person with most of the photos does not decide.
    constexpr int maxProbeCount = 2000;
    const int personCount = getElementCount(m_photoCounts);
    std::vector<std::vector<int>> facesByPerson(personCount);
    for (int face = 0; face < getElementCount(labels); ++face)
        facesByPerson[labels[face]].push_back(face);
    std::vector<int> faces;
    for (const int person : subsampleEvenly(makeIndices(personCount), maxProbeCount))
        faces.append_range(subsampleEvenly(facesByPerson[person], std::max(1, maxProbeCount / personCount)));

    Matrix evidence = computeEvidence(gatherRows(embeddings, faces), task);
    // A person is no stranger to themselves, nor to someone whom their photos clearly match: a twin or a second name.
    constexpr float samePersonMargin = 0.07F;
    const float samePersonEvidence = m_calibration.getThreshold(OpenSetModel::referenceStrangerRate) + samePersonMargin;
    Eigen::Index firstProbe = 0;
    for (const auto personFaces :
         faces | std::views::chunk_by([&](int first, int second) { return labels[first] == labels[second]; })) {
        auto rows = evidence.middleRows(firstProbe, std::ssize(personFaces));
        const RowVector means = rows.colwise().mean();
        for (int person = 0; person < personCount; ++person) {
            if (person == labels[personFaces.front()] || means[person] > samePersonEvidence)
                rows.col(person).setConstant(-1);
        }
        firstProbe += rows.rows();
    }

    // Z-normalisation: some people resemble many others, and need more evidence. Half of each person's excess counts,
    // and less if it rests on few probes.
    RowVector tails(personCount);
    parallelFor(
        personCount,
        [&](int person) {
            const Eigen::VectorXf column = evidence.col(person);
            tails[person] = computeQuantile({column.begin(), column.end()}, 0.98);
        },
        task);
    const auto probeCount = static_cast<float>(faces.size());
    const RowVector excesses = 0.5F * probeCount / (probeCount + 200) * (tails.array() - tails.mean());
    m_scoreOffsets += excesses;

    // The evidence is that before Z-normalisation, which would flatter the probes that it was fitted on. It is measured
    // as far into the tail as leaves several probes beyond, so that a few mislabelled photos do not decide.
    constexpr double tailProbeCount = 10;
    const Eigen::VectorXf bestEvidence = evidence.rowwise().maxCoeff();
    m_calibration.tightenThresholds({bestEvidence.begin(), bestEvidence.end()},
                                    std::clamp(tailProbeCount / probeCount, 0.02, 0.3));
}

} // namespace ef
