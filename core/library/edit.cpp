#include "core/base/text.h"
#include "core/library/library.h"

#include <QRandomGenerator>
#include <QSet>

#include <set>

namespace ef {
namespace {

/// Drops what the label's state has no use for. Throws Error if a confirmed face has no valid name.
FaceLabel normaliseLabel(FaceLabel label)
{
    label.person = label.state == FaceState::Confirmed ? validateName(label.person) : QString();
    if (label.state != FaceState::Unnamed)
        label.cluster.reset();
    label.rejectedNames.removeAll(label.person);
    label.rejectedNames.removeDuplicates();
    label.rejectedNames.sort();
    return label;
}

/// Changes a record that the library already has, and notes the change.
void relabelRecord(FaceRecord& record, const FaceLabel& label, Change& change)
{
    if (label == record.getLabel())
        return;
    change.inverse.relabelled.try_emplace(record.id, record.getLabel());
    change.applied.relabelled[record.id] = label;
    record.setLabel(label);
}

void changeRecordSource(FaceRecord& record, const QString& source, Change& change)
{
    if (source == record.face->source)
        return;
    change.inverse.sources[record.id] = record.face->source;
    change.applied.sources[record.id] = source;
    auto moved = std::make_shared<Face>(*record.face);
    // Lazy images are found by a checksum that covers the old path.
    moved->images = {record.face->getCrop(), record.face->getRegion()};
    moved->loadImages = nullptr;
    moved->source = source;
    record.face = std::move(moved);
}

/// A name that nobody has must not stay behind in a rejection.
void dropOrphanedRejections(std::vector<FaceRecord>& records, Change& change)
{
    QSet<QString> names;
    for (const FaceRecord& record : records) {
        if (record.state == FaceState::Confirmed)
            names.insert(record.person);
    }
    for (FaceRecord& record : records) {
        if (record.rejectedNames.isEmpty())
            continue;
        FaceLabel label = record.getLabel();
        label.rejectedNames.removeIf([&](const QString& name) { return !names.contains(name); });
        relabelRecord(record, label, change);
    }
}

/// A path may name the person, so a file is forgotten with its last face.
ScannedFiles updateScannedFiles(ScannedFiles files, const Edit& edit, const std::vector<FaceRecord>& records,
                                Change& change)
{
    auto updates = edit.scannedFiles;
    if (!change.applied.removed.empty()) {
        QSet<QByteArray> emptiedPhotos;
        for (const FaceRecord& record : change.inverse.added)
            emptiedPhotos.insert(record.face->photoHash);
        for (const FaceRecord& record : records)
            emptiedPhotos.remove(record.face->photoHash);
        for (const auto& [path, file] : std::as_const(files).asKeyValueRange()) {
            if (emptiedPhotos.contains(file.hash))
                updates.try_emplace(path);
        }
    }
    for (const auto& [path, file] : updates) {
        const auto previous = files.contains(path) ? std::optional(files.value(path)) : std::nullopt;
        if (file == previous)
            continue;
        change.applied.scannedFiles[path] = file;
        change.inverse.scannedFiles[path] = previous;
        if (file)
            files.insert(path, *file);
        else
            files.remove(path);
    }
    return files;
}

} // namespace

Change applyEdit(const Library& library, const Edit& edit)
{
    Change change;
    LibraryHeader header = library.getHeader();
    header.revision = static_cast<qint64>(QRandomGenerator::global()->generate64() >> 1);
    if (header.id.isNull())
        header.id = QUuid::createUuid();
    change.inverse.remembersRemovals = false;
    if (edit.settings && *edit.settings != header.settings) {
        change.inverse.settings = std::exchange(header.settings, *edit.settings);
        change.applied.settings = edit.settings;
    }

    const std::set<FaceId> removed(edit.removed.begin(), edit.removed.end());
    // Adding a face under a name confirms it if the library holds it unnamed.
    auto relabelled = edit.relabelled;
    std::vector<FaceRecord> added;
    for (const FaceRecord& record : edit.added) {
        const FaceRecord* present = library.findRecord(*record.face);
        if (present == nullptr && library.findRecord(record.id) == nullptr)
            added.push_back(record);
        else if (present != nullptr && present->state != FaceState::Confirmed && record.state == FaceState::Confirmed)
            relabelled[present->id] = {.person = record.person, .rejectedNames = present->rejectedNames};
    }

    std::vector<FaceRecord> records;
    records.reserve(library.getTotalFaceCount() + added.size());
    for (FaceRecord& record : library.listAllRecords()) {
        if (removed.contains(record.id)) {
            change.applied.removed.push_back(record.id);
            change.inverse.added.push_back(record);
            if (edit.remembersRemovals)
                header.removedPhotos.insert(header.computeRemovalDigest(record.face->photoHash));
            continue;
        }
        if (const auto label = relabelled.find(record.id); label != relabelled.end())
            relabelRecord(record, normaliseLabel(label->second), change);
        if (const auto source = edit.sources.find(record.id); source != edit.sources.end())
            changeRecordSource(record, source->second, change);
        records.push_back(std::move(record));
    }
    for (FaceRecord& record : added) {
        record.setLabel(normaliseLabel(record.getLabel()));
        if (record.id == 0)
            record.id = header.lastId + 1;
        header.lastId = std::max(header.lastId, record.id);
        // Undoing the return of a removed photo removes it as before.
        if (header.removedPhotos.remove(header.computeRemovalDigest(record.face->photoHash)) && !edit.remembersRemovals)
            change.inverse.remembersRemovals = true;
        change.applied.added.push_back(record);
        change.inverse.removed.push_back(record.id);
        records.push_back(std::move(record));
    }
    dropOrphanedRejections(records, change);
    ScannedFiles scannedFiles = updateScannedFiles(library.getScannedFiles(), edit, records, change);

    change.library = std::make_shared<Library>(header, std::move(records), std::move(scannedFiles));
    checkLibrarySize(change.library->getTotalFaceCount(), change.library->getGallery().personCount);
    return change;
}

void mergeInverseEdits(Edit& earlier, const Edit& later)
{
    earlier.added.append_range(later.added);
    earlier.removed.append_range(later.removed);
    // insert keeps the existing entries, which hold the older state.
    earlier.relabelled.insert_range(later.relabelled);
    earlier.sources.insert_range(later.sources);
    earlier.scannedFiles.insert_range(later.scannedFiles);
}

} // namespace ef
