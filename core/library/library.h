#pragma once

#include "core/library/face_record.h"
#include "core/recognition/gallery.h"
#include "core/recognition/settings.h"

#include <QSet>
#include <QStringList>
#include <QUuid>

#include <map>

namespace ef {

/// A change to a library. Applying it yields its inverse.
struct Edit {
    std::vector<FaceRecord> added{};
    std::vector<FaceId> removed{};
    std::map<FaceId, FaceLabel> relabelled{};
    std::map<FaceId, QString> sources{};                          ///< The new paths of faces whose photos have moved.
    std::map<QString, std::optional<ScannedFile>> scannedFiles{}; ///< Nothing forgets that path.
    std::optional<Settings> settings{};
    /// False for undoing an addition, or replacing a face: its photo may then be imported again.
    bool remembersRemovals = true;

    [[nodiscard]] bool isEmpty() const
    {
        return added.empty() && removed.empty() && relabelled.empty() && sources.empty() && scannedFiles.empty() &&
               !settings;
    }
};

/// A library's metadata.
struct LibraryHeader {
    Settings settings;
    Framing framing;
    qint64 revision = 0;           ///< Changes with every edit of the file.
    FaceId lastId = 0;             ///< Ids are never reused, so undoing a removal can restore them.
    QUuid id{};                    ///< Given by the first edit. A library that replaces the file has another.
    QSet<quint64> removedPhotos{}; ///< Digests of the photos that the user removed and has not added again.

    /// Salted and truncated, so that it cannot be looked up in other libraries or lists of photo hashes.
    [[nodiscard]] quint64 computeRemovalDigest(const QByteArray& photoHash) const;
};

/// An immutable snapshot of a library. Snapshots share their Face objects.
class Library {
public:
    /// `records` may be in any state.
    explicit Library(LibraryHeader header = {}, std::vector<FaceRecord> records = {}, ScannedFiles scannedFiles = {});

    [[nodiscard]] const LibraryHeader& getHeader() const { return m_header; }
    [[nodiscard]] const Settings& getSettings() const { return m_header.settings; }
    [[nodiscard]] const Framing& getFraming() const { return m_header.framing; }
    /// The confirmed faces in order of id. Face indices refer to this vector.
    [[nodiscard]] const std::vector<FaceRecord>& getRecords() const { return m_records; }
    /// The unnamed and ignored faces in order of id.
    [[nodiscard]] const std::vector<FaceRecord>& getUnconfirmedRecords() const { return m_unconfirmedRecords; }
    /// The confirmed faces, then the others.
    [[nodiscard]] std::vector<FaceRecord> listAllRecords() const;
    [[nodiscard]] const ScannedFiles& getScannedFiles() const { return m_scannedFiles; }
    [[nodiscard]] const Gallery& getGallery() const { return m_gallery; }
    /// By label.
    [[nodiscard]] const QStringList& getPersonNames() const { return m_personNames; }
    [[nodiscard]] const std::vector<int>& getFaceIndices(int person) const { return m_indicesByPerson[person]; }
    /// Labels in the order of their names.
    [[nodiscard]] const std::vector<int>& getSortedLabels() const { return m_sortedLabels; }
    [[nodiscard]] int getFaceCount() const { return getElementCount(m_records); }
    [[nodiscard]] int getTotalFaceCount() const { return getFaceCount() + getElementCount(m_unconfirmedRecords); }
    /// Whether it has no confirmed face.
    [[nodiscard]] bool isEmpty() const { return m_records.empty(); }

    /// These return -1 if there is none.
    [[nodiscard]] int findPersonIndex(const QString& name) const;
    [[nodiscard]] int findIndexById(FaceId id) const;
    [[nodiscard]] int findFaceIndex(const Face& face) const;

    /// These search the faces of every state. The first two return null if there is none.
    [[nodiscard]] const FaceRecord* findRecord(FaceId id) const;
    [[nodiscard]] const FaceRecord* findRecord(const Face& face) const;
    [[nodiscard]] std::vector<const FaceRecord*> findPhotoRecords(const QByteArray& photoHash) const;

    [[nodiscard]] bool wasRemoved(const QByteArray& photoHash) const;
    /// Whether this is a later state of `earlier`, so that a face id means the same face in both.
    [[nodiscard]] bool descendsFrom(const Library& earlier) const;

    /// Whether this is `earlier` with nothing changed but faces added.
    [[nodiscard]] bool extends(const Library& earlier) const;

    /// Throws Error if the library is empty.
    void requireFaces() const;
    /// Throws Error if nobody has that name.
    [[nodiscard]] int requirePerson(const QString& name) const;
    [[nodiscard]] std::vector<FaceRecord> gatherPersonRecords(const QString& name) const
    {
        return gatherRecords(getFaceIndices(requirePerson(name)));
    }
    [[nodiscard]] std::vector<FaceId> getFaceIds(const QString& name) const;
    [[nodiscard]] std::vector<FaceRecord> gatherRecords(const std::vector<int>& rows) const
    {
        return gatherElements(m_records, rows);
    }

private:
    LibraryHeader m_header;
    std::vector<FaceRecord> m_records;
    std::vector<FaceRecord> m_unconfirmedRecords;
    ScannedFiles m_scannedFiles;
    Gallery m_gallery;
    QStringList m_personNames;
    std::vector<std::vector<int>> m_indicesByPerson;
    std::vector<int> m_sortedLabels;
    QMultiHash<QByteArray, int> m_indicesByPhoto; ///< Unconfirmed records are numbered after the confirmed ones.
};

using LibraryPtr = std::shared_ptr<const Library>;

struct Change {
    LibraryPtr library;
    Edit applied; ///< What really changed, with ids for the new faces.
    Edit inverse;
};

/// Redundant parts of `edit` are ignored: adding a face that is present, or removing one that is absent.
/// Throws Error if the library would grow past its limits.
Change applyEdit(const Library& library, const Edit& edit);

/// Appends `later` to `earlier`, both inverse edits, so that one step undoes both.
void mergeInverseEdits(Edit& earlier, const Edit& later);

/// Throws Error if a library may not be this large.
void checkLibrarySize(int faceCount, int personCount);

} // namespace ef
