#include "core/engine/album_scan.h"

#include "core/workflows/album/grouping.h"
#include "core/workflows/album/scanner.h"

namespace ef {
namespace {

struct ScanState {
    AlbumScanner scanner;
    int generation = 0;
    bool hasUndoStep = false;
};

void commitScanEdit(ScanState& state, Document& document, const Edit& edit, const TaskContext& task)
{
    if (edit.isEmpty())
        return;
    const LibraryPtr planned = document.getState().library;
    document.edit(
        QObject::tr("Scan album"), [&](const Library& current) { return dropStaleGrouping(edit, *planned, current); },
        task.copyWithoutProgress(), std::exchange(state.hasUndoStep, true));
}

OperationReport continueScan(const std::shared_ptr<ScanState>& state, Document& document, const TaskContext& task)
{
    // An edit by the user waits for the end of a batch.
    constexpr std::chrono::seconds batchDuration{1};
    OperationReport stopped{.notice = QObject::tr("The scan was stopped. Add the same folder again to resume it.")};
    if (document.getState().generation != state->generation)
        return stopped;
    AlbumScanner& scanner = state->scanner;
    try {
        commitScanEdit(*state, document, scanner.readBatch(*document.getState().library, batchDuration, task), task);
        // Grouping whenever a fifth of the faces are new keeps its total time within a multiple of the last run's.
        const LibraryPtr library = document.getState().library;
        const int ungroupedCount = countUngroupedFaces(*library);
        if (ungroupedCount > (scanner.isFinished() ? 0 : getElementCount(library->getUnconfirmedRecords()) / 5))
            commitScanEdit(*state, document,
                           createGroupingEdit(*library, scanner.isFinished() ? task : task.copyWithoutProgress()),
                           task);
    } catch (const Cancelled&) {
        return stopped;
    }
    if (scanner.isFinished())
        return {.notice = scanner.getReport().formatSummary(), .skipped = scanner.getReport().skipped};
    return {.continuation = std::bind_front(continueScan, state)};
}

} // namespace

OperationReport startAlbumScan(const QString& directory, const Document& document, const TaskContext& task)
{
    const DocumentState state = document.getState();
    return {.continuation = std::bind_front(
                continueScan,
                std::make_shared<ScanState>(AlbumScanner({directory}, *state.library, task), state.generation))};
}

} // namespace ef
