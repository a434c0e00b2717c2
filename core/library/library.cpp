#include "core/library/library.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/image/directory_scan.h"

#include <QtEndian>

namespace ef {

namespace {

const FaceRecord* findById(const std::vector<FaceRecord>& records, FaceId id)
{
    const auto found = std::ranges::lower_bound(records, id, {}, &FaceRecord::id);
    return found != records.end() && found->id == id ? &*found : nullptr;
}

} // namespace

quint64 LibraryHeader::computeRemovalDigest(const QByteArray& photoHash) const
{
    return qFromBigEndian<quint64>(computeContentHash(QByteArray(id.toRfc4122() + photoHash)).constData());
}

QString getStateName(FaceState state)
{
    constexpr std::array names{"confirmed", "unnamed", "ignored"};
    return names[std::to_underlying(state)];
}

Library::Library(LibraryHeader header, std::vector<FaceRecord> records, ScannedFiles scannedFiles)
    : m_header(std::move(header)), m_scannedFiles(std::move(scannedFiles))
{
    m_indicesByPhoto.reserve(getElementCount(records));
    m_records.reserve(std::ranges::count(records, FaceState::Confirmed, &FaceRecord::state));
    m_unconfirmedRecords.reserve(records.size() - m_records.capacity());
    for (FaceRecord& record : records)
        (record.state == FaceState::Confirmed ? m_records : m_unconfirmedRecords).push_back(std::move(record));
    for (auto* list : {&m_records, &m_unconfirmedRecords}) {
        if (!std::ranges::is_sorted(*list, {}, &FaceRecord::id))
            std::ranges::stable_sort(*list, {}, &FaceRecord::id);
    }
    for (const auto& [index, record] : std::views::enumerate(m_unconfirmedRecords))
        m_indicesByPhoto.insert(record.face->photoHash, getFaceCount() + static_cast<int>(index));
    QHash<QString, int> labels;
    for (const FaceRecord& record : m_records) {
        if (!labels.contains(record.person)) {
            labels[record.person] = m_gallery.personCount++;
            m_personNames << record.person;
        }
        m_indicesByPhoto.insert(record.face->photoHash, m_gallery.getFaceCount());
        m_gallery.faces.push_back(record.face);
        m_gallery.labels.push_back(labels[record.person]);
    }
    m_indicesByPerson = m_gallery.groupIndicesByPerson();
    m_sortedLabels = makeIndices(m_gallery.personCount);
    std::ranges::sort(m_sortedLabels, compareNatural, [this](int person) { return m_personNames[person]; });
}

int Library::findPersonIndex(const QString& name) const
{
    return static_cast<int>(m_personNames.indexOf(normaliseName(name)));
}

std::vector<FaceRecord> Library::listAllRecords() const
{
    std::vector<FaceRecord> records;
    records.reserve(getTotalFaceCount());
    records.append_range(m_records);
    records.append_range(m_unconfirmedRecords);
    return records;
}

int Library::findIndexById(FaceId id) const
{
    const FaceRecord* record = findById(m_records, id);
    return record != nullptr ? static_cast<int>(record - m_records.data()) : -1;
}

int Library::findFaceIndex(const Face& face) const
{
    const FaceRecord* record = findRecord(face);
    return record != nullptr ? findIndexById(record->id) : -1;
}

const FaceRecord* Library::findRecord(FaceId id) const
{
    const FaceRecord* record = findById(m_records, id);
    return record != nullptr ? record : findById(m_unconfirmedRecords, id);
}

const FaceRecord* Library::findRecord(const Face& face) const
{
    const std::vector<const FaceRecord*> records = findPhotoRecords(face.photoHash);
    const auto found =
        std::ranges::find_if(records, [&](const FaceRecord* record) { return isSameFace(face, *record->face); });
    return found != records.end() ? *found : nullptr;
}

std::vector<const FaceRecord*> Library::findPhotoRecords(const QByteArray& photoHash) const
{
    std::vector<const FaceRecord*> records;
    for (const int index : m_indicesByPhoto.values(photoHash))
        records.push_back(index < getFaceCount() ? &m_records[index] : &m_unconfirmedRecords[index - getFaceCount()]);
    return records;
}

bool Library::wasRemoved(const QByteArray& photoHash) const
{
    return m_header.removedPhotos.contains(m_header.computeRemovalDigest(photoHash));
}

bool Library::descendsFrom(const Library& earlier) const
{
    // A restored backup keeps the id, but gives the face ids after its own to other faces.
    const auto isUnchanged = [this](const FaceRecord& record) {
        const FaceRecord* current = findRecord(record.id);
        return current == nullptr || isSameFace(*record.face, *current->face);
    };
    return m_header.id == earlier.m_header.id && m_header.lastId >= earlier.m_header.lastId &&
           std::ranges::all_of(earlier.m_records, isUnchanged) &&
           std::ranges::all_of(earlier.m_unconfirmedRecords, isUnchanged);
}

bool Library::extends(const Library& earlier) const
{
    const auto isSameRecord = [](const FaceRecord& first, const FaceRecord& second) {
        return first.face == second.face && first.person == second.person;
    };
    return getSettings() == earlier.getSettings() &&
           std::ranges::starts_with(m_records, earlier.m_records, isSameRecord);
}

void Library::requireFaces() const
{
    if (isEmpty())
        throw Error(ErrorCode::NotEnoughData, m_unconfirmedRecords.empty()
                                                  ? QObject::tr("The library has no faces yet.")
                                                  : QObject::tr("Nobody in the library has a name yet."));
}

int Library::requirePerson(const QString& name) const
{
    const int person = findPersonIndex(name);
    if (person < 0)
        throw Error(ErrorCode::UnknownPerson, QObject::tr("Nobody in the library is called \"%1\".").arg(name));
    return person;
}

std::vector<FaceId> Library::getFaceIds(const QString& name) const
{
    std::vector<FaceId> ids;
    for (const int row : getFaceIndices(requirePerson(name)))
        ids.push_back(m_records[row].id);
    return ids;
}

void checkLibrarySize(int faceCount, int personCount)
{
    constexpr int maxPersonCount = 6000;
    if (faceCount > maxPhotoCount || personCount > maxPersonCount)
        throw Error(ErrorCode::LimitExceeded,
                    QObject::tr("A library holds at most %1 faces of %2 people. This would be %3 of %4.")
                        .arg(maxPhotoCount)
                        .arg(maxPersonCount)
                        .arg(faceCount)
                        .arg(personCount));
}

} // namespace ef
