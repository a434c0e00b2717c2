#pragma once

#include "core/image/directory_scan.h"
#include "core/workflows/album/photo_search.h"

// Neither function changes or replaces an existing file. Both throw Error if they cannot write.
namespace ef {

struct PhotoExportReport {
    int writtenCount = 0;
    std::vector<SkippedFile> skipped;

    [[nodiscard]] QString formatSummary() const;
};

/// Copies the files into `outputDirectory`, numbering a name that is taken by other content. With `withSidecars`, each
/// copy gets a sidecar.
PhotoExportReport exportPhotoCopies(const std::vector<AlbumPhoto>& photos, const QString& outputDirectory,
                                    bool withSidecars, const TaskContext& task = {});

/// Writes PHOTO.xmp beside each photo that has a confirmed face and no sidecar yet.
PhotoExportReport exportSidecars(const std::vector<AlbumPhoto>& photos, const TaskContext& task = {});

} // namespace ef
