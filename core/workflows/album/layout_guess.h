#pragma once

#include "core/image/directory_scan.h"

#include <QImage>

#include <map>

namespace ef {

struct LayoutGuess {
    PhotoLayout layout = PhotoLayout::Folders;
    QString reason{}; ///< Why the paths alone mislead. Empty if the layout that they suggest stands.
};

/// Checks a layout that labelPhotos inferred against the names and a sample of the faces. Without
/// `alwaysComparesFaces`, it reads photos only if the names are doubtful.
LayoutGuess guessLayout(const DirectoryScan& inferred, bool alwaysComparesFaces, const TaskContext& task = {});

/// What an import in one layout would make of a directory.
struct LayoutPreview {
    struct Sample {
        QImage thumbnail;
        LabelledFile file;
    };
    int photoCount = 0;
    QStringList personNames;
    std::vector<Sample> samples;
};

struct ImportPreview {
    QString directory;
    LayoutGuess guess;
    std::map<PhotoLayout, LayoutPreview> layouts;

    /// The argument of scanDirectory for a layout that the user chose: nothing if the inferred one stands.
    [[nodiscard]] std::optional<PhotoLayout> getRequestedLayout(PhotoLayout layout) const
    {
        return layout == guess.layout && guess.reason.isEmpty() ? std::nullopt : std::optional(layout);
    }
};

/// Reads a few photos only. Throws Error if the directory holds none.
ImportPreview previewImport(const QString& directory, const TaskContext& task = {});

/// The whole photo, upright, with a longer side of at most `side`. Null if it cannot be read.
QImage loadPhotoThumbnail(const QString& path, int side);

} // namespace ef
