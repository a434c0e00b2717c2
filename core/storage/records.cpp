#include "core/storage/records.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <QDataStream>
#include <QIODevice>
#include <QJsonArray>
#include <QJsonDocument>

#include <set>

namespace ef {
namespace {

void useRecordFormat(QDataStream& stream)
{
    stream.setVersion(QDataStream::Qt_6_0);
    stream.setByteOrder(QDataStream::LittleEndian);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
}

/// Every float of a face, in the order in which they are stored.
template <typename AnyFace, typename Visitor>
void forEachNumber(AnyFace& face, const Visitor& visit)
{
    for (auto* box : {&face.detection.box, &face.regionBox}) {
        for (auto* number : {&box->x, &box->y, &box->width, &box->height})
            visit(*number);
    }
    for (auto& point : face.detection.landmarks) {
        visit(point.x);
        visit(point.y);
    }
    visit(face.detection.score);
}

constexpr int cropBytes = cropSide * cropSide;

} // namespace

QByteArray encodeGeometry(const Face& face)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    useRecordFormat(stream);
    stream << static_cast<quint8>(face.detector ? 1 + std::to_underlying(*face.detector) : 0);
    forEachNumber(face, [&](float number) { stream << number; });
    return bytes;
}

bool decodeGeometry(const QByteArray& bytes, Face& face)
{
    QDataStream stream(bytes);
    useRecordFormat(stream);
    quint8 detector = 0;
    stream >> detector;
    bool isValid = bytes.size() == geometryByteCount && detector <= 2;
    if (detector > 0)
        face.detector = detector == 1 ? Detector::YuNet : Detector::Haar;
    forEachNumber(face, [&](float& number) {
        stream >> number;
        isValid = isValid && std::abs(number) < 1e7F;
    });
    return isValid && std::min({face.detection.box.width, face.detection.box.height, face.regionBox.width,
                                face.regionBox.height}) >= 0.5F;
}

QByteArray encodeImages(const Face& face)
{
    return QByteArray(face.getCrop().ptr<char>(), cropBytes).append(face.getRegion());
}

std::optional<FaceImages> decodeImages(const QByteArray& bytes)
{
    if (bytes.size() < cropBytes)
        return std::nullopt;
    FaceImages images{cv::Mat(cropSide, cropSide, CV_8U), bytes.sliced(cropBytes)};
    std::copy_n(bytes.constData(), cropBytes, images.crop.ptr<char>());
    return images;
}

QByteArray encodeEmbedding(const RowVector& embedding)
{
    return {reinterpret_cast<const char*>(embedding.data()), embedding.size() * qsizetype{sizeof(float)}};
}

std::optional<RowVector> decodeEmbedding(const QByteArray& bytes)
{
    if (bytes.size() != embeddingSize * sizeof(float))
        return std::nullopt;
    RowVector embedding(embeddingSize);
    std::memcpy(embedding.data(), bytes.constData(), bytes.size());
    return std::abs(embedding.norm() - 1) < 0.01F ? std::optional(embedding) : std::nullopt;
}

QVariant encodeCluster(const std::optional<ClusterAssignment>& cluster)
{
    return cluster ? QVariant(cluster->isManual ? ~cluster->id : cluster->id) : QVariant();
}

std::optional<ClusterAssignment> decodeCluster(const QVariant& value)
{
    constexpr qint64 maxId = 1'000'000'000;
    const auto number = static_cast<int>(std::clamp(value.toLongLong(), -maxId, maxId));
    return value.isNull() ? std::nullopt : std::optional(ClusterAssignment{number < 0 ? ~number : number, number < 0});
}

QByteArray encodeHeader(const LibraryHeader& header)
{
    QJsonArray landmarks;
    for (const cv::Point2f& point : header.framing.landmarks)
        landmarks << point.x << point.y;
    const QJsonObject framing{{"landmarks", landmarks},
                              {"width", header.framing.precroppedSize.width},
                              {"height", header.framing.precroppedSize.height}};
    QJsonArray removedPhotos;
    for (const quint64 digest : std::set(header.removedPhotos.begin(), header.removedPhotos.end()))
        removedPhotos << QString::number(digest, 16);
    const QJsonObject json{{"settings", toJson(header.settings)},
                           {"framing", framing},
                           {"last_id", header.lastId},
                           {"id", header.id.toString(QUuid::WithoutBraces)},
                           {"removed_photos", removedPhotos}};
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

LibraryHeader decodeHeader(const QByteArray& json)
{
    const QJsonDocument document = QJsonDocument::fromJson(json);
    LibraryHeader header{parseSettings(document["settings"].toObject()), {}, 0, document["last_id"].toInteger(-1)};
    header.id = QUuid::fromString(document["id"].toString());
    for (const auto& digest : document["removed_photos"].toArray())
        header.removedPhotos.insert(digest.toString().toULongLong(nullptr, 16));
    const QJsonValue framing = document["framing"];
    header.framing.precroppedSize = {framing["width"].toInt(-1), framing["height"].toInt(-1)};
    const auto isInRange = [](double value, double minimum, double maximum) {
        return value >= minimum && value <= maximum;
    };
    bool isValid = isInRange(static_cast<double>(header.lastId), 0, 1e15) &&
                   isInRange(header.framing.precroppedSize.width, 0, 1e5) &&
                   isInRange(header.framing.precroppedSize.height, 0, 1e5);
    int index = 0;
    for (cv::Point2f& point : header.framing.landmarks) {
        for (float* coordinate : {&point.x, &point.y}) {
            const double value = framing["landmarks"][index++].toDouble(-9);
            isValid = isValid && isInRange(value, -1, 2);
            *coordinate = isValid ? static_cast<float>(value) : 0;
        }
    }
    if (!isValid)
        throw Error(ErrorCode::Damaged, QObject::tr("its header holds impossible values"));
    return header;
}

QByteArray computeManifestChecksum(const QByteArray& header, const Library& library)
{
    const auto createTag = [](FaceState state) { return QString('\t' + getStateName(state) + ' ').toUtf8(); };
    const QByteArray unnamedTag = createTag(FaceState::Unnamed);
    const QByteArray ignoredTag = createTag(FaceState::Ignored);
    QByteArray text = header;
    for (const auto* records : {&library.getRecords(), &library.getUnconfirmedRecords()}) {
        for (const FaceRecord& record : *records) {
            text.append('\n').append(QByteArray::number(record.id)).append(' ').append(record.person.toUtf8());
            if (record.state != FaceState::Confirmed)
                text.append(record.state == FaceState::Unnamed ? unnamedTag : ignoredTag)
                    .append(encodeCluster(record.cluster).toByteArray());
            for (const QString& name : record.rejectedNames)
                text.append('\t').append(name.toUtf8());
        }
    }
    return computeContentHash(text);
}

} // namespace ef
