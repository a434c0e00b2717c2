#include "core/workflows/album/grouping.h"

#include "core/base/parallel.h"
#include "core/recognition/clustering.h"

#include <QSet>

#include <opencv2/imgproc.hpp>

namespace ef {
namespace {

/// An id for each of `groups`: that of its manual members, else the most common one that is still free, else a new one.
std::map<int, int> assignClusterIds(const std::vector<FaceRecord>& records, const std::vector<int>& groups, int nextId)
{
    std::map<int, int> ids{{-1, ClusterAssignment::none}};
    std::map<int, std::map<int, int>> previousIdCounts;
    QSet<int> usedIds{ClusterAssignment::none};
    for (const auto& [record, group] : std::views::zip(records, groups)) {
        ++previousIdCounts[group][record.getClusterId()];
        if (record.cluster && record.cluster->isManual)
            usedIds.insert(ids[group] = record.getClusterId());
    }
    for (auto& [group, counts] : previousIdCounts) {
        if (ids.contains(group))
            continue;
        std::erase_if(counts, [&](const auto& entry) { return usedIds.contains(entry.first); });
        const auto mostCommon = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
        usedIds.insert(ids[group] = counts.empty() ? nextId++ : mostCommon->first);
    }
    return ids;
}

} // namespace

bool isUnreliableFace(const Face& face)
{
    constexpr float minWidth = 32;
    constexpr float minScore = 0.8F;
    constexpr double minRelativeDetail = 0.035;
    if (face.detection.box.width < minWidth || face.detection.score < minScore)
        return true;
    // What a slight blur removes, relative to the contrast, so that a dark photo does not count as blurred.
    cv::Mat crop;
    cv::Mat blurred;
    face.getCrop().convertTo(crop, CV_32F);
    cv::GaussianBlur(crop, blurred, {5, 5}, 1);
    return cv::norm(crop, blurred) < minRelativeDetail * cv::norm(crop - cv::mean(crop));
}

int countUngroupedFaces(const Library& library)
{
    return static_cast<int>(std::ranges::count_if(library.getUnconfirmedRecords(), [](const FaceRecord& record) {
        return record.state == FaceState::Unnamed && !record.cluster;
    }));
}

Edit createGroupingEdit(const Library& library, const TaskContext& task)
{
    std::vector<FaceRecord> records = library.getUnconfirmedRecords();
    std::erase_if(records, [](const FaceRecord& record) {
        return record.state != FaceState::Unnamed || record.cluster == ClusterAssignment{ClusterAssignment::none, true};
    });

    Faces faces;
    std::vector<int> photoIndices;
    QHash<QByteArray, int> indicesByPhoto;
    ClusterConstraints constraints;
    for (const FaceRecord& record : records) {
        faces.push_back(record.face);
        if (!indicesByPhoto.contains(record.face->photoHash))
            indicesByPhoto.insert(record.face->photoHash, getElementCount(indicesByPhoto));
        photoIndices.push_back(indicesByPhoto.value(record.face->photoHash));
        constraints.fixedGroups.push_back(record.cluster && record.cluster->isManual ? record.cluster->id : -1);
    }
    std::vector<char> isUnreliable(faces.size());
    parallelBlocks(
        getElementCount(faces), 256,
        [&](int first, int size) {
            for (int index = first; index < first + size; ++index)
                isUnreliable[index] = static_cast<char>(isUnreliableFace(*faces[index]));
        },
        task);
    constraints.isUnreliable.assign_range(isUnreliable);

    const std::vector<int> groups = isEmbeddingAvailable()
                                        ? clusterEmbeddings(computeEmbeddings(
                                                                faces, [](int) { return MirrorAveraging::On; }, task),
                                                            photoIndices, task, constraints)
                                        : constraints.fixedGroups;
    const std::map<int, int> ids = assignClusterIds(records, groups, findUnusedClusterId(library));

    Edit edit;
    for (const auto& [record, group, fixedGroup] : std::views::zip(records, groups, constraints.fixedGroups)) {
        FaceLabel label = record.getLabel();
        label.cluster = {ids.at(group), fixedGroup >= 0};
        if (label.cluster != record.cluster)
            edit.relabelled[record.id] = label;
    }
    return edit;
}

Edit dropStaleGrouping(Edit edit, const Library& planned, const Library& current)
{
    if (&planned != &current && !current.descendsFrom(planned))
        throw Error(ErrorCode::LibraryChanged, QObject::tr("Another program has replaced the library. Scan again."));
    std::erase_if(edit.relabelled, [&](const auto& entry) {
        const FaceRecord* record = current.findRecord(entry.first);
        return record == nullptr || record->getLabel() != planned.findRecord(entry.first)->getLabel();
    });
    return edit;
}

QString formatGroupName(int clusterId)
{
    return clusterId == ClusterAssignment::none ? QObject::tr("Unnamed") : QObject::tr("Group %1").arg(clusterId);
}

LibraryPtr createBrowsingLibrary(const LibraryPtr& library)
{
    if (!std::ranges::contains(library->getUnconfirmedRecords(), FaceState::Unnamed, &FaceRecord::state))
        return library;
    std::vector<FaceRecord> records = library->getRecords();
    std::map<int, QString> names;
    for (const FaceRecord& record : library->getUnconfirmedRecords()) {
        if (record.state != FaceState::Unnamed)
            continue;
        QString& name = names[record.getClusterId()];
        if (name.isEmpty())
            name = formatGroupName(record.getClusterId());
        records.push_back({record.id, name, record.face});
    }
    return std::make_shared<Library>(library->getHeader(), std::move(records));
}

} // namespace ef
