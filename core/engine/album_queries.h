#pragma once

#include "core/engine/request.h"
#include "core/workflows/album/layout_guess.h"
#include "core/workflows/album/photo_search.h"
#include "core/workflows/album/suggestions.h"

namespace ef {

struct NamingAdvice {
    Suggestions suggestions;
    std::vector<std::pair<QString, QString>> merges;
};

/// A photo as it is displayed.
struct DisplayedPhoto {
    AlbumPhoto photo;
    QImage image;    ///< Null if the file cannot be shown.
    float scale = 1; ///< Original pixels per pixel of `image`.
    QString error{};
};

using Thumbnails = QHash<QString, QImage>;

Query<NamingAdvice> createAdviceQuery(const ModelCachePtr& models);
Query<Thumbnails> createThumbnailQuery(const QStringList& paths, int side);
Query<DisplayedPhoto> createDisplayedPhotoQuery(const AlbumPhoto& photo);

} // namespace ef
