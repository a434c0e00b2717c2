#include "core/workflows/album/photo_search.h"

#include "core/base/text.h"

#include <QDir>
#include <QSet>

namespace ef {

QStringList AlbumPhoto::listPersonNames() const
{
    QStringList names;
    for (const FaceRecord& record : records) {
        if (record.state == FaceState::Confirmed)
            names << record.person;
    }
    return names;
}

AlbumPhoto createAlbumPhoto(const Library& library, const Face& face)
{
    AlbumPhoto photo{face.source, face.photoHash, {}};
    for (const FaceRecord* record : library.findPhotoRecords(face.photoHash))
        photo.records.push_back(*record);
    std::ranges::sort(photo.records, {}, &FaceRecord::id);
    return photo;
}

std::vector<AlbumPhoto> findPhotosShowing(const Library& library, const QStringList& names)
{
    QStringList storedNames;
    for (const QString& name : names)
        storedNames << library.getPersonNames()[library.requirePerson(name)];
    const std::vector<FaceRecord> candidates =
        names.isEmpty() ? library.listAllRecords() : library.gatherPersonRecords(names.front());

    std::vector<AlbumPhoto> photos;
    QSet<QByteArray> visitedHashes;
    for (const FaceRecord& candidate : candidates) {
        const Face& face = *candidate.face;
        if (!QDir::isAbsolutePath(face.source) || visitedHashes.contains(face.photoHash))
            continue;
        visitedHashes.insert(face.photoHash);
        AlbumPhoto photo = createAlbumPhoto(library, face);
        if (std::ranges::all_of(storedNames, [&](const QString& name) {
                return std::ranges::contains(photo.records, name, &FaceRecord::person);
            }))
            photos.push_back(std::move(photo));
    }
    std::ranges::sort(photos, compareNatural, &AlbumPhoto::path);
    return photos;
}

} // namespace ef
