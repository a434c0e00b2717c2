#pragma once

#include "core/base/error.h"

#include <QByteArray>
#include <QString>

#include <functional>

namespace ef {

/// Unlike !QFileInfo::exists, it is false for a path inside a directory without search permission.
bool isMissing(const QString& path);

/// The error message is the cause alone, such as "the file does not exist".
Expected<QByteArray> tryReadFile(const QString& path);

/// For files that must be readable. Throws Error.
QByteArray readFile(const QString& path);

/// Whether both paths exist and lead to one file. QFileInfo's operator== is also true for two missing files.
bool isSameFile(const QString& first, const QString& second);

/// The first byteCount bytes of a regular file; empty if it cannot be read.
QByteArray readFileHeader(const QString& path, qint64 byteCount);

/// Throws Error if `path` exists, is not empty and fails `isReplaceable`. `kind` names what would be written.
void checkReplaceable(const QString& path, const QString& kind, const std::function<bool()>& isReplaceable);

enum class OutputFormat { Csv, Json, Svg, NumPy };

/// Throws Error if writing `format` to `path` would replace a file of another kind.
void checkOutputPath(const QString& path, OutputFormat format);

/// checkOutputPath, then writeFile.
void writeOutputFile(const QString& path, OutputFormat format, const QByteArray& bytes);

/// Replaces the file atomically, with mode 0600: what the program writes holds faces or names. Throws Error.
void writeFile(const QString& path, const QByteArray& bytes);

/// Creates the directory and its parents. Throws Error.
void createDirectory(const QString& path);

/// 16 bytes that identify the content (XXH3).
QByteArray computeContentHash(QByteArrayView bytes);

} // namespace ef
