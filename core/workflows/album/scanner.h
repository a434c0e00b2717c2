#pragma once

#include "core/image/directory_scan.h"
#include "core/library/library.h"

#include <chrono>

namespace ef {

struct ScanReport {
    int photoCount = 0; ///< Photos that were searched for faces.
    int faceCount = 0;
    int knownCount = 0; ///< Photos whose content the library had already.
    int movedCount = 0; ///< Those of them that it now has under a new path.
    std::vector<SkippedFile> skipped;

    [[nodiscard]] QString formatSummary() const;
};

/// Reads an album in batches. The caller commits each, so an interrupted scan resumes after the last one.
class AlbumScanner {
public:
    /// Lists the files that are new to `library` or have changed. Throws Error if the directories hold no photo.
    AlbumScanner(const QStringList& directories, const Library& library, const TaskContext& task);

    [[nodiscard]] bool isFinished() const { return m_nextIndex == getElementCount(m_pendingFiles); }
    [[nodiscard]] const ScanReport& getReport() const { return m_report; }

    /// Reads files for about `duration`, and returns the edit that adds them to `library` with every face unnamed.
    Edit readBatch(const Library& library, std::chrono::milliseconds duration, const TaskContext& task);

private:
    struct PendingFile {
        QString path;
        ScannedFile file;
        Expected<Faces> faces{};
        bool isKnown = false;
    };

    void readPendingFile(PendingFile& pending, const Library& library, const TaskContext& task) const;
    void addToEdit(const PendingFile& pending, const Library& library, Edit& edit);

    std::vector<PendingFile> m_pendingFiles;
    int m_nextIndex = 0;
    QMultiHash<QByteArray, QString> m_pathsByHash; ///< Of every scanned file.
    ScanReport m_report;
};

} // namespace ef
