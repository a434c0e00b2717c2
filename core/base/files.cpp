#include "core/base/files.h"

#include "core/base/error.h"

#include <QDir>
#include <QFileInfo>
#include <QMimeDatabase>
#include <QSaveFile>

#include <xxhash.h>

#include <filesystem>

namespace ef {

bool isMissing(const QString& path)
{
    const QFileInfo file(path);
    std::error_code errorCode;
    return !file.exists() &&
           std::filesystem::status(file.filesystemFilePath(), errorCode).type() != std::filesystem::file_type::none;
}

Expected<QByteArray> tryReadFile(const QString& path)
{
    constexpr qint64 maxMegabytes = 1024;
    const QFileInfo info(path);
    if (isMissing(path))
        return makeFailure(ErrorCode::NotFound, QObject::tr("the file does not exist"));
    if (info.exists() && !info.isFile())
        return makeFailure(ErrorCode::UnsupportedFormat, info.isDir() ? QObject::tr("it is a folder, not a file")
                                                                      : QObject::tr("it is no ordinary file"));
    if (info.size() > maxMegabytes << 20)
        return makeFailure(ErrorCode::LimitExceeded,
                           QObject::tr("the file is larger than the limit of %1 MB").arg(maxMegabytes));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return makeFailure(info.isReadable() ? ErrorCode::InputOutput : ErrorCode::PermissionDenied,
                           file.errorString().toLower());
    QByteArray bytes = file.readAll();
    if (file.error() != QFile::NoError)
        return makeFailure(ErrorCode::InputOutput, file.errorString().toLower());
    return bytes;
}

QByteArray readFile(const QString& path)
{
    return getValueOrThrow(tryReadFile(path));
}

bool isSameFile(const QString& first, const QString& second)
{
    std::error_code errorCode;
    return std::filesystem::equivalent(QFileInfo(first).filesystemFilePath(), QFileInfo(second).filesystemFilePath(),
                                       errorCode);
}

QByteArray readFileHeader(const QString& path, qint64 byteCount)
{
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.read(byteCount) : QByteArray();
}

void checkReplaceable(const QString& path, const QString& kind, const std::function<bool()>& isReplaceable)
{
    const QFileInfo file(path);
    if (file.exists() && !(file.isFile() && (file.size() == 0 || isReplaceable())))
        throw Error(ErrorCode::WouldOverwrite,
                    QObject::tr("The output would replace %1, which is not %2. Choose another name.").arg(path, kind));
}

void checkOutputPath(const QString& path, OutputFormat format)
{
    struct Description {
        QString kind;
        const char* suffix;
        const char* signature; ///< Identifies an earlier output under any suffix.
    };
    const std::array<Description, 4> descriptions{{{QObject::tr("a CSV file"), "csv", "\xEF\xBB\xBFsection,"},
                                                   {QObject::tr("a JSON file"), "json", nullptr},
                                                   {QObject::tr("an SVG file"), "svg", nullptr},
                                                   {QObject::tr("a NumPy file"), nullptr, "\x93NUMPY"}}};
    const auto& [kind, suffix, signature] = descriptions[std::to_underlying(format)];
    checkReplaceable(path, kind, [&] {
        const QByteArray header = readFileHeader(path, 4096);
        return (signature != nullptr && header.startsWith(signature)) ||
               (suffix != nullptr && QFileInfo(path).suffix().toLower() == suffix &&
                QMimeDatabase().mimeTypeForData(header).inherits("text/plain"));
    });
}

void writeOutputFile(const QString& path, OutputFormat format, const QByteArray& bytes)
{
    checkOutputPath(path, format);
    writeFile(path, bytes);
}

void writeFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    const bool isOpen = file.open(QIODevice::WriteOnly);
    // File systems without permissions, such as FAT, refuse this, and that must not stop the export.
    if (isOpen && !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner))
        file.unsetError();
    if (!isOpen || file.write(bytes) != bytes.size() || !file.commit())
        throw Error(ErrorCode::InputOutput, QObject::tr("Cannot write %1: %2").arg(path, file.errorString()));
}

void createDirectory(const QString& path)
{
    if (!QDir().mkpath(path))
        throw Error(ErrorCode::InputOutput, QObject::tr("Cannot make the folder %1.").arg(path));
}

QByteArray computeContentHash(QByteArrayView bytes)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
    return {reinterpret_cast<const char*>(hash.digest), sizeof hash.digest};
}

} // namespace ef
