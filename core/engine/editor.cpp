#include "core/engine/editor.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/album_scan.h"
#include "core/engine/engine.h"
#include "core/library/labelling.h"
#include "core/workflows/face_quality.h"

#include <QFileInfo>

namespace ef {

void Editor::enqueueOperation(const DocumentOperation& operation) const
{
    m_engine->enqueueOperation([operation, generation = m_generation](Document& document, const TaskContext& task) {
        document.requireGeneration(generation);
        return operation(document, task);
    });
}

void Editor::edit(const QString& text, const EditPlan& plan) const
{
    // Without the task context, neither Cancel nor closing the window can lose the edit.
    enqueueOperation([text, plan](Document& document, const TaskContext&) {
        document.edit(text, plan);
        return OperationReport{};
    });
}

void Editor::saveAs(const QString& path) const
{
    enqueueOperation([path](Document& document, const TaskContext& task) {
        document.saveAs(path, {task.onProgress, {}});
        return OperationReport{};
    });
}

void Editor::addDirectory(const QString& directory, std::optional<PhotoLayout> layout) const
{
    enqueueOperation([directory, layout](Document& document, const TaskContext& task) {
        if (layout == PhotoLayout::Album)
            return startAlbumScan(directory, document, task);
        return OperationReport{document.add(tr("Add folder"), scanDirectory(directory, task, layout), task)};
    });
}

OperationReport Editor::addFewPhotos(Document& document, const QString& person, const std::vector<PhotoSource>& photos,
                                     const TaskContext& task)
{
    const LibraryPtr library = document.getState().library;
    OperationReport report{ImportResult{}, person, {}};
    ImportResult& import = *report.import;
    for (const PhotoSource& photo : photos) {
        const Expected<PhotoFaces> extracted = extractFaces(photo, library->getFraming(), task);
        if (!extracted || extracted->faces.empty()) {
            import.skipped.push_back(
                {photo.path, extracted ? tr("no face was found in it") : getErrorMessage(extracted.error())});
            continue;
        }
        Faces faces = extracted->faces;
        // Passers-by in the background are no reason to ask.
        std::erase_if(faces, [minimum = faces.front()->detection.box.width / 3](const FacePtr& face) {
            return face->detection.box.width < minimum;
        });
        const bool isAmbiguous = faces.size() > 1;
        const Expected<void> quality = checkEnrolmentQuality(*faces.front());
        std::erase_if(faces, [](const FacePtr& face) { return !checkEnrolmentQuality(*face); });
        if (!isAmbiguous && library->findFaceIndex(*extracted->faces.front()) >= 0)
            ++import.knownCount;
        else if (faces.empty())
            import.skipped.push_back({photo.path, getErrorMessage(quality.error())});
        else if (isAmbiguous)
            report.choices.push_back(faces);
        else
            import.records.push_back({0, person, faces.front()});
    }
    document.edit(tr("Add photos"), [&](const Library&) { return Edit{.added = import.records}; });
    if (report.choices.size() == photos.size())
        report.import.reset();
    return report;
}

void Editor::addPhotos(const QString& person, const std::vector<PhotoSource>& photos) const
{
    enqueueOperation([person, photos](Document& document, const TaskContext& task) {
        constexpr int fewPhotos = 12;
        const TaskContext uncancellable{task.onProgress, {}};
        QStringList paths;
        for (const PhotoSource& photo : photos)
            paths << photo.path;
        if (getElementCount(photos) <= fewPhotos &&
            std::ranges::none_of(paths, [](const QString& path) { return QFileInfo(path).isDir(); }))
            return addFewPhotos(document, validateName(person), photos, uncancellable);
        return OperationReport{
            document.add(tr("Add photos"), listPersonPhotos(paths, validateName(person), task), task)};
    });
}

void Editor::addFaces(const QString& person, const Faces& faces) const
{
    addRecords({std::from_range,
                faces | std::views::transform([&](const FacePtr& face) { return FaceRecord{0, person, face}; })});
}

void Editor::addRecords(const std::vector<FaceRecord>& records) const
{
    edit(tr("Add faces"), [records](const Library& library) {
        Edit edit;
        for (const FaceRecord& record : records) {
            // Naming a face that the library has already corrects its name.
            if (const FaceRecord* present = library.findRecord(*record.face))
                edit.relabelled.merge(createNameEdit(library, {present->id}, record.person).relabelled);
            else
                edit.added.push_back(record);
        }
        return edit;
    });
}

void Editor::nameFaces(const std::vector<FaceId>& ids, const QString& person) const
{
    edit(tr("Name faces"), std::bind_back(createNameEdit, ids, person));
}

void Editor::rejectFaces(const std::vector<FaceId>& ids, const QString& person) const
{
    edit(tr("Reject faces"), std::bind_back(createRejectEdit, ids, person));
}

void Editor::ignoreFaces(const std::vector<FaceId>& ids) const
{
    edit(tr("Ignore faces"), std::bind_back(createIgnoreEdit, ids));
}

void Editor::regroupFaces(const std::vector<FaceId>& ids, std::optional<int> clusterId) const
{
    edit(tr("Regroup faces"), std::bind_back(createRegroupEdit, ids, clusterId));
}

void Editor::removeFaces(const std::vector<FaceId>& ids) const
{
    edit(tr("Remove photos"), [ids](const Library&) { return Edit{.removed = ids}; });
}

void Editor::renamePersons(const QStringList& oldNames, const QString& newName) const
{
    edit(tr("Rename person"), std::bind_back(createRenameEdit, oldNames, newName));
}

void Editor::removePersons(const QStringList& names, const QStringList& otherLibraries) const
{
    const auto removed = std::make_shared<std::vector<FaceRecord>>();
    edit(tr("Remove person"), [names, removed](const Library& library) {
        for (const QString& name : names)
            removed->append_range(library.gatherPersonRecords(name));
        return Edit{.removed = {std::from_range, *removed | std::views::transform(&FaceRecord::id)}};
    });
    enqueueOperation([names, otherLibraries, removed](Document& document, const TaskContext& task) {
        QStringList paths = otherLibraries;
        paths.removeAll(document.getState().path);
        QStringList titles;
        for (const QString& path : findLibrariesHolding(paths, *removed, task))
            titles << getLibraryTitle(path);
        return OperationReport{.notice = titles.isEmpty()
                                             ? QString()
                                             : tr("Another library still holds %1: %2. See File > Libraries.")
                                                   .arg(formatList(names, 3), formatList(titles, 5))};
    });
}

void Editor::changeSettings(const std::function<void(Settings&)>& change) const
{
    edit(tr("Change settings"), [change](const Library& library) {
        Settings settings = library.getSettings();
        change(settings);
        getValueOrThrow(checkGalleryLimits(settings.method, library.getGallery().countFacesPerPerson()));
        return Edit{.settings = settings};
    });
}

void Editor::undo() const
{
    enqueueOperation([](Document& document, const TaskContext&) {
        document.undo();
        return OperationReport{};
    });
}

void Editor::redo() const
{
    enqueueOperation([](Document& document, const TaskContext&) {
        document.redo();
        return OperationReport{};
    });
}

} // namespace ef
