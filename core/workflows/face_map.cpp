#include "core/workflows/face_map.h"

#include "core/linalg/linear_algebra.h"

namespace ef {

FaceMap::FaceMap(const ModelCache& models, Method method, const TaskContext& task)
    : m_recogniser(models.getRecogniser(method, task)), m_coordinates(m_recogniser->projectGallery(task))
{
    constexpr int maxSampleCount = 10'000;
    const std::vector<int> sample = subsampleEvenly(makeIndices(getRowCount(m_coordinates)), maxSampleCount);
    const EigenspacePtr space = models.getEigenspace(task);
    Matrix joint(sample.size(), m_coordinates.cols() + space->weights.cols());
    joint.leftCols(m_coordinates.cols()) = gatherRows(m_coordinates, sample);
    joint.rightCols(space->weights.cols()) = gatherRows(space->weights, sample);
    m_mean = joint.colwise().mean();
    joint.rowwise() -= m_mean;
    m_covariance = Matrix::Zero(m_coordinates.cols(), joint.cols());
    addTransposedProduct(m_covariance, joint.leftCols(m_coordinates.cols()), joint, task);
}

RowVector FaceMap::projectFace(const FacePtr& face) const
{
    return m_recogniser->projectFaces({face}, {});
}

FaceMap::Estimate FaceMap::estimateFaceAt(const std::array<int, 2>& axes, const std::array<float, 2>& position) const
{
    const Matrix crossCovariance = gatherRows(m_covariance, {axes[0], axes[1]});
    Matrix covariance = crossCovariance(Eigen::all, axes);
    // The same axis may be chosen twice.
    covariance.diagonal().array() += 1e-4F * covariance.trace() + 1e-12F;
    const RowVector offset{{position[0] - m_mean[axes[0]], position[1] - m_mean[axes[1]]}};
    const RowVector joint = m_mean + multiplyMatrices(solveSymmetric(covariance, offset), crossCovariance);
    return {joint.head(m_coordinates.cols()), joint.tail(joint.size() - m_coordinates.cols())};
}

} // namespace ef
