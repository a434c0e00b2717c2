#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/image/synthetic_faces.h"
#include "core/workflows/identify.h"
#include "core/workflows/import.h"
#include "core/workflows/library_access.h"
#include "core/workflows/sample.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <opencv2/imgproc.hpp>

#include <ranges>

/// Like QVERIFY(text.contains(part)), but a failure shows the text.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& actualText = (text);                                                                            \
        QVERIFY2(actualText.contains(part), qPrintable('"' + actualText + '"'));                                       \
    } while (false)

namespace ef::test {

/// A directory that is removed on destruction.
class TemporaryDirectory {
public:
    [[nodiscard]] QString getPath() const { return m_directory.path(); }
    [[nodiscard]] QString operator/(const QString& name) const { return m_directory.filePath(name); }
    /// Writes a file, creating its parent directories, and returns its path.
    QString writeFile(const QString& name, const QByteArray& bytes) const;
    /// The top-level entries, including hidden ones.
    [[nodiscard]] QStringList listFileNames() const;

private:
    QTemporaryDir m_directory;
};

/// Synthetic identities from this index on are not in the synthetic sample library.
constexpr int firstPerson = 100;

QByteArray encodeSyntheticPhoto(int person, int photo, const char* format = "png");
/// The detected and aligned face of encodeSyntheticPhoto(person, photo).
FacePtr getSyntheticFace(int person, int photo);
QString getSyntheticName(int person);
std::vector<FaceRecord> createRecords(int person, int photoCount, int firstPhoto = 0);
LibraryPtr createSyntheticLibrary(int personCount, int photoCount);
/// Writes the photos of createSyntheticLibrary, one subdirectory for each person.
void writeSyntheticPeople(const QString& directory, int personCount, int photoCount, int firstPhoto = 0);

/// "Ada:2, Bo:1", for comparing libraries.
QString formatPhotoCounts(const Library& library);
/// Confirms the faces as that person's.
Edit createRelabelEdit(const std::vector<FaceId>& ids, const QString& person);

Change commitToFile(const QString& path, const Edit& edit);
/// Runs one SQL statement directly on a library file, and returns the first value.
QVariant runSql(const QString& path, const QString& statement, const QVariantList& values = {});
TaskContext createCancelledTask();

/// The code of the Error that `action` throws, if any.
std::optional<ErrorCode> captureErrorCode(const std::function<void()>& action);

/// The message of the Error that `action` throws; empty if it throws none.
QString captureErrorMessage(const std::function<void()>& action);

/// An uncompressed or run-length TGA file without a footer.
QByteArray encodeTarga(const cv::Mat& pixels, bool compressed);
QString getFixturePath(const QString& name);
/// The path of a dataset under EIGENFACES_TEST_DATA; empty if it is absent.
QString findTestData(const QString& name);
/// `photoCount` photos of each of the first `personCount` people of pins-small, by person. Empty if the data or the
/// network's weights are absent.
QMap<QString, QStringList> listRealPhotos(int personCount, int photoCount);

/// The iteration count of a randomised test: `defaultCount` times EIGENFACES_TEST_EFFORT.
int getIterationCount(int defaultCount);

struct ProcessOptions {
    bool plainLocale = false;  ///< LANG=C
    bool unprivileged = false; ///< File permissions apply even to root.
    qint64 maxFileSize = 0;    ///< Writing past this fails, as on a full disk.
};

struct ProcessResult {
    int status = -1; ///< -1 if it crashed or did not start.
    QString standardOutput;
    QString standardError;

    [[nodiscard]] QJsonObject parseJson(int line = 0) const;
};

QString getCliPath();
std::unique_ptr<QProcess> startProcess(const QString& program, const QStringList& arguments,
                                       const ProcessOptions& options = {});
ProcessResult waitForProcess(QProcess& process);
ProcessResult runCli(const QStringList& arguments, const ProcessOptions& options = {});
/// Whether a child process can drop the capabilities that let root bypass file permissions.
bool canDropPrivileges();

} // namespace ef::test
