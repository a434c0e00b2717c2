#include "app/cli/commands.h"
#include "core/base/text.h"
#include "core/storage/model_cache.h"
#include "core/workflows/album/layout_guess.h"
#include "core/workflows/export.h"
#include "core/workflows/import.h"
#include "core/workflows/library_access.h"
#include "core/workflows/sample.h"

#include <QFileInfo>
#include <QScopeGuard>

#include <csignal>

namespace ef::cli {

void fitAndStore(const CommandContext& context, const LibraryPtr& library, const QString& path)
{
    const TaskContext& task = context.getTask();
    const ModelCache models(loadSampleCohort, library, {.file = path});
    try {
        models.prepare(task);
        if (context.hasOption("components"))
            reportComponentLimit(context, models.getEigenspace(task)->getComponentCount());
    } catch (const std::exception& error) {
        throw Error(ErrorCode::FitFailed,
                    QObject::tr("The faces are saved in %1, but fitting failed: %2").arg(path, getErrorMessage(error)));
    }
    try {
        models.store();
    } catch (const Error& error) {
        printDiagnostic(
            QObject::tr("The faces are saved, but the fitted models are not: %1").arg(getErrorMessage(error)));
    }
}

void checkDirectoryIsWritable(const QString& path)
{
    const QFileInfo directory(QFileInfo(path).absolutePath());
    if (!directory.isDir() || !directory.isWritable())
        throw Error(ErrorCode::PermissionDenied,
                    (directory.isDir() ? QObject::tr("Cannot write %1: its folder is read-only.")
                                       : QObject::tr("Cannot write %1: its folder does not exist."))
                        .arg(path));
}

namespace {

std::atomic<int> deferredSignal{0};

/// Defers SIGINT and SIGTERM until the temporary file, which holds faces, is deleted or has become the library.
void runDeferringSignals(const std::function<void(const TaskContext&)>& write, const TaskContext& task)
{
    const auto deferSignal = [](int number) { deferredSignal = number; };
    const auto interruptHandler = std::signal(SIGINT, deferSignal);
    const auto terminateHandler = std::signal(SIGTERM, deferSignal);
    const auto restoreHandlers = qScopeGuard([&] {
        std::signal(SIGINT, interruptHandler);
        std::signal(SIGTERM, terminateHandler);
        if (deferredSignal != 0)
            std::raise(deferredSignal);
    });
    write({[&](const Progress& progress) {
        if (deferredSignal != 0 && (deferredSignal == SIGINT ? interruptHandler : terminateHandler) != SIG_IGN)
            throw Cancelled{};
        task.onProgress(progress);
    }});
}

/// In the layout that --layout gives, or else the one that the paths suggest, unless the faces contradict it.
DirectoryScan scanForTraining(const CommandContext& context, Method method)
{
    const QString directory = context.getArgument(0);
    if (context.hasOption("layout"))
        return scanDirectory(directory, context.getTask(), context.getLayoutOption());
    const DirectoryScan listing = scanDirectory(directory, context.getTask(), PhotoLayout::Album);
    DirectoryScan scan = labelPhotos(listing, directory, {});
    const auto [layout, reason] = guessLayout(scan, method->input == MethodInput::Embedding, context.getTask());
    if (reason.isEmpty())
        return scan;
    if (layout == PhotoLayout::Album)
        throw Error(ErrorCode::InvalidArgument,
                    QObject::tr("The layout of %1 is ambiguous. %2\nUse the scan command for an album, or give "
                                "--layout folders, names, person or files.")
                        .arg(directory, reason));
    printDiagnostic(
        QObject::tr("%1 Using --layout %2; give another to change that.").arg(reason, getLayoutName(layout)));
    return labelPhotos(listing, directory, layout);
}

/// Completes the request with what train and enroll share, runs it and prints the result.
void runImport(const CommandContext& context, ImportRequest request)
{
    request.computesEmbeddings = true;
    QJsonArray skipped;
    request.onPhotosRead = [&, notify = request.onPhotosRead](const ImportResult& import) {
        skipped = reportSkipped(import.skipped);
        if (notify)
            notify(import);
    };
    request.aroundCreation = [&](const LibraryPtr&, const auto& write) {
        runDeferringSignals(write, context.getTask());
    };
    const auto [import, library] = importIntoFile(request, context.getTask());
    fitAndStore(context, library, request.libraryPath);
    context.print({{"library", request.libraryPath},
                   {"added", getElementCount(import.records)},
                   {"known", import.knownCount},
                   {"skipped", skipped},
                   {"faces", library->getFaceCount()},
                   {"people", library->getGallery().personCount}},
                  import.formatSummary() + '\n' +
                      QObject::tr("%1 holds %2 of %3.")
                          .arg(request.libraryPath, formatCount(library->getFaceCount(), Noun::Face),
                               formatCount(library->getGallery().personCount, Noun::Person)));
}

} // namespace

void runTrain(CommandContext& context)
{
    const QString path = context.getTextOption("output");
    const bool replaces = context.hasOption("replace");
    std::ignore = context.getLayoutOption();
    std::ignore = context.applySettingOverrides({}); // Wrong usage is reported before any other error.
    if (replaces)
        checkLibraryOutputPath(path);
    checkDirectoryIsWritable(path);
    const LibraryPtr existing = QFileInfo::exists(path) && !replaces ? openLibrary(path, context.getTask()) : nullptr;
    const DirectoryScan scan =
        scanForTraining(context, context.applySettingOverrides(existing ? existing->getSettings() : Settings()).method);
    const QStringList people = scan.getPersonNames();
    printDiagnostic(QObject::tr("Found %1 of %2: %3")
                        .arg(formatCount(getElementCount(scan.files), Noun::Photo),
                             formatCount(getElementCount(people), Noun::Person), formatList(people, 8)));
    if (existing)
        printDiagnostic(
            QObject::tr("%1 exists, so new photos are added to it. Use --replace to start afresh.").arg(path));
    runImport(context, {.libraryPath = path,
                        .scan = scan,
                        .sourceName = context.getArgument(0),
                        .existing = existing,
                        .overwritePolicy = replaces ? OverwritePolicy::Replace : OverwritePolicy::Refuse,
                        .options = {.skipRemoved = true},
                        .adjustSettings = std::bind_front(&CommandContext::applySettingOverrides, &context)});
}

void runEnroll(CommandContext& context)
{
    const QString path = context.getArgument(0);
    const QStringList photos = context.getArgumentsFrom(2);
    const DirectoryScan scan = listPersonPhotos(photos, validateName(context.getArgument(1)), context.getTask());
    checkDirectoryIsWritable(path);
    const auto failIfArgumentWasSkipped = [&](const ImportResult& import) {
        if (std::ranges::any_of(import.skipped, [&](const SkippedFile& file) {
                return photos.contains(file.path) && !file.isDuplicate;
            }))
            context.markFailed();
    };
    runImport(context, {.libraryPath = path,
                        .scan = scan,
                        .sourceName = QObject::tr("those photos"),
                        .existing = QFileInfo::exists(path) ? openLibrary(path, context.getTask()) : nullptr,
                        .options = {.detectsPrecropped = false},
                        .onPhotosRead = failIfArgumentWasSkipped});
}

void runRemove(CommandContext& context)
{
    const QString name = context.getArgument(1);
    const Change change = editLibrary(
        context.getArgument(0), nullptr,
        [&](const Library& library) { return Edit{.removed = library.getFaceIds(name)}; }, context.getTask());
    fitAndStore(context, change.library, context.getArgument(0));
    const int removed = getElementCount(change.applied.removed);
    context.print({{"name", name}, {"removed", removed}},
                  QObject::tr("Removed %1 and their %2.").arg(name, formatCount(removed, Noun::Face)));
}

void runInfo(CommandContext& context)
{
    const LibraryPtr library = readLibrary(context.getArgument(0), context.getTask(), ImageLoadPolicy::Lazy);
    const Settings& settings = library->getSettings();
    const int componentCount = std::clamp(library->getFaceCount() - 1, 0, settings.componentCount);
    QStringList lines{QObject::tr("%1 of %2")
                          .arg(formatCount(library->getFaceCount(), Noun::Face),
                               formatCount(library->getGallery().personCount, Noun::Person)),
                      QObject::tr("Method %1, K = %2, faces of %3 x %3 pixels")
                          .arg(settings.method->name)
                          .arg(componentCount)
                          .arg(settings.pixels.side)};
    if (!library->getUnconfirmedRecords().empty())
        lines << QObject::tr("%1 without a name")
                     .arg(formatCount(getElementCount(library->getUnconfirmedRecords()), Noun::Face));
    QJsonArray people;
    for (const int person : library->getSortedLabels()) {
        const int photos = getElementCount(library->getFaceIndices(person));
        people << QJsonObject{{"name", library->getPersonNames()[person]}, {"photos", photos}};
        lines << QString("%1  ").arg(photos, 6) + library->getPersonNames()[person];
    }
    QJsonObject json = toJson(settings);
    json["components"] = componentCount;
    json["people"] = people;
    json["faces"] = library->getFaceCount();
    json["unconfirmed_faces"] = getElementCount(library->getUnconfirmedRecords());
    json["precropped"] = !library->getFraming().isStandard();
    context.print(json, lines.join('\n'));
}

void runExport(CommandContext& context)
{
    const QString directory = context.getTextOption("output");
    const int requestedCount = context.getIntOption("components", 1, CommandContext::maxComponentOption, 0);
    const ModelCache models(loadSampleCohort,
                            raiseComponentCount(openLibrary(context.getArgument(0), context.getTask()), requestedCount),
                            {.file = context.getArgument(0)});
    const EigenspacePtr space = models.getEigenspace(context.getTask());
    reportComponentLimit(context, space->getComponentCount());
    const int componentCount =
        requestedCount > 0 ? std::min(requestedCount, space->getComponentCount()) : space->getComponentCount();
    exportSpace(models.getLibrary(), *space, componentCount, directory, context.getTask());
    context.print(
        {{"folder", directory}, {"components", componentCount}},
        QObject::tr("Wrote the mean and %1 eigenfaces to %2.").arg(QString::number(componentCount), directory));
}

} // namespace ef::cli
