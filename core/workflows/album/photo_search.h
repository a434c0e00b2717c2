#pragma once

#include "core/library/library.h"

namespace ef {

/// A photo and every face that the library has of it.
struct AlbumPhoto {
    QString path;
    QByteArray hash;
    std::vector<FaceRecord> records;

    [[nodiscard]] QStringList listPersonNames() const;
};

AlbumPhoto createAlbumPhoto(const Library& library, const Face& face);

/// The photos in which all these people are confirmed, in natural order of path. Without names, every photo with a
/// face. Frames from a camera have no file and are left out. Throws Error if a name is unknown.
std::vector<AlbumPhoto> findPhotosShowing(const Library& library, const QStringList& names);

} // namespace ef
