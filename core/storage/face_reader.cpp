#include "core/storage/face_reader.h"

#include "core/base/files.h"
#include "core/base/lazy_value.h"
#include "core/storage/records.h"
#include "core/storage/schema.h"

#include <ranges>

namespace ef {

namespace {

/// A face id can be reused by a library that replaces the file, so the checksum is part of a face's identity.
using FaceKey = std::pair<FaceId, QByteArray>;

/// `keys` are in order of id.
std::vector<FaceImages> readImages(Database& database, const QString& path, std::span<const FaceKey> keys)
{
    std::vector<FaceImages> result;
    QSqlQuery rows =
        database.execute("SELECT id, faces.checksum, images.checksum, data FROM faces LEFT JOIN images ON face = id "
                         "WHERE id BETWEEN ? AND ? ORDER BY id",
                         {keys.front().first, keys.back().first});
    while (result.size() < keys.size() && database.fetchNextRow(rows)) {
        if (FaceKey(rows.value(0).toLongLong(), rows.value(1).toByteArray()) != keys[result.size()])
            continue;
        const QByteArray bytes = rows.value(3).toByteArray();
        std::optional<FaceImages> images =
            computeContentHash(bytes) == rows.value(2).toByteArray() ? decodeImages(bytes) : std::nullopt;
        if (!images)
            database.failAsDamaged(
                QObject::tr("the pictures of face %1 fail their check").arg(rows.value(0).toLongLong()));
        result.push_back(*std::move(images));
    }
    if (result.size() < keys.size())
        throw Error(ErrorCode::LibraryChanged,
                    QObject::tr("Another program has just changed %1. Try again.").arg(path));
    return result;
}

/// Reads the images of consecutive faces when one of them is first needed.
class ImageChunk {
public:
    ImageChunk(QString path, std::span<const FaceKey> keys) : m_path(std::move(path)), m_keys(std::from_range, keys) {}

    [[nodiscard]] const FaceImages& getImages(int index) const
    {
        return m_images.getOrCreate({}, [this] {
            Database database(m_path, m_path);
            beginTransaction(database, m_path, Access::Read);
            return readImages(database, m_path, m_keys);
        })[index];
    }

private:
    QString m_path;
    std::vector<FaceKey> m_keys;
    LazyValue<std::vector<FaceImages>> m_images;
};

/// Anything unknown is left to fail the manifest's check.
FaceState parseState(const QString& name)
{
    if (name == getStateName(FaceState::Confirmed))
        return FaceState::Confirmed;
    return name == getStateName(FaceState::Unnamed) ? FaceState::Unnamed : FaceState::Ignored;
}

std::map<FaceId, QStringList> readRejections(Database& database)
{
    std::map<FaceId, QStringList> rejections;
    QSqlQuery rows = database.execute("SELECT face, name FROM rejections JOIN persons ON persons.id = person");
    while (database.fetchNextRow(rows))
        rejections[rows.value(0).toLongLong()] << rows.value(1).toString();
    for (QStringList& names : rejections | std::views::values)
        names.sort();
    return rejections;
}

} // namespace

ScannedFiles readScannedFiles(Database& database)
{
    ScannedFiles files;
    QSqlQuery rows = database.execute("SELECT path, hash, size, modified FROM photos WHERE size IS NOT NULL");
    while (database.fetchNextRow(rows))
        files.insert(rows.value(0).toString(),
                     {rows.value(1).toByteArray(), rows.value(2).toLongLong(), rows.value(3).toLongLong()});
    return files;
}

QByteArray computeFaceChecksum(const QByteArray& geometry, const Face& face)
{
    return computeContentHash(QByteArray(geometry + face.photoHash + face.source.toUtf8()));
}

std::vector<FaceRecord> readFaces(Database& database, const QString& path, ImageLoadPolicy policy,
                                  const TaskContext& task)
{
    enum Column { Id, Name, Hash, Path, Geometry, Checksum, EmbeddingChecksum, Embedding, State, Cluster };
    QSqlQuery rows = database.execute("SELECT faces.id, name, hash, path, geometry, faces.checksum, "
                                      "embeddings.checksum, data, state, cluster FROM faces "
                                      "LEFT JOIN persons ON persons.id = person LEFT JOIN photos ON photos.id = photo "
                                      "LEFT JOIN embeddings ON face = faces.id AND version = ?  ORDER BY faces.id",
                                      {embeddingVersion});
    std::map<FaceId, QStringList> rejections = readRejections(database);
    std::vector<FaceRecord> records;
    std::vector<std::shared_ptr<Face>> faces;
    std::vector<FaceKey> keys;
    while (database.fetchNextRow(rows)) {
        task.throwIfCancelled();
        Face& face = *faces.emplace_back(std::make_shared<Face>());
        const auto& [id, checksum] = keys.emplace_back(rows.value(Id).toLongLong(), rows.value(Checksum).toByteArray());
        face.photoHash = rows.value(Hash).toByteArray();
        face.source = rows.value(Path).toString();
        if (const QByteArray geometry = rows.value(Geometry).toByteArray();
            computeFaceChecksum(geometry, face) != checksum || !decodeGeometry(geometry, face))
            database.failAsDamaged(QObject::tr("face %1 fails its check").arg(id));
        // A damaged embedding is computed again.
        const QByteArray bytes = rows.value(Embedding).toByteArray();
        if (const auto embedding = decodeEmbedding(bytes);
            embedding && computeContentHash(bytes) == rows.value(EmbeddingChecksum).toByteArray())
            face.embedding.set(*embedding);
        records.push_back({id, rows.value(Name).toString(), faces.back(), parseState(rows.value(State).toString()),
                           decodeCluster(rows.value(Cluster)),
                           rejections.contains(id) ? rejections[id] : QStringList()});
    }

    constexpr int chunkSize = 256;
    for (const auto& [chunkFaces, chunkKeys] :
         std::views::zip(faces | std::views::chunk(chunkSize), keys | std::views::chunk(chunkSize))) {
        task.throwIfCancelled();
        if (policy == ImageLoadPolicy::Eager) {
            for (auto&& [face, images] : std::views::zip(chunkFaces, readImages(database, path, chunkKeys)))
                face->images = std::move(images);
        } else {
            const auto chunk = std::make_shared<ImageChunk>(path, chunkKeys);
            for (const auto& [index, face] : std::views::enumerate(chunkFaces))
                face->loadImages = std::bind_front(&ImageChunk::getImages, chunk, static_cast<int>(index));
        }
    }
    return records;
}

} // namespace ef
