#include "app/cli/commands.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/storage/model_cache.h"
#include "core/workflows/evaluation/report.h"
#include "core/workflows/library_access.h"

#include <QFileInfo>

#include <ranges>

namespace ef::cli {
namespace {

LibraryPtr loadTrainingLibrary(const CommandContext& context, const QString& path, RegionPolicy region)
{
    const auto getSettings = [&](const Framing& framing) {
        return context.applySettingOverrides(getDefaultSettings(framing));
    };
    const Settings settings = getSettings({});
    if (QFileInfo(path).isFile()) {
        const LibraryPtr stored = openLibrary(path, context.getTask());
        return applyEdit(*stored, {.settings = context.applySettingOverrides(stored->getSettings())}).library;
    }
    const DirectoryScan scan = scanDirectory(path, context.getTask(), context.getLayoutOption());
    checkScanFits(scan, settings.method);
    const ImportResult import =
        importPhotos(scan, nullptr,
                     {.region = getRegionPolicy(settings.pixels) == RegionPolicy::Keep ? RegionPolicy::Keep : region,
                      .getMethod = [&](const Framing& framing) { return getSettings(framing).method; }},
                     context.getTask());
    reportSkipped(import.skipped);
    if (import.precroppedCount > 0)
        printDiagnostic(import.formatSummary());
    return createLibraryFromImport(import, getSettings(import.framing), path);
}

QStringList formatMethodResult(const MethodResult& result)
{
    const auto [low, high] = result.top1.getConfidenceInterval();
    const ClassMetrics& average = result.classification.macroAverage;
    const QString indent(9, ' ');
    QStringList lines{
        QObject::tr("%1 %2 right (%3 to %4), %5 in the top five, %6 without near-copies")
            .arg(result.method->name.leftJustified(8), formatPercent(result.top1.getAccuracy()), formatPercent(low),
                 formatPercent(high), formatPercent(result.top5.getAccuracy()),
                 formatPercent(result.withoutDuplicates.getAccuracy())),
        indent + QObject::tr("Precision %1, recall %2, F1 %3")
                     .arg(formatPercent(average.precision), formatPercent(average.recall), formatPercent(average.f1))};
    if (const auto& verdicts = result.verdicts)
        lines << indent + QObject::tr("Identify would name %1 rightly and %2 wrongly, and leave %3 unknown")
                              .arg(verdicts->namedCorrectly)
                              .arg(verdicts->namedWrongly)
                              .arg(verdicts->unknown);
    if (const auto& rates = result.errorRates) {
        lines << indent +
                     QObject::tr(
                         "With strangers, it names %1 of the enrolled rightly and %2 of strangers; equal error rate %3")
                         .arg(formatPercent(1 - rates->current.fnir), formatPercent(rates->current.fpir),
                              formatPercent(rates->equalErrorRate));
    }
    return lines;
}

QString formatReport(const Evaluation& evaluation)
{
    QStringList lines{formatSampleSizes(evaluation), formatSettings(evaluation)};
    for (const MethodResult& result : evaluation.methods)
        lines << formatMethodResult(result);
    lines << QObject::tr("%1 eigenfaces explain %2 of the variance.")
                 .arg(evaluation.componentCount)
                 .arg(formatPercent(evaluation.explainedVariance));
    for (const SweepPoint& point : evaluation.sweep) {
        lines << QObject::tr("%1 at K = %2: %3 training, %4 validation, %5 test")
                     .arg(evaluation.sweepMethod->name, QString::number(point.componentCount),
                          formatPercent(point.training),
                          point.validation ? formatPercent(*point.validation) : QObject::tr("no"),
                          formatPercent(point.test));
    }
    for (const ExperimentResult& ablation : evaluation.ablations)
        lines << ablation.name + ": " + formatPercent(ablation.accuracy);
    for (const auto& [index, rung] : std::views::enumerate(evaluation.ladder)) {
        const QString details =
            usesEigenspace(rung.settings.method) ? QString(" (K = %1)").arg(rung.settings.componentCount) : QString();
        lines << QObject::tr("Rung %1, %2: %3")
                     .arg(QString::number(index + 1), rung.name + details, formatPercent(rung.accuracy));
    }
    for (const auto& [index, fold] : std::views::enumerate(evaluation.folds))
        lines << QObject::tr("Fold %1: %2 of %3")
                     .arg(QString::number(index + 1), formatPercent(fold.getAccuracy()),
                          formatCount(fold.probeCount, Noun::Photo));
    if (const auto& pairs = evaluation.pairs) {
        lines << QObject::tr("Pairs at K = %1: equal error rate %2 at a distance of %3.")
                     .arg(pairs->componentCount)
                     .arg(formatPercent(pairs->computeEqualErrorRate()))
                     .arg(pairs->findEqualErrorPoint().threshold);
    }
    return lines.join('\n');
}

} // namespace

void runEvaluate(CommandContext& context)
{
    const bool isFull = context.hasOption("full");
    const bool variesSettings = isFull || context.hasOption("ladder");
    const int foldCount = context.getIntOption("folds", 2, 100, 0);
    const unsigned seed = context.getIntOption("seed", 0, 1'000'000'000, 0);
    if (context.hasOption("csv"))
        checkOutputPath(context.getTextOption("csv"), OutputFormat::Csv);
    const QStringList directories = context.hasOption("test")
                                        ? QStringList{context.getArgument(0), context.getTextOption("test")}
                                        : findTrainTestDirectories(context.getArgument(0));
    const LibraryPtr library = loadTrainingLibrary(context, directories.value(0, context.getArgument(0)),
                                                   variesSettings ? RegionPolicy::Keep : RegionPolicy::Skip);
    const RegionPolicy region = variesSettings ? RegionPolicy::Keep : getRegionPolicy(library->getSettings().pixels);
    Split split = directories.isEmpty() ? getValueOrThrow(tryCreateHoldoutSplit(*library, seed, context.getTask()))
                                        : createDirectorySplit(library, directories[1], region, context.getTask());
    reportSkipped(split.skipped);
    if (context.hasOption("strangers")) {
        const ImportResult import =
            importPhotos(listPhotos(context.getTextOption("strangers"), context.getTask()), library.get(),
                         getProbeImportOptions(*library, region), context.getTask());
        reportSkipped(import.skipped);
        for (const FaceRecord& record : import.records)
            split.impostors.push_back(record.face);
    }
    const std::vector<Method> methods =
        isFull ? listUsableMethods(split.train->getSettings().method, split.train->getGallery().countFacesPerPerson())
               : std::vector{library->getSettings().method};
    Evaluation evaluation =
        evaluate(std::move(split), {methods, isFull, context.hasOption("ladder"), context.hasOption("pairs")},
                 context.getTask());
    if (foldCount > 0)
        evaluation.folds = crossValidate(*library, methods.front(), foldCount, seed, context.getTask());
    reportComponentLimit(context, evaluation.componentCount);
    if (evaluation.trainingOverlapCount > 0)
        printDiagnostic(formatOverlapWarning(evaluation));
    context.print(toJson(evaluation), formatReport(evaluation));
    if (context.hasOption("csv"))
        writeOutputFile(context.getTextOption("csv"), OutputFormat::Csv, toCsv(evaluation));
}

} // namespace ef::cli
