#pragma once

#include "core/storage/model_cache.h"
#include "core/workflows/import.h"

// Library files as the window and the command line use them: with every face aligned by this build's detector.
namespace ef {

/// readLibrary, after which faces that another detector aligned are aligned again, in memory.
LibraryPtr openLibrary(const QString& path, const TaskContext& task = {},
                       ImageLoadPolicy policy = ImageLoadPolicy::Eager);

/// commitEdit, with the same realignment of faces that it had to read.
Change editLibrary(const QString& path, const LibraryPtr& known, const EditPlan& plan, const TaskContext& task = {});

/// Throws Error if `path` exists.
LibraryPtr createEmptyLibrary(const QString& path);

/// A copy in memory whose eigenspace has at least `componentCount` components, up to the rank.
LibraryPtr raiseComponentCount(const LibraryPtr& library, int componentCount);

struct ImportRequest {
    QString libraryPath;
    DirectoryScan scan;
    QString sourceName;    ///< What error messages call the photos.
    LibraryPtr existing{}; ///< The library at libraryPath, or null to create one.
    OverwritePolicy overwritePolicy = OverwritePolicy::Refuse;
    ImportOptions options{};
    std::function<Settings(Settings)> adjustSettings = std::identity();
    /// While the photos are decoded, if the method needs them. Otherwise the first fit computes them.
    bool computesEmbeddings = false;
    /// Called before anything is written, also if no face was found.
    std::function<void(const ImportResult&)> onPhotosRead{};
    /// Runs `write`, which creates the new library's file.
    std::function<void(const LibraryPtr&, const std::function<void(const TaskContext&)>& write)> aroundCreation{};
};

struct ImportOutcome {
    ImportResult import;
    LibraryPtr library;
};

/// Reads the photos and adds their faces to a library file, or creates it. Throws Error if there is no face.
ImportOutcome importIntoFile(const ImportRequest& request, const TaskContext& task = {});

} // namespace ef
