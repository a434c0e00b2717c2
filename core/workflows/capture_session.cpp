#include "core/workflows/capture_session.h"

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

float computeSharpness(const Face& face)
{
    cv::Mat edges;
    cv::Laplacian(face.getCrop(), edges, CV_32F);
    return static_cast<float>(cv::norm(edges) / (cv::mean(face.getCrop())[0] + 1));
}

} // namespace

void CaptureSession::addFrame(const std::vector<TrackedFace>& faces)
{
    constexpr float minReacquisitionSimilarity = 0.8F;
    ++m_frameCount;
    auto target = m_trackId == 0 ? faces.begin() : std::ranges::find(faces, m_trackId, &TrackedFace::id);
    if (target == faces.end()) {
        // The track was lost. Only a face that closely matches an earlier frame may continue it.
        target = std::ranges::find_if(faces, [&](const TrackedFace& face) {
            return std::ranges::any_of(m_descriptors, [&](const RowVector& descriptor) {
                return descriptor.dot(face.descriptor) > minReacquisitionSimilarity;
            });
        });
    }
    if (target == faces.end())
        return;
    m_trackId = target->id;
    m_faces.push_back(target->face);
    m_descriptors.push_back(target->descriptor);
}

double CaptureSession::getProgress(qint64 elapsedMs) const
{
    return std::min(
        {1.0, static_cast<double>(elapsedMs) / durationMs, static_cast<double>(m_frameCount) / minFrameCount});
}

Faces CaptureSession::selectKeyFrames() const
{

    constexpr int maxKeyFrameCount = 16;
    if (getElementCount(m_faces) < minFrameCount)
        return {};
    RowVector sharpness(m_faces.size());
    std::ranges::transform(m_faces, sharpness.begin(), [](const FacePtr& face) { return computeSharpness(*face); });
    const std::vector<int> sharpIndices = findTopKIndices(sharpness, (3 * getElementCount(m_faces) + 3) / 4);

    Faces keyFrames;
    RowVector maxSimilarities = RowVector::Zero(getElementCount(sharpIndices));
    int next = 0;
    while (getElementCount(keyFrames) < maxKeyFrameCount && maxSimilarities.minCoeff(&next) < 0.995F) {
        keyFrames.push_back(m_faces[sharpIndices[next]]);
        for (int index = 0; index < getElementCount(sharpIndices); ++index)
            maxSimilarities[index] = std::max(
                maxSimilarities[index], m_descriptors[sharpIndices[index]].dot(m_descriptors[sharpIndices[next]]));
        maxSimilarities[next] = 1;
    }
    return keyFrames;
}

QString CaptureSession::getPrompt(double progress)
{
    const std::array prompts{QObject::tr("Look at the camera"), QObject::tr("Turn a little to your left"),
                             QObject::tr("Now a little to your right")};
    return prompts[std::clamp(static_cast<int>(progress * prompts.size()), 0, getElementCount(prompts) - 1)];
}

} // namespace ef
