#include "core/workflows/library_access.h"

#include "core/base/parallel.h"

#include <QFileInfo>

namespace ef {

namespace {

LibraryPtr realignFaces(const LibraryPtr& library, const QString& path, const TaskContext& task)
{
    const auto needsRealignment = [](const FaceRecord& record) {
        return record.face->detector.value_or(getDefaultDetector()) != getDefaultDetector();
    };
    if (std::ranges::none_of(library->getRecords(), needsRealignment) &&
        std::ranges::none_of(library->getUnconfirmedRecords(), needsRealignment))
        return library;
    std::vector<FaceRecord> records = library->listAllRecords();
    const std::vector<int> indices =
        findIndices(getElementCount(records), [&](int index) { return needsRealignment(records[index]); });

    const auto realignRecord = [&](int position) {
        FaceRecord& record = records[indices[position]];
        try {
            record.face = realignFace(*record.face, library->getFraming());
        } catch (const Error& error) {
            throw Error(error.getCode(),
                        QObject::tr("Cannot read the picture of face %1 in %2: %3. The library was left as it is.")
                            .arg(QString::number(record.id), path, getErrorMessage(error)));
        }
    };
    parallelFor(getElementCount(indices), realignRecord, task, QObject::tr("Aligning the faces again"));
    return std::make_shared<Library>(library->getHeader(), std::move(records), library->getScannedFiles());
}

/// Null if another process has created the file meanwhile.
LibraryPtr createLibraryFile(const ImportRequest& request, const ImportResult& import, const TaskContext& task)
{
    LibraryPtr library =
        createLibraryFromImport(import, request.adjustSettings(getDefaultSettings(import.framing)), request.sourceName);
    const auto write = [&](const TaskContext& writeTask) {
        createLibrary(request.libraryPath, *library, request.overwritePolicy, writeTask);
    };
    try {
        request.aroundCreation ? request.aroundCreation(library, write) : write(task);
    } catch (const Error&) {
        if (request.overwritePolicy == OverwritePolicy::Replace || !QFileInfo::exists(request.libraryPath))
            throw;
        return nullptr;
    }
    return library;
}

} // namespace

LibraryPtr openLibrary(const QString& path, const TaskContext& task, ImageLoadPolicy policy)
{
    return realignFaces(readLibrary(path, task, policy), path, task);
}

Change editLibrary(const QString& path, const LibraryPtr& known, const EditPlan& plan, const TaskContext& task)
{
    Change change = commitEdit(path, known, plan, task);
    // The edit is in the file by now, so nothing may cancel the rest.
    change.library = realignFaces(change.library, path, {task.onProgress});
    return change;
}

LibraryPtr createEmptyLibrary(const QString& path)
{
    LibraryPtr library = applyEdit(Library(), {}).library;
    createLibrary(path, *library, OverwritePolicy::Refuse);
    return library;
}

LibraryPtr raiseComponentCount(const LibraryPtr& library, int componentCount)
{
    LibraryHeader header = library->getHeader();
    header.settings.componentCount = std::max(header.settings.componentCount, componentCount);
    return std::make_shared<Library>(header, library->getRecords());
}

ImportOutcome importIntoFile(const ImportRequest& request, const TaskContext& task)
{
    const Settings settings = request.adjustSettings(request.existing ? request.existing->getSettings() : Settings());
    checkScanFits(request.scan, settings.method);
    ImportOptions options = request.options;
    if (request.computesEmbeddings) {
        options.getMethod = [&](const Framing& framing) {
            return request.existing ? settings.method : request.adjustSettings(getDefaultSettings(framing)).method;
        };
    }
    ImportOutcome outcome{importPhotos(request.scan, request.existing.get(), options, task), nullptr};
    if (request.onPhotosRead)
        request.onPhotosRead(outcome.import);
    outcome.import.requireFaces(request.sourceName);

    if (!request.existing)
        outcome.library = createLibraryFile(request, outcome.import, task);
    if (!outcome.library) {
        const auto plan = [&](const Library& current) {
            return Edit{.added = outcome.import.records, .settings = request.adjustSettings(current.getSettings())};
        };
        outcome.library = editLibrary(request.libraryPath, request.existing, plan, task).library;
    }
    return outcome;
}

} // namespace ef
