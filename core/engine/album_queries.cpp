#include "core/engine/album_queries.h"

#include "core/base/parallel.h"

namespace ef {

Query<NamingAdvice> createAdviceQuery(const ModelCachePtr& models)
{
    return [=](const TaskContext& task) {
        return NamingAdvice{suggestNames(*models, task), suggestMerges(*models, task)};
    };
}

Query<Thumbnails> createThumbnailQuery(const QStringList& paths, int side)
{
    return [=](const TaskContext& task) {
        std::vector<QImage> images(paths.size());
        parallelFor(
            getElementCount(paths), [&](int index) { images[index] = loadPhotoThumbnail(paths[index], side); }, task);
        Thumbnails thumbnails;
        for (const auto& [path, image] : std::views::zip(paths, images))
            thumbnails.insert(path, image);
        return thumbnails;
    };
}

Query<DisplayedPhoto> createDisplayedPhotoQuery(const AlbumPhoto& photo)
{
    return [=](const TaskContext&) -> DisplayedPhoto {
        const Expected<Photo> loaded = loadPhoto({photo.path});
        if (!loaded || loaded->hash != photo.hash)
            return {
                photo,
                {},
                1,
                QObject::tr("Cannot show %1: %2.\nIf it has moved or changed, add its folder again.")
                    .arg(photo.path, loaded ? QObject::tr("the file has changed") : getErrorMessage(loaded.error()))};
        return {photo, toImage(loaded->pixels), loaded->scale};
    };
}

} // namespace ef
