#include "app/cli/commands.h"
#include "core/base/text.h"
#include "core/workflows/album/grouping.h"
#include "core/workflows/album/photo_export.h"
#include "core/workflows/album/scanner.h"
#include "core/workflows/album/suggestions.h"
#include "core/workflows/library_access.h"
#include "core/workflows/sample.h"

#include <QFileInfo>

namespace ef::cli {
namespace {

LibraryPtr openLazily(const CommandContext& context)
{
    return openLibrary(context.getArgument(0), context.getTask(), ImageLoadPolicy::Lazy);
}

QJsonValue encodeOptionalText(const QString& text)
{
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

/// The faces that --cluster and --face select. Throws Error if one does not exist.
std::vector<FaceId> selectFaces(const CommandContext& context, const Library& library)
{
    std::vector<FaceId> ids;
    const std::vector<FaceGroup> groups = listGroups(library);
    for (const qint64 clusterId : context.getIdOptions("cluster")) {
        const auto group = std::ranges::find(groups, clusterId, &FaceGroup::id);
        if (group == groups.end())
            throw Error(ErrorCode::InvalidArgument,
                        QObject::tr("The library has no cluster %1. See the faces command.").arg(clusterId));
        ids.append_range(group->faceIds);
    }
    for (const FaceId id : context.getIdOptions("face")) {
        if (library.findRecord(id) == nullptr)
            throw Error(ErrorCode::InvalidArgument,
                        QObject::tr("The library has no face %1. See the faces command.").arg(id));
        ids.push_back(id);
    }
    return ids;
}

} // namespace

void runScan(CommandContext& context)
{
    // A killed scan loses at most this much work.
    constexpr std::chrono::seconds batchDuration{3};
    const QString path = context.getArgument(0);
    const TaskContext& task = context.getTask();
    checkDirectoryIsWritable(path);
    const bool exists = QFileInfo::exists(path);
    LibraryPtr library = exists ? openLazily(context) : std::make_shared<Library>();
    AlbumScanner scanner(context.getArgumentsFrom(1), *library, task);
    if (!exists)
        library = createEmptyLibrary(path);

    // The plans run before the file is locked, so that other programs can go on editing it.
    const auto commit = [&](const Edit& edit) {
        if (!edit.isEmpty())
            library =
                editLibrary(
                    path, library, [&](const Library& current) { return dropStaleGrouping(edit, *library, current); },
                    task.copyWithoutProgress())
                    .library;
    };
    while (!scanner.isFinished())
        commit(scanner.readBatch(*library, batchDuration, task));
    if (countUngroupedFaces(*library) > 0)
        commit(createGroupingEdit(*library, task));

    const ScanReport& report = scanner.getReport();
    const int groupCount = getElementCount(listGroups(*library));
    context.print({{"library", path},
                   {"photos", report.photoCount},
                   {"added", report.faceCount},
                   {"known", report.knownCount},
                   {"moved", report.movedCount},
                   {"skipped", reportSkipped(report.skipped)},
                   {"faces", library->getTotalFaceCount()},
                   {"clusters", groupCount},
                   {"people", library->getGallery().personCount}},
                  report.formatSummary() + '\n' +
                      QObject::tr("%1 holds %2, with %3 to name.")
                          .arg(path, formatCount(library->getTotalFaceCount(), Noun::Face),
                               formatCount(groupCount, Noun::Group)));
}

void runFaces(CommandContext& context)
{
    const LibraryPtr library = openLazily(context);
    std::vector<FaceRecord> records = library->listAllRecords();
    Suggestions suggestions;
    if (context.hasOption("person"))
        records = library->gatherPersonRecords(context.getTextOption("person"));
    else
        suggestions =
            suggestNames(ModelCache(loadSampleCohort, library, {.file = context.getArgument(0)}), context.getTask());
    std::ranges::sort(records, {}, &FaceRecord::id);
    for (const FaceRecord& record : records) {
        const QString suggestion = suggestions.contains(record.id) ? suggestions.at(record.id).person : QString();
        const int clusterId = record.getClusterId();
        QStringList details{record.state == FaceState::Confirmed ? record.person : getStateName(record.state)};
        if (clusterId != ClusterAssignment::none)
            details << QObject::tr("cluster %1").arg(clusterId);
        if (!suggestion.isEmpty())
            details << QObject::tr("probably %1").arg(suggestion);
        context.print({{"id", record.id},
                       {"photo", record.face->source},
                       {"box", encodeBox(record.face->detection.box)},
                       {"person", encodeOptionalText(record.person)},
                       {"state", getStateName(record.state)},
                       {"cluster", clusterId == ClusterAssignment::none ? QJsonValue() : QJsonValue(clusterId)},
                       {"suggestion", encodeOptionalText(suggestion)}},
                      QString("%1  %2: %3 (%4)")
                          .arg(QString::number(record.id), record.face->source, details.join(", "),
                               formatBox(record.face->detection.box)));
    }
}

void runLabel(CommandContext& context)
{
    const QString path = context.getArgument(0);
    const QString name = validateName(context.getArgument(1));
    if (context.getIdOptions("cluster").empty() && context.getIdOptions("face").empty())
        throw Error(ErrorCode::Usage, QObject::tr("Say which faces, with --cluster or --face."));
    const bool rejects = context.hasOption("reject");
    const auto plan = [&](const Library& library) {
        const std::vector<FaceId> ids = selectFaces(context, library);
        return rejects ? createRejectEdit(library, ids, library.getPersonNames()[library.requirePerson(name)])
                       : createNameEdit(library, ids, name);
    };
    const Change change = editLibrary(path, openLazily(context), plan, context.getTask());
    fitAndStore(context, change.library, path);
    const int faceCount = getElementCount(change.applied.relabelled);
    context.print({{"name", name}, {rejects ? "rejected" : "labelled", faceCount}},
                  (rejects ? QObject::tr("Marked %1 as not %2.") : QObject::tr("Named %1 %2."))
                      .arg(formatCount(faceCount, Noun::Face), name));
}

void runPhotos(CommandContext& context)
{
    const std::vector<AlbumPhoto> photos = findPhotosShowing(*openLazily(context), context.getTextOptions("person"));
    if (context.hasOption("output") || context.hasOption("sidecars")) {
        const PhotoExportReport report = context.hasOption("output")
                                             ? exportPhotoCopies(photos, context.getTextOption("output"),
                                                                 context.hasOption("sidecars"), context.getTask())
                                             : exportSidecars(photos, context.getTask());
        context.print({{"exported", report.writtenCount}, {"skipped", reportSkipped(report.skipped)}},
                      report.formatSummary());
        return;
    }
    for (const AlbumPhoto& photo : photos)
        context.print({{"photo", photo.path}, {"people", QJsonArray::fromStringList(photo.listPersonNames())}},
                      photo.path);
}

} // namespace ef::cli
