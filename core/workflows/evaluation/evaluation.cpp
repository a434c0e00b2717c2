#include "core/workflows/evaluation/evaluation.h"

#include "core/base/error.h"
#include "core/recognition/cohort_matching.h"
#include "core/recognition/near_duplicates.h"
#include "core/storage/model_cache.h"
#include "core/workflows/sample.h"

namespace ef {
namespace {

/// For each probe, whether the training photos hold a near-copy of it.
std::vector<bool> findDuplicatedProbes(const Gallery& train, const Gallery& probes, const TaskContext& task)
{
    Gallery combined = train;
    combined.faces.insert(combined.faces.end(), probes.faces.begin(), probes.faces.end());
    combined.labels.insert(combined.labels.end(), probes.labels.begin(), probes.labels.end());
    const std::vector<int> groups = groupNearDuplicates(combined, task);
    std::vector<bool> isDuplicated(probes.getFaceCount());
    for (int row = 0; row < probes.getFaceCount(); ++row)
        isDuplicated[row] = groups[train.getFaceCount() + row] < train.getFaceCount();
    return isDuplicated;
}

MethodResult countResults(Method method, const Matrix& scores, const Evaluation& evaluation,
                          const std::vector<bool>& isDuplicated)
{
    MethodResult result{.method = method, .perPerson = std::vector<AccuracyCounter>(scores.cols())};
    int row = 0;
    for (int index = 0; index < getElementCount(evaluation.trueLabels); ++index) {
        const int trueLabel = evaluation.trueLabels[index];
        const bool hasFace = evaluation.split.test[index].face != nullptr;
        const std::vector<int> best = hasFace ? findTopKIndices(scores.row(row), 5) : std::vector{-1};
        result.predictions.push_back(best.front());
        result.top1.addResult(best.front() == trueLabel);
        result.top5.addResult(std::ranges::count(best, trueLabel) > 0);
        result.perPerson[trueLabel].addResult(best.front() == trueLabel);
        if (!hasFace || !isDuplicated[row++])
            result.withoutDuplicates.addResult(best.front() == trueLabel);
    }
    result.classification =
        computeClassificationReport(evaluation.trueLabels, result.predictions, getColumnCount(scores));
    return result;
}

VerdictCounts countVerdicts(const ProbeScores& assessment, const Gallery& probes, int photoCount, float threshold)
{
    VerdictCounts counts;
    for (int probe = 0; probe < probes.getFaceCount(); ++probe) {
        const int best = findTopKIndices(assessment.scores.row(probe), 1).front();
        if (assessment.isFace(probe) && assessment.normalisedScores(probe, best) > threshold)
            ++(best == probes.labels[probe] ? counts.namedCorrectly : counts.namedWrongly);
    }
    counts.unknown = photoCount - counts.namedCorrectly - counts.namedWrongly;
    return counts;
}

/// The sample's people, except those who are among the strangers under test.
CohortLoader createCohortLoader(const Faces& impostors)
{
    return [impostors](const Framing& framing, const TaskContext& task) {
        const Gallery cohort = loadSampleCohort(framing, task);
        const int count = getElementCount(impostors);
        return impostors.empty() ? cohort : excludeFromCohort(cohort, {impostors, makeIndices(count), count}, task);
    };
}

/// Without real strangers, every fifth person is one, against fits that leave them out.
void simulateImpostors(Evaluation& evaluation, const TaskContext& task)
{
    const Library& library = *evaluation.split.train;
    const auto isImpostor = [&](const FaceRecord& record) {
        return library.getPersonNames().indexOf(record.person) % 5 == 1;
    };
    std::vector<FaceRecord> trainingRecords = library.getRecords();
    std::erase_if(trainingRecords, isImpostor);
    std::vector<FaceRecord> matedRecords = evaluation.split.test;
    std::erase_if(matedRecords, isImpostor);
    Faces impostors;
    for (const FaceRecord& record : evaluation.split.test) {
        if (record.face && isImpostor(record))
            impostors.push_back(record.face);
    }
    if (impostors.empty() || matedRecords.empty())
        return;
    const ModelCache models(createCohortLoader(impostors),
                            std::make_shared<Library>(library.getHeader(), trainingRecords));
    const Gallery probes = selectProbes(matedRecords, models.getLibrary());
    for (MethodResult& result : evaluation.methods) {
        const RecogniserPtr recogniser = models.getRecogniser(result.method, task);
        result.errorRates =
            measureErrorRates(recogniser->assess(probes.faces, task), probes.labels, getElementCount(matedRecords),
                              recogniser->assess(impostors, task),
                              recogniser->getCalibration().getThreshold(library.getSettings().strangerRate));
    }
}

void testMethods(Evaluation& evaluation, const ModelCache& models, const std::vector<Method>& methods,
                 FitPurpose purpose, const TaskContext& task)
{
    const Library& library = models.getLibrary();
    const Faces& impostors = evaluation.split.impostors;
    const int photoCount = getElementCount(evaluation.trueLabels);
    const Gallery probes = selectProbes(evaluation.split.test, library);
    const std::vector<bool> isDuplicated = findDuplicatedProbes(library.getGallery(), probes, task);
    for (const Method method : methods) {
        const RecogniserPtr recogniser = models.getRecogniser(method, task);
        task.reportProgress(QObject::tr("Testing %1").arg(method->name));
        const ProbeScores assessment = recogniser->assess(probes.faces, task);
        MethodResult& result =
            evaluation.methods.emplace_back(countResults(method, assessment.scores, evaluation, isDuplicated));
        if (purpose == FitPurpose::Ranking)
            continue;
        const float threshold = recogniser->getCalibration().getThreshold(library.getSettings().strangerRate);
        result.verdicts = countVerdicts(assessment, probes, photoCount, threshold);
        if (!impostors.empty())
            result.errorRates = measureErrorRates(assessment, probes.labels, photoCount,
                                                  recogniser->assess(impostors, task), threshold);
    }
}

} // namespace

int Evaluation::findBestComponentCount() const
{
    return sweep.empty() || !sweep.front().validation
               ? 0
               : std::ranges::max(sweep, {}, &SweepPoint::validation).componentCount;
}

Evaluation evaluate(Split split, const EvaluationOptions& options, const TaskContext& task)
{
    Evaluation evaluation;
    evaluation.split = std::move(split);
    const Faces& impostors = evaluation.split.impostors;
    const Library& library = *evaluation.split.train;
    const Settings& settings = library.getSettings();
    for (const FaceRecord& record : evaluation.split.test) {
        evaluation.trueLabels.push_back(static_cast<int>(library.getPersonNames().indexOf(record.person)));
        evaluation.trainingOverlapCount += record.face && library.findFaceIndex(*record.face) >= 0 ? 1 : 0;
    }

    const bool usesAllWeights =
        options.isFull || options.runsLadder ||
        std::ranges::contains(options.methods, MethodInput::AllWeights, &MethodDescriptor::input);
    const FitPurpose purpose = options.isFull || !impostors.empty() ? FitPurpose::Decisions : FitPurpose::Ranking;
    const ModelCache models(
        createCohortLoader(impostors), evaluation.split.train,
        {.componentCount = usesAllWeights ? 0 : settings.componentCount + settings.droppedCount, .purpose = purpose});
    evaluation.space = models.getEigenspace(task);
    evaluation.componentCount = std::min(settings.componentCount, evaluation.space->getComponentCount());
    evaluation.explainedVariance = evaluation.space->getCumulativeVarianceRatio(evaluation.componentCount);
    testMethods(evaluation, models, options.methods, purpose, task);

    Experiments experiments(evaluation.split, evaluation.space, task);
    if (options.isFull) {
        if (impostors.empty())
            simulateImpostors(evaluation, task);
        const Method classifier =
            std::ranges::contains(options.methods, getClassifierMethod()) ? getClassifierMethod() : getBaselineMethod();
        evaluation.sweepMethod = settings.method == getBaselineMethod() ? getBaselineMethod() : classifier;
        evaluation.sweep = experiments.sweepComponents(evaluation.sweepMethod);
        evaluation.ablations = experiments.runAblations(classifier);
    }
    if (options.runsLadder)
        evaluation.ladder = experiments.runLadder();
    if (options.measuresPairs)
        evaluation.pairs =
            computePairDistances(library.getGallery(), settings.selectComponents(evaluation.space->weights), task);
    return evaluation;
}

} // namespace ef
