#include "core/storage/format1.h"

#include "core/base/files.h"
#include "core/storage/records.h"

#include <QDataStream>

namespace ef {

namespace {

FacePtr decodeFormat1Face(const QByteArray& record)
{
    constexpr int cropByteCount = cropSide * cropSide;
    auto face = std::make_shared<Face>();
    const std::optional<FaceImages> images = decodeImages(record.mid(geometryByteCount, cropByteCount));
    if (!images || !decodeGeometry(record.left(geometryByteCount), *face))
        return nullptr;
    face->images = *images;

    QDataStream stream(record.sliced(geometryByteCount + cropByteCount));
    stream.setVersion(QDataStream::Qt_6_0);
    stream.setByteOrder(QDataStream::LittleEndian);
    QByteArray source;
    stream >> face->photoHash >> source >> face->images.region;
    face->source = QString::fromUtf8(source);
    return stream.status() == QDataStream::Ok ? face : nullptr;
}

} // namespace

std::vector<FaceRecord> readFormat1Faces(Database& database, const TaskContext& task)
{
    std::vector<FaceRecord> records;
    QSqlQuery rows = database.execute("SELECT id, person, record, checksum FROM faces ORDER BY id");
    while (database.fetchNextRow(rows)) {
        task.throwIfCancelled();
        const QByteArray record = rows.value(2).toByteArray();
        const FacePtr face =
            computeContentHash(record) == rows.value(3).toByteArray() ? decodeFormat1Face(record) : nullptr;
        if (!face)
            database.failAsDamaged(QObject::tr("face %1 fails its check").arg(rows.value(0).toLongLong()));
        records.push_back({rows.value(0).toLongLong(), rows.value(1).toString(), face});
    }
    return records;
}

void upgradeFormat1Settings(LibraryHeader& header)
{
    if (header.settings.method == getTextureMethod())
        header.settings.method = getDefaultMethod(header.framing);
}

} // namespace ef
