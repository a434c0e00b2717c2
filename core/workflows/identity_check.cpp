#include "core/workflows/identity_check.h"

#include "core/recognition/embedding_gallery.h"
#include "core/workflows/verification.h"

namespace ef {

std::vector<MatchDecision> compareEmbeddings(const Matrix& references, const Matrix& probes, const TaskContext& task)
{
    const EmbeddingGallery gallery(references, std::vector(references.rows(), 0), 1, getNeuralParameters(), task);
    const Matrix evidence = gallery.computeEvidence(probes, task);
    std::vector<MatchDecision> decisions;
    for (const float score : evidence.reshaped())
        decisions.push_back(gallery.getCalibration().decideMatch(score, Settings().strangerRate));
    return decisions;
}

bool isPlainlySomeoneElse(const ModelCache& models, const QString& person, const Faces& faces, const TaskContext& task)
{
    const Library& library = models.getLibrary();
    const Method method = library.getSettings().method;
    std::vector<MatchDecision> decisions;
    if (isEmbeddingAvailable() && method->input != MethodInput::Embedding) {
        // Fitting the neural method would embed the whole library, so only this person's faces are embedded.
        constexpr int maxReferenceCount = 30;
        const Faces references =
            gatherElements(library.getGallery().faces,
                           subsampleEvenly(library.getFaceIndices(library.requirePerson(person)), maxReferenceCount));
        const auto embedFaces = [&](const Faces& group) {
            return computeEmbeddings(group, [&](int) { return chooseMirrorAveraging(getElementCount(group)); }, task);
        };
        decisions = compareEmbeddings(embedFaces(references), embedFaces(faces), task);
    } else {
        for (const FacePtr& face : faces)
            decisions.push_back(verify(models, person, face, {.method = method}, task).decision);
    }
    return 2 * std::ranges::count(decisions, MatchDecision::NonMatch) > getElementCount(decisions);
}

} // namespace ef
