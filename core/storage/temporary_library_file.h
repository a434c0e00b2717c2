#pragma once

#include <QDir>
#include <QLockFile>
#include <QTemporaryFile>

namespace ef {

/// A hidden file in which a new library is written. Its lock tells other processes that the writer still lives.
class TemporaryLibraryFile {
public:
    explicit TemporaryLibraryFile(const QDir& directory);

    /// Not yet open.
    QTemporaryFile& getFile() { return m_file; }

    /// Deletes the files of writers that were killed. They hold faces, and nothing else would ever remove them.
    static void removeStaleFiles(const QDir& directory);

private:
    QString m_stem;
    QLockFile m_lock; ///< Declared before the file, so that the file is never there without it.
    QTemporaryFile m_file;
};

} // namespace ef
