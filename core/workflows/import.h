#pragma once

#include "core/face/extraction.h"
#include "core/image/directory_scan.h"
#include "core/library/library.h"

namespace ef {

struct ImportOptions {
    RegionPolicy region = RegionPolicy::Keep;
    bool deduplicate = true;       ///< Otherwise every file counts, as in a test set.
    bool skipRemoved = false;      ///< Leaves out the photos and people that the user removed from the library.
    bool detectsPrecropped = true; ///< Whether a new library takes the framing of a pre-cropped set.
    /// The method that will use faces of that framing. If it needs embeddings, they are computed while the photos are
    /// decoded.
    std::function<Method(const Framing&)> getMethod{};
    bool isProbeSet = false;   ///< The faces are to be identified, not enrolled.
    bool checksQuality = true; ///< Skips faces that fail checkEnrolmentQuality, except in a probe set.
};

/// For a new library with that framing.
Settings getDefaultSettings(const Framing& framing);

struct ImportResult {
    std::vector<FaceRecord> records;
    std::vector<SkippedFile> skipped;           ///< Every file that gave no entry, except those counted in `known`.
    std::vector<LabelledFile> filesWithoutFace; ///< Those of them that were readable photos without a face.
    int knownCount = 0;                         ///< Photos that the library had already.
    int precroppedCount = 0;
    int removedCount = 0; ///< Photos left out by skipRemoved. They are in `skipped` too.
    Framing framing;      ///< The library's, or the photos' own if they start a library and came cropped.

    /// Throws Error unless a photo had a face, new to the library or not. The message calls the photos `sourceName`.
    void requireFaces(const QString& sourceName) const;
    /// A sentence or two for the user.
    [[nodiscard]] QString formatSummary() const;
};

/// The main face of each photo, on all cores. `into` is null if the photos are to start a new library.
ImportResult importPhotos(const DirectoryScan& scan, const Library* into, const ImportOptions& options = {},
                          const TaskContext& task = {});

/// The new library that an import makes. Throws Error if it found no face in `directory`.
LibraryPtr createLibraryFromImport(const ImportResult& import, const Settings& settings, const QString& directory);

/// Throws Error, before any photo is read, if they are too many for a library or for the method.
void checkScanFits(const DirectoryScan& scan, Method method);

/// These files, and the photos in these directories, as one person's.
DirectoryScan listPersonPhotos(const QStringList& paths, const QString& person, const TaskContext& task = {});

} // namespace ef
