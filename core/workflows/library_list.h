#pragma once

#include "core/library/face_record.h"

#include <QDateTime>

namespace ef {

/// Where untitled libraries live.
QString getUntitledDirectory();

/// The file's name without its suffixes.
QString getLibraryTitle(const QString& path);

/// The existing ones of `recentPaths`, then every untitled library, newest first.
QStringList listLibraryPaths(const QStringList& recentPaths);

struct LibrarySummary {
    QString path;
    QDateTime modified;
    qint64 byteCount = 0;
    int personCount = 0;
    int faceCount = 0;
    QString error{}; ///< Why it cannot be read.
};

std::vector<LibrarySummary> summariseLibraries(const QStringList& paths, const TaskContext& task = {});

/// Those of `paths` that have one of the names or one of the faces of `records`. Unreadable ones are left out.
QStringList findLibrariesHolding(const QStringList& paths, const std::vector<FaceRecord>& records,
                                 const TaskContext& task = {});

/// In the same directory.
QString getRenamedPath(const QString& path, const QString& title);

/// Returns the new path. Throws Error, also if that name is taken.
QString renameLibraryFile(const QString& path, const QString& title);

/// Throws Error, also if the file is no library.
void deleteLibraryFile(const QString& path);

} // namespace ef
