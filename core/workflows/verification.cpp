#include "core/workflows/verification.h"

#include "core/recognition/cohort_matching.h"
#include "core/recognition/weight_distance.h"
#include "core/workflows/sample.h"

namespace ef {

namespace {

MatchDecision decideVerification(const Calibration& calibration, float score, double strangerRate)
{
    // A weak method scores many genuine pairs as low as strangers, and then has no grounds for "no".
    constexpr float maxNonMatchConfidence = 0.2F;
    const MatchDecision decision = calibration.decideMatch(score, strangerRate);
    return decision == MatchDecision::NonMatch && calibration.computeConfidence(score) > maxNonMatchConfidence
               ? MatchDecision::Uncertain
               : decision;
}

/// Turk and Pentland's rule, against the nearest of `references`. `referenceWeights` has a row for each.
Verification verifyByDistance(const ModelCache& models, const FacePtr& face, const Faces& references,
                              const Matrix& referenceWeights, const VerifyOptions& options, const TaskContext& task)
{
    const Settings& settings = models.getLibrary().getSettings();
    const RowVector weights = settings.selectComponents(models.getEigenspace(task)->computeWeights({face}, task));
    int nearest = 0;
    const float distance =
        computeWeightDistances(weights, settings.selectComponents(referenceWeights)).minCoeff(&nearest);
    const RecogniserPtr recogniser = models.getRecogniser(options.method, task);
    const Calibration& calibration = recogniser->getCalibration();
    const float threshold =
        options.distanceThreshold.value_or(convertScoreToDistance(calibration.getThreshold(settings.strangerRate)));
    const float score = convertDistanceToScore(distance);
    MatchDecision decision = distance <= threshold ? MatchDecision::Match : MatchDecision::NonMatch;
    if (decision == MatchDecision::NonMatch && !options.distanceThreshold)
        decision = decideVerification(calibration, score, settings.strangerRate);
    return {options.method,
            decision,
            score - convertDistanceToScore(threshold),
            calibration.computeConfidence(score),
            WeightDistance{getElementCount(weights), distance, threshold},
            references[nearest]};
}

/// Verifies `probe` against a library of `others` and one new person, who has the photo `enrolled`.
Verification verifyAgainstPhoto(const LibraryHeader& header, const Gallery& others, const FacePtr& enrolled,
                                const FacePtr& probe, const VerifyOptions& options, const TaskContext& task)
{
    const QString name = "reference";
    std::vector<FaceRecord> records{{1, name, enrolled}};
    for (int index = 0; index < others.getFaceCount(); ++index)
        records.push_back({index + 2, QString::number(others.labels[index]), others.faces[index]});
    return verify(ModelCache(loadSampleCohort, std::make_shared<Library>(header, std::move(records))), name, probe,
                  options, task);
}

} // namespace

Verification verify(const ModelCache& models, const QString& name, const FacePtr& face, const VerifyOptions& options,
                    const TaskContext& task)
{
    const Library& library = models.getLibrary();
    const int person = library.requirePerson(name);
    const std::vector<int>& indices = library.getFaceIndices(person);
    const Faces references = gatherElements(library.getGallery().faces, indices);
    if (options.method == getBaselineMethod())
        return verifyByDistance(models, face, references, gatherRows(models.getEigenspace(task)->weights, indices),
                                options, task);

    const double strangerRate = library.getSettings().strangerRate;
    const RecogniserPtr recogniser = models.getRecogniser(options.method, task);
    const ProbeScores assessment = recogniser->assess({face}, task);
    const CalibrationPtr calibration = recogniser->getVerificationCalibration(person);
    const float threshold = calibration->getThreshold(strangerRate);
    float score = assessment.normalisedScores(0, person);
    // However similar to this person a face is, it is not theirs if it is more similar to another.
    int best = 0;
    if (const float deficit = assessment.scores.row(0).maxCoeff(&best) - assessment.scores(0, person); deficit > 0)
        score = std::min(score, threshold - deficit);
    Verification result{options.method,
                        decideVerification(*calibration, score, strangerRate),
                        score - threshold,
                        calibration->computeConfidence(score),
                        {},
                        references.front()};
    const bool isSomeoneElse =
        best != person && recogniser->getCalibration().decideMatch(assessment.normalisedScores(0, best),
                                                                   strangerRate) == MatchDecision::Match;
    if (isSomeoneElse) {
        result.decision = MatchDecision::NonMatch;
        result.confidence =
            std::min(result.confidence,
                     1 - recogniser->getCalibration().computeConfidence(assessment.normalisedScores(0, best)));
    }
    if (!assessment.isFace(0))
        result = {options.method, MatchDecision::NonMatch, std::min(result.margin, -1.0F), 0, {}, references.front()};
    return result;
}

Verification comparePair(const ModelCache& models, const FacePtr& first, const FacePtr& second,
                         const VerifyOptions& options, const TaskContext& task)
{
    if (options.method == getBaselineMethod())
        return verifyByDistance(models, first, {second}, models.getEigenspace(task)->computeWeights({second}, task),
                                options, task);

    const Library& library = models.getLibrary();
    // A discriminant or a classifier needs other people to tell the pair from.
    const Gallery others = usesEigenspace(options.method)
                               ? excludeFromCohort(library.getGallery(), {{first, second}, {0, 1}, 2}, task)
                               : Gallery();
    const Verification forward = verifyAgainstPhoto(library.getHeader(), others, second, first, options, task);
    const Verification backward = verifyAgainstPhoto(library.getHeader(), others, first, second, options, task);
    Verification result = forward;
    result.margin = (forward.margin + backward.margin) / 2;
    result.confidence = (forward.confidence + backward.confidence) / 2;
    if (result.margin > 0)
        result.decision = MatchDecision::Match;
    else if (forward.decision != MatchDecision::NonMatch || backward.decision != MatchDecision::NonMatch)
        result.decision = MatchDecision::Uncertain;
    return result;
}

} // namespace ef
