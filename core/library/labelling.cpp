#include "core/library/labelling.h"

#include "core/base/text.h"

#include <QSet>

namespace ef {
namespace {

Edit changeLabels(const Library& library, const std::vector<FaceId>& ids, const std::function<void(FaceLabel&)>& change)
{
    Edit edit;
    for (const FaceId id : ids) {
        if (const FaceRecord* record = library.findRecord(id))
            change(edit.relabelled[id] = record->getLabel());
    }
    return edit;
}

} // namespace

std::vector<FaceGroup> listGroups(const Library& library)
{
    std::map<int, FaceGroup> groupsById;
    for (const FaceRecord& record : library.getUnconfirmedRecords()) {
        if (const int id = record.getClusterId(); id != ClusterAssignment::none)
            groupsById.try_emplace(id, id).first->second.faceIds.push_back(record.id);
    }
    std::vector groups(std::from_range, groupsById | std::views::values | std::views::as_rvalue);
    std::ranges::stable_sort(groups, std::greater(), [](const FaceGroup& group) { return group.faceIds.size(); });
    return groups;
}

Edit createNameEdit(const Library& library, const std::vector<FaceId>& ids, const QString& person)
{
    return changeLabels(library, ids, [&](FaceLabel& label) {
        label.state = FaceState::Confirmed;
        label.person = person;
    });
}

Edit createRenameEdit(const Library& library, const QStringList& oldNames, const QString& newName)
{
    const QString name = validateName(newName);
    QSet<QString> replacedNames;
    for (const QString& oldName : oldNames)
        replacedNames.insert(library.getPersonNames()[library.requirePerson(oldName)]);
    const auto rename = [&](QString& text) { text = replacedNames.contains(text) ? name : text; };
    Edit edit;
    for (const FaceRecord& record : library.listAllRecords()) {
        FaceLabel label = record.getLabel();
        rename(label.person);
        std::ranges::for_each(label.rejectedNames, rename);
        if (label != record.getLabel())
            edit.relabelled[record.id] = label;
    }
    return edit;
}

Edit createRejectEdit(const Library& library, const std::vector<FaceId>& ids, const QString& person)
{
    return changeLabels(library, ids, [&](FaceLabel& label) {
        label.rejectedNames << person;
        if (label.person == person)
            label.state = FaceState::Unnamed;
    });
}

Edit createIgnoreEdit(const Library& library, const std::vector<FaceId>& ids)
{
    return changeLabels(library, ids, [](FaceLabel& label) { label.state = FaceState::Ignored; });
}

Edit createRegroupEdit(const Library& library, const std::vector<FaceId>& ids, std::optional<int> clusterId)
{
    const int target = clusterId ? *clusterId : findUnusedClusterId(library);
    QSet<int> affectedClusters{target};
    Edit edit = changeLabels(library, ids, [&](FaceLabel& label) {
        if (label.cluster)
            affectedClusters.insert(label.cluster->id);
        label.state = FaceState::Unnamed;
        label.cluster = {target, true};
    });
    affectedClusters.remove(ClusterAssignment::none);
    for (const FaceRecord& record : library.getUnconfirmedRecords()) {
        if (affectedClusters.contains(record.getClusterId())) {
            FaceLabel label = record.getLabel();
            label.cluster = {record.getClusterId(), true};
            edit.relabelled.try_emplace(record.id, label);
        }
    }
    return edit;
}

int findUnusedClusterId(const Library& library)
{
    return 1 +
           std::ranges::fold_left(library.getUnconfirmedRecords() | std::views::transform(&FaceRecord::getClusterId), 0,
                                  std::ranges::max);
}

} // namespace ef
