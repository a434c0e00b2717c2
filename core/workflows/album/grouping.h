#pragma once

#include "core/library/labelling.h"

namespace ef {

/// The unnamed faces that have not been through grouping.
int countUngroupedFaces(const Library& library);

/// Groups all unnamed faces again, but for the user's own decisions. Groups keep their ids where they can.
/// A build without embeddings makes no groups.
Edit createGroupingEdit(const Library& library, const TaskContext& task = {});

/// `edit`, which was planned for `planned`, without the labels of faces that `current` has relabelled since.
Edit dropStaleGrouping(Edit edit, const Library& planned, const Library& current);

/// Whether a face is too small, blurred or doubtful to start a group.
bool isUnreliableFace(const Face& face);

/// The library that the eigenfaces describe: unnamed faces count too, each group as a person.
LibraryPtr createBrowsingLibrary(const LibraryPtr& library);

/// "Group 3", or "Unnamed" for no group.
QString formatGroupName(int clusterId);

} // namespace ef
