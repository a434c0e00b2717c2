#pragma once

#include "core/library/library.h"

// The edits that say who faces are. Ids that the library lacks are ignored.
namespace ef {

struct FaceGroup {
    int id = ClusterAssignment::none;
    std::vector<FaceId> faceIds;
};

/// The groups of unnamed faces, largest first.
std::vector<FaceGroup> listGroups(const Library& library);

/// Confirms the faces as `person`'s.
Edit createNameEdit(const Library& library, const std::vector<FaceId>& ids, const QString& person);

/// To a name that is taken, it merges the two people. Rejections follow the name.
Edit createRenameEdit(const Library& library, const QStringList& oldNames, const QString& newName);

/// The faces are not `person`, who is never suggested for them again. Confirmed ones become unnamed.
Edit createRejectEdit(const Library& library, const std::vector<FaceId>& ids, const QString& person);

Edit createIgnoreEdit(const Library& library, const std::vector<FaceId>& ids);

/// Makes the faces unnamed, in the group `clusterId`: ClusterAssignment::none for no group, and nothing for a new one.
/// The groups that they leave are fixed too, so that grouping again does not undo a split.
Edit createRegroupEdit(const Library& library, const std::vector<FaceId>& ids, std::optional<int> clusterId);

/// An id above those of all groups.
int findUnusedClusterId(const Library& library);

} // namespace ef
