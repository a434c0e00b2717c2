#pragma once

#include "core/workflows/import.h"

namespace ef {

/// A library to fit, and photos that no fit may see.
struct Split {
    LibraryPtr train;
    std::vector<FaceRecord> test; ///< Of people in `train`. The face is null where none was found.
    Faces impostors;              ///< Of people who are not.
    std::vector<SkippedFile> skipped;
};

/// The records that have a face, labelled as in `library`.
Gallery selectProbes(const std::vector<FaceRecord>& records, const Library& library);

/// `isTested` takes a face's index.
Split splitLibrary(const Library& library, const std::function<bool(int)>& isTested);

/// A seeded fifth of each person's photos. Near-copies stay on one side, and everyone keeps a training photo.
/// Fails if nobody has a photo to spare.
Expected<Split> tryCreateHoldoutSplit(const Library& library, unsigned seed, const TaskContext& task = {});

/// How the test photos of a library's evaluation are imported.
ImportOptions getProbeImportOptions(const Library& library, RegionPolicy region);

/// Tests on a directory, whose people are matched to the library's by name. Throws Error if none are.
Split createDirectorySplit(LibraryPtr library, const QString& testDirectory, RegionPolicy region,
                           const TaskContext& task = {});

} // namespace ef
