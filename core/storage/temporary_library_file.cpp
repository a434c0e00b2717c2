#include "core/storage/temporary_library_file.h"

#include <QRegularExpression>
#include <QUuid>

namespace ef {

TemporaryLibraryFile::TemporaryLibraryFile(const QDir& directory)
    : m_stem(directory.absoluteFilePath(".eigenfaces-" + QUuid::createUuid().toString(QUuid::Id128))),
      m_lock(m_stem + ".lock"), m_file(m_stem + ".XXXXXX.part")
{
    removeStaleFiles(directory);
    // Where no lock can be written no library can, and that failure names the cause.
    m_lock.tryLock(0);
}

void TemporaryLibraryFile::removeStaleFiles(const QDir& directory)
{
    const QRegularExpression namePattern(R"(^(\.eigenfaces-[0-9a-f]{32})\.(lock|(\w{6}\.part))$)");
    for (const QString& name : directory.entryList({".eigenfaces-*"}, QDir::Files | QDir::Hidden, QDir::NoSort)) {
        const QRegularExpressionMatch match = namePattern.match(name);
        if (!match.hasMatch())
            continue;
        // Taking over a dead writer's lock and releasing it deletes the lock file too.
        QLockFile lock(directory.filePath(match.captured(1) + ".lock"));
        if (lock.tryLock(0) && match.capturedLength(3) > 0)
            QFile::remove(directory.filePath(name));
    }
}

} // namespace ef
