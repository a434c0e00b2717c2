#include "tests/support/core_support.h"

#include "core/storage/database.h"

#include <QtEndian>

#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace ef::test {

QString TemporaryDirectory::writeFile(const QString& name, const QByteArray& bytes) const
{
    QFile file(*this / name);
    createDirectory(QFileInfo(file).path());
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        throw Error(ErrorCode::InputOutput, file.errorString());
    return file.fileName();
}

QStringList TemporaryDirectory::listFileNames() const
{
    return QDir(getPath()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

QByteArray encodeSyntheticPhoto(int person, int photo, const char* format)
{
    return encodeImage(toImage(generateSyntheticFace(firstPerson + person, photo)), format, 92);
}

FacePtr getSyntheticFace(int person, int photo)
{
    static std::map<std::pair<int, int>, FacePtr> cache;
    FacePtr& face = cache[{person, photo}];
    if (!face) {
        const QByteArray bytes = encodeSyntheticPhoto(person, photo);
        const Photo synthetic{getValueOrThrow(decodePhoto(bytes)).pixels, 1, computeContentHash(bytes),
                              QString("%1/%2.png").arg(getSyntheticName(person)).arg(photo)};
        face = extractMainFace(synthetic, {}, {}, RegionPolicy::Keep);
    }
    if (!face)
        throw std::logic_error("The detector missed a synthetic face");
    return face;
}

QString getSyntheticName(int person)
{
    return QString("Person %1").arg(firstPerson + person + 1);
}

std::vector<FaceRecord> createRecords(int person, int photoCount, int firstPhoto)
{
    std::vector<FaceRecord> records;
    for (const int photo : makeIndices(photoCount))
        records.push_back({0, getSyntheticName(person), getSyntheticFace(person, firstPhoto + photo)});
    return records;
}

LibraryPtr createSyntheticLibrary(int personCount, int photoCount)
{
    Edit edit;
    for (const int person : makeIndices(personCount))
        std::ranges::copy(createRecords(person, photoCount), std::back_inserter(edit.added));
    // The network does not tell drawn people apart.
    return applyEdit(Library({{.method = getTextureMethod(), .pixels = {}}, {}}), edit).library;
}

void writeSyntheticPeople(const QString& directory, int personCount, int photoCount, int firstPhoto)
{
    writeSyntheticDataset(directory, {personCount, photoCount, firstPerson, firstPhoto});
}

QString formatPhotoCounts(const Library& library)
{
    QStringList entries;
    for (const int person : library.getSortedLabels())
        entries << library.getPersonNames()[person] + ':' + QString::number(library.getFaceIndices(person).size());
    return entries.join(", ");
}

Edit createRelabelEdit(const std::vector<FaceId>& ids, const QString& person)
{
    Edit edit;
    for (const FaceId id : ids)
        edit.relabelled[id] = {person};
    return edit;
}

Change commitToFile(const QString& path, const Edit& edit)
{
    return commitEdit(path, nullptr, [&](const Library&) { return edit; });
}

QVariant runSql(const QString& path, const QString& statement, const QVariantList& values)
{
    Database database(path, path);
    database.execute("PRAGMA synchronous = OFF");
    return database.queryValue(statement, values);
}

TaskContext createCancelledTask()
{
    std::stop_source source;
    source.request_stop();
    return {{}, source.get_token()};
}

std::optional<ErrorCode> captureErrorCode(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.getCode();
    }
    return std::nullopt;
}

QString captureErrorMessage(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return getErrorMessage(error);
    }
    return {};
}

QByteArray encodeTarga(const cv::Mat& pixels, bool compressed)
{
    QByteArray bytes(18, 0);
    bytes[2] = compressed ? 10 : 2;
    qToLittleEndian(static_cast<quint16>(pixels.cols), bytes.data() + 12);
    qToLittleEndian(static_cast<quint16>(pixels.rows), bytes.data() + 14);
    bytes[16] = 24;
    for (int y = pixels.rows - 1; y >= 0; --y) {
        for (int x = 0; x < pixels.cols; ++x)
            bytes.append(compressed ? 1 : 0, '\x80').append(pixels.ptr<char>(y, x), 3);
    }
    return bytes;
}

QString getFixturePath(const QString& name)
{
    return SOURCE_DIRECTORY "/tests/fixtures/" + name;
}

QString findTestData(const QString& name)
{
    const QString root = qEnvironmentVariable("EIGENFACES_TEST_DATA");
    return !root.isEmpty() && QDir(root).exists(name) ? QDir(root).filePath(name) : QString();
}

QMap<QString, QStringList> listRealPhotos(int personCount, int photoCount)
{
    QMap<QString, QStringList> photos;
    if (findTestData("pins-small").isEmpty() || !isEmbeddingAvailable())
        return photos;
    for (const auto& [path, person] : scanDirectory(findTestData("pins-small")).files) {
        if ((photos.contains(person) || photos.size() < personCount) && photos[person].size() < photoCount)
            photos[person] << path;
    }
    return photos;
}

int getIterationCount(int defaultCount)
{
    return defaultCount * std::max(1, qEnvironmentVariableIntValue("EIGENFACES_TEST_EFFORT"));
}

QJsonObject ProcessResult::parseJson(int line) const
{
    return QJsonDocument::fromJson(standardOutput.split('\n').value(line).toUtf8()).object();
}

QString getCliPath()
{
    return QCoreApplication::applicationDirPath() + "/eigenfaces-cli";
}

std::unique_ptr<QProcess> startProcess(const QString& program, const QStringList& arguments,
                                       const ProcessOptions& options)
{
    auto process = std::make_unique<QProcess>();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // A sanitizer's report must be distinguishable from an ordinary failure, whose status is 1 as well.
    for (const char* variable : {"ASAN_OPTIONS", "UBSAN_OPTIONS"})
        environment.insert(variable, environment.value(variable) + ":exitcode=99");
    if (options.plainLocale) {
        environment.insert("LANG", "C");
        environment.insert("LC_ALL", "C");
    }
    process->setProcessEnvironment(environment);
    process->setChildProcessModifier([options] {
        if (const auto size = static_cast<rlim_t>(options.maxFileSize); size > 0) {
            const rlimit limit{size, size};
            setrlimit(RLIMIT_FSIZE, &limit);
        }
        // The user id is unchanged, since another user might lack access to the build directory.
        if (options.unprivileged) {
            prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0);
            prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH, 0, 0, 0);
            prctl(PR_SET_SECUREBITS, SECBIT_NOROOT, 0, 0, 0);
        }
    });
    process->start(program, arguments);
    return process;
}

ProcessResult waitForProcess(QProcess& process)
{
    process.waitForFinished(-1);
    const bool exited = process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

ProcessResult runCli(const QStringList& arguments, const ProcessOptions& options)
{
    return waitForProcess(*startProcess(getCliPath(), arguments, options));
}

bool canDropPrivileges()
{
    const TemporaryDirectory temporaryDirectory;
    const QString unreadablePath = temporaryDirectory.writeFile("closed", "text");
    QFile::setPermissions(unreadablePath, {});
    const auto getReadStatus = [](const QString& path) {
        return waitForProcess(*startProcess("head", {"-c1", path}, {.unprivileged = true})).status;
    };
    return getReadStatus(getCliPath()) == 0 && getReadStatus(unreadablePath) > 0;
}

} // namespace ef::test
