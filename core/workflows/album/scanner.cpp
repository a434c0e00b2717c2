#include "core/workflows/album/scanner.h"

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/face/extraction.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QSet>
#include <QThread>

#include <opencv2/imgproc.hpp>

namespace ef {

namespace {

/// Whether two aligned crops are one picture, but for compression, size or exposure.
bool showsSameCrop(const Face& first, const Face& second)
{
    constexpr float minCorrelation = 0.9F;
    cv::Mat correlation;
    cv::matchTemplate(first.getCrop(), second.getCrop(), correlation, cv::TM_CCOEFF_NORMED);
    return correlation.at<float>(0, 0) >= minCorrelation;
}

} // namespace

QString ScanReport::formatSummary() const
{
    QStringList sentences{
        QObject::tr("Found %1 in %2.").arg(formatCount(faceCount, Noun::Face), formatCount(photoCount, Noun::Photo))};
    if (knownCount > 0)
        sentences << QObject::tr("The library had %1 already.").arg(formatCount(knownCount, Noun::Photo));
    if (movedCount > 0)
        sentences << QObject::tr("%1 had moved.").arg(formatCount(movedCount, Noun::Photo));
    if (!skipped.empty())
        sentences << QObject::tr("Skipped %1.").arg(formatCount(getElementCount(skipped), Noun::File));
    return sentences.join(' ');
}

AlbumScanner::AlbumScanner(const QStringList& directories, const Library& library, const TaskContext& task)
{
    const ScannedFiles& scannedFiles = library.getScannedFiles();
    for (const auto& [path, file] : scannedFiles.asKeyValueRange())
        m_pathsByHash.insert(file.hash, path);

    QSet<QString> listedPaths;
    for (const QString& directory : directories) {
        const DirectoryScan scan = listPhotos(QFileInfo(directory).absoluteFilePath(), task);
        m_report.skipped.append_range(scan.skipped);
        for (const LabelledFile& listed : scan.files) {
            if (listedPaths.contains(listed.path))
                continue;
            listedPaths.insert(listed.path);
            const QFileInfo info(listed.path);

            std::error_code errorCode;
            const auto modified =
                std::chrono::file_clock::to_sys(std::filesystem::last_write_time(info.filesystemFilePath(), errorCode));
            const ScannedFile file{
                scannedFiles.value(listed.path).hash, info.size(),
                errorCode ? 0 : std::chrono::floor<std::chrono::milliseconds>(modified).time_since_epoch().count()};
            if (!file.hash.isEmpty() && file == scannedFiles.value(listed.path))
                ++m_report.knownCount;
            else
                m_pendingFiles.push_back({listed.path, file});
        }
    }
    if (listedPaths.isEmpty())
        throw Error(ErrorCode::NoPhotos, QObject::tr("There are no photos in %1.").arg(directories.join(", ")));
}

void AlbumScanner::readPendingFile(PendingFile& pending, const Library& library, const TaskContext& task) const
{
    const Expected<PhotoFile> file = PhotoFile::open({pending.path});
    if (!file) {
        pending.faces = std::unexpected(file.error());
        return;
    }
    pending.file.hash = file->getHash();
    pending.isKnown = m_pathsByHash.contains(file->getHash());
    if (pending.isKnown)
        return;
    if (library.wasRemoved(file->getHash())) {
        pending.faces =
            makeFailure(ErrorCode::InvalidArgument, QObject::tr("a face in it was removed from the library"));
        return;
    }
    const FaceDetails details{RegionPolicy::Keep,
                              isEmbeddingAvailable() ? std::optional(MirrorAveraging::On) : std::nullopt};
    pending.faces = extractFaces(*file, library.getFraming(), task, details).transform([](const PhotoFaces& extracted) {
        return extracted.faces;
    });
}

void AlbumScanner::addToEdit(const PendingFile& pending, const Library& library, Edit& edit)
{
    if (!pending.faces) {
        m_report.skipped.push_back({pending.path, getErrorMessage(pending.faces.error())});
        return;
    }
    const QByteArray& hash = pending.file.hash;
    edit.scannedFiles[pending.path] = pending.file;

    // A photo that was saved again, as by an editor or a tagger, has new content. Its faces keep their labels.
    const QByteArray oldHash = library.getScannedFiles().value(pending.path).hash;
    std::vector<const FaceRecord*> oldRecords;
    if (!oldHash.isEmpty() && oldHash != hash) {
        m_pathsByHash.remove(oldHash, pending.path);
        oldRecords = library.findPhotoRecords(oldHash);
    }

    bool hasMoved = false;
    for (const QString& path : m_pathsByHash.values(hash)) {
        if (isMissing(path)) {
            edit.scannedFiles[path] = std::nullopt;
            m_pathsByHash.remove(hash, path);
            hasMoved = true;
        }
    }
    for (const FaceRecord* record : library.findPhotoRecords(hash)) {
        const QString& source = record->face->source;
        const bool isReplaced = library.getScannedFiles().contains(source) && !m_pathsByHash.contains(hash, source);
        if (isReplaced || isMissing(source))
            edit.sources.try_emplace(record->id, pending.path);
    }
    const bool isCopy = pending.isKnown || m_pathsByHash.contains(hash);
    m_pathsByHash.insert(hash, pending.path);
    ++(isCopy ? m_report.knownCount : m_report.photoCount);
    m_report.movedCount += hasMoved ? 1 : 0;
    if (isCopy)
        return;

    m_report.faceCount += getElementCount(*pending.faces);
    for (const FacePtr& face : *pending.faces) {
        FaceRecord& record = edit.added.emplace_back(0, QString(), face, FaceState::Unnamed);
        const auto old = std::ranges::find_if(
            oldRecords, [&](const FaceRecord* other) { return showsSameCrop(*face, *other->face); });
        if (old != oldRecords.end()) {
            record.setLabel((*old)->getLabel());
            edit.removed.push_back((*old)->id);
        }
    }
}

Edit AlbumScanner::readBatch(const Library& library, std::chrono::milliseconds duration, const TaskContext& task)
{
    const QDeadlineTimer deadline(duration);
    const int totalCount = getElementCount(m_pendingFiles);
    const int chunkSize = 8 * QThread::idealThreadCount();
    Edit edit{.remembersRemovals = false};
    while (!isFinished()) {
        task.reportProgress(QObject::tr("Finding faces in %1").arg(formatCount(totalCount, Noun::Photo)), m_nextIndex,
                            totalCount);
        const std::span chunk =
            std::span(m_pendingFiles).subspan(m_nextIndex, std::min(chunkSize, totalCount - m_nextIndex));
        parallelFor(
            getElementCount(chunk),
            [&](int index) { readPendingFile(chunk[index], library, task.copyWithoutProgress()); }, task);
        for (PendingFile& pending : chunk)
            addToEdit(std::exchange(pending, {}), library, edit);
        m_nextIndex += getElementCount(chunk);
        if (deadline.hasExpired())
            break;
    }
    return edit;
}

} // namespace ef
