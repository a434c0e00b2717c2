#include "core/workflows/evaluation/experiments.h"

#include "core/recognition/near_duplicates.h"
#include "core/storage/model_cache.h"
#include "core/subspace/subspace_operations.h"
#include "core/workflows/sample.h"

#include <set>

namespace ef {

namespace {

AccuracyCounter measureAccuracy(const Recogniser& recogniser, const std::vector<FaceRecord>& records,
                                const Library& library, const TaskContext& task)
{
    const Gallery probes = selectProbes(records, library);
    const Matrix scores = recogniser.computeScores(probes.faces, task);
    AccuracyCounter counter{0, getElementCount(records)};
    for (int probe = 0; probe < probes.getFaceCount(); ++probe)
        counter.correctCount += findTopKIndices(scores.row(probe), 1).front() == probes.labels[probe] ? 1 : 0;
    return counter;
}

RecogniserPtr fitForRanking(const Library& library, const Settings& settings, const EigenspacePtr& space,
                            const TaskContext& task)
{
    return settings.method->fit({library.getGallery(), settings, FitPurpose::Ranking, [&] { return space; },
                                 [&] { return loadSampleCohort(library.getFraming(), task); }},
                                task);
}

/// A space whose weights are whitened, for a method that does not whiten them itself.
EigenspacePtr whitenEigenspace(const Eigenspace& space)
{
    auto whitened = std::make_shared<Eigenspace>(space);
    const RowVector scales = computeWhiteningScales(space.variances, getRowCount(space.weights));
    whitened->basis.array().colwise() *= scales.transpose().array();
    whitened->weights.array().rowwise() *= scales.array();
    whitened->variances.array() *= scales.array().square();
    return whitened;
}

} // namespace

Experiments::Experiments(const Split& split, const EigenspacePtr& space, const TaskContext& task)
    : m_split(split), m_task(task), m_spaces{space}
{
}

EigenspacePtr Experiments::getEigenspace(const Settings& settings)
{
    const Library& library = *m_split.train;
    const int componentCount = settings.componentCount + settings.droppedCount;
    for (const EigenspacePtr& space : m_spaces) {
        if (space->settings == settings.pixels &&
            (space->getComponentCount() >= componentCount || space == m_spaces.front()))
            return space;
    }
    // Only the library's own space and the latest are used again.
    m_spaces.resize(1);
    return m_spaces.emplace_back(
        std::make_shared<Eigenspace>(fitEigenspace(library.getGallery().faces, settings.pixels, library.getFraming(),
                                                   componentCount, m_task.copyWithoutProgress())));
}

ExperimentResult Experiments::measure(const QString& name, Settings settings)
{
    const TaskContext task = m_task.copyWithoutProgress();
    EigenspacePtr space = getEigenspace(settings);
    settings.componentCount = std::min(settings.componentCount, space->getComponentCount());
    if (settings.whiten && settings.method == getBaselineMethod())
        space = whitenEigenspace(*space);
    const RecogniserPtr recogniser = fitForRanking(*m_split.train, settings, space, task);
    return {name, settings, measureAccuracy(*recogniser, m_split.test, *m_split.train, task).getAccuracy()};
}

std::vector<SweepPoint> Experiments::sweepComponents(Method method)
{
    const Library& library = *m_split.train;
    const TaskContext task = m_task.copyWithoutProgress();
    const EigenspacePtr space = m_spaces.front();
    const Expected<Split> inner = tryCreateHoldoutSplit(library, 1, task);
    const EigenspacePtr innerSpace = inner ? ModelCache(loadSampleCohort, inner->train).getEigenspace(task) : nullptr;
    const std::vector<FaceRecord> trainingSample = subsampleEvenly(library.getRecords(), 1500);
    Settings settings = library.getSettings();
    settings.method = method;
    std::set<int> componentCounts;
    for (const int count : {1, 2, 5, 10, 20, 40, 80, 150, 250, 400, settings.componentCount})
        componentCounts.insert(std::min(count, space->getComponentCount()));
    componentCounts.erase(0);

    std::vector<SweepPoint> sweep;
    for (const int count : componentCounts) {
        m_task.reportProgress(QObject::tr("Trying each K"), getElementCount(sweep), getElementCount(componentCounts));
        settings.componentCount = count;
        const RecogniserPtr recogniser = fitForRanking(library, settings, space, task);
        SweepPoint point{count,
                         measureAccuracy(*recogniser, trainingSample, library, task).getAccuracy(),
                         {},
                         measureAccuracy(*recogniser, m_split.test, library, task).getAccuracy()};
        if (inner)
            point.validation = measureAccuracy(*fitForRanking(*inner->train, settings, innerSpace, task), inner->test,
                                               *inner->train, task)
                                   .getAccuracy();
        sweep.push_back(point);
    }
    return sweep;
}

std::vector<ExperimentResult> Experiments::runAblations(Method method)
{
    Settings base = m_split.train->getSettings();
    base.method = method;
    base.whiten = base.whiten && method->usesWhitening;
    std::vector<ExperimentResult> results;
    const auto measureChange = [&](const QString& name, const std::function<void(Settings&)>& change) {
        m_task.reportProgress(QObject::tr("Switching steps off in turn"), getElementCount(results), 5);
        Settings settings = base;
        change(settings);
        if (results.empty() || settings != base)
            results.push_back(measure(name, settings));
    };
    measureChange(QObject::tr("Every step"), [](Settings&) {});
    if (base.pixels.alignment != Alignment::None)
        measureChange(QObject::tr("No alignment"),
                      [](Settings& settings) { settings.pixels.alignment = Alignment::Box; });
    measureChange(QObject::tr("No equalisation"), [](Settings& settings) { settings.pixels.equalise = false; });
    measureChange(QObject::tr("No whitening"), [](Settings& settings) { settings.whiten = false; });
    measureChange(QObject::tr("Nearest photo, no SVM"),
                  [](Settings& settings) { settings.method = getBaselineMethod(); });
    return results;
}

std::vector<ExperimentResult> Experiments::runLadder()
{
    constexpr int naiveComponentCount = 2000;
    constexpr int rungCount = 10;
    const Library& library = *m_split.train;
    const std::vector<Method> methods = listUsableMethods(nullptr, library.getGallery().countFacesPerPerson());
    Settings settings{getBaselineMethod(),
                      {library.getSettings().pixels.side, Alignment::None, false},
                      naiveComponentCount,
                      0,
                      false};
    std::vector<ExperimentResult> rungs;
    const auto addRung = [&](const QString& name) {
        m_task.reportProgress(QObject::tr("Climbing the ladder"), getElementCount(rungs), rungCount);
        rungs.push_back(measure(name, settings));
    };
    addRung(QObject::tr("Whole photo"));
    settings.pixels.alignment = Alignment::TwoEyes;
    addRung(QObject::tr("Align the eyes"));
    // A small library's rank may be below the usual K, which would make this rung change nothing.
    settings.componentCount = std::clamp(rungs.back().settings.componentCount / 2, 1, Settings().componentCount);
    addRung(QObject::tr("Smaller K"));
    settings.pixels.equalise = true;
    addRung(QObject::tr("Equalise"));
    settings.whiten = true;
    addRung(QObject::tr("Whiten"));
    if (std::ranges::contains(methods, getClassifierMethod())) {
        settings.method = getClassifierMethod();
        addRung(QObject::tr("SVM"));
    }
    settings.pixels.alignment = Alignment::FiveLandmarks;
    addRung(QObject::tr("Five landmarks"));
    for (const Method method : methods) {
        if (method->input == MethodInput::LeadingWeights)
            continue;
        settings.method = method;
        settings.componentCount = getStoredComponentCount(library.getFaceCount());
        addRung(method->name);
    }
    return rungs;
}

std::vector<AccuracyCounter> crossValidate(const Library& library, Method method, int foldCount, unsigned seed,
                                           const TaskContext& task)
{
    const Gallery& gallery = library.getGallery();
    const std::vector<int> folds =
        assignGroupedFolds(gallery, groupNearDuplicates(gallery, task), foldCount, seed, true);
    std::vector<std::set<int>> foldsByPerson(gallery.personCount);
    for (int face = 0; face < gallery.getFaceCount(); ++face)
        foldsByPerson[gallery.labels[face]].insert(folds[face]);
    std::vector<AccuracyCounter> accuracies;
    for (int fold = 0; fold < foldCount; ++fold) {
        task.reportProgress(QObject::tr("Cross-validating"), fold, foldCount);
        const auto isTested = [&](int face) {
            return folds[face] == fold && foldsByPerson[gallery.labels[face]].size() > 1;
        };
        const Split split = splitLibrary(library, isTested);
        if (split.test.empty())
            continue;
        const ModelCache models(loadSampleCohort, split.train, {.purpose = FitPurpose::Ranking});
        accuracies.push_back(
            measureAccuracy(*models.getRecogniser(method, task.copyWithoutProgress()), split.test, *split.train, task));
    }
    return accuracies;
}

} // namespace ef
