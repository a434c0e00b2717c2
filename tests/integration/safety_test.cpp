#include "tests/support/core_support.h"

#include <QElapsedTimer>
#include <QRandomGenerator>

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

using namespace ef;
using namespace ef::test;

/// Writes are atomic under SIGKILL, full disks, missing permissions and concurrent writers.
class SafetyTest : public QObject {
    Q_OBJECT

    TemporaryDirectory photos;
    std::unique_ptr<TemporaryDirectory> temporaryDirectory;
    QString path;
    QByteArray original;

    [[nodiscard]] QString readLibraryState() const
    {
        if (!QFile::exists(path))
            return "no file";
        const LibraryPtr library = readLibrary(path);
        const auto albumSize = library->getUnconfirmedRecords().size() + library->getScannedFiles().size();
        return formatPhotoCounts(*library) + (albumSize > 0 ? QString(" and %1 album rows").arg(albumSize) : QString());
    }

    [[nodiscard]] QList<QStringList> listWritingCommands() const
    {
        return {{"enroll", path, "Ada", photos / getSyntheticName(4)},
                {"remove", path, getSyntheticName(0)},
                {"train", photos.getPath(), "-o", path},
                {"train", photos.getPath(), "-o", path, "--replace"}};
    }

    void restoreLibrary() const { temporaryDirectory->writeFile(QFileInfo(path).fileName(), original); }

    /// Runs `action` in a child process, killed after `nanoseconds` unless that is negative. Returns the duration.
    static qint64 runInChild(const std::function<void()>& action, qint64 nanoseconds)
    {
        QElapsedTimer timer;
        const pid_t child = fork();
        if (child < 0)
            qFatal("Cannot fork");
        if (child == 0)
            _exit(captureErrorCode(action) ? 1 : 0);
        timer.start();
        if (nanoseconds >= 0) {
            std::this_thread::sleep_for(std::chrono::nanoseconds(nanoseconds));
            kill(child, SIGKILL);
        }
        waitpid(child, nullptr, 0);
        return timer.nsecsElapsed();
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        writeSyntheticPeople(photos.getPath(), 6, 3);
    }

    void init()
    {
        temporaryDirectory = std::make_unique<TemporaryDirectory>();
        path = *temporaryDirectory / "people.eigenfaces";
        createLibrary(path, *createSyntheticLibrary(3, 3), OverwritePolicy::Refuse);
        original = readFile(path);
    }

    void killedWriteIsAtomic_data()
    {
        QTest::addColumn<QString>("action");
        for (const char* action : {"create", "replace", "enroll", "remove", "scan", "label", "store models"})
            QTest::newRow(action) << action;
    }

    /// A command spends nearly all its time reading and fitting, so these kills target only the write.
    void killedWriteIsAtomic()
    {
        QFETCH(QString, action);
        const LibraryPtr larger = createSyntheticLibrary(6, 3);
        const StoredModel model{"space", 9, "key", QByteArray(3'000'000, 'm')};
        const LibraryPtr stored = readLibrary(path);
        if (action == "remove") {
            storeModels(path, *stored, {model});
            original = readFile(path);
        }
        Edit scanEdit{.added = createRecords(4, 3), .scannedFiles = {{"/album/1.png", ScannedFile{"hash", 1, 2}}}};
        for (FaceRecord& record : scanEdit.added)
            record.setLabel({.state = FaceState::Unnamed});
        if (action == "label") {
            commitToFile(path, scanEdit);
            original = readFile(path);
        }
        const auto write = [&] {
            if (action == "scan")
                commitToFile(path, scanEdit);
            else if (action == "label")
                commitToFile(path, createRelabelEdit({10, 11, 12}, "Ada"));
            else if (action == "enroll")
                commitToFile(path, {.added = {larger->getRecords().begin() + 9, larger->getRecords().end()}});
            else if (action == "remove")
                commitToFile(path, {.removed = {1, 2, 3}});
            else if (action == "store models")
                storeModels(path, *stored, {model});
            else
                createLibrary(path, *larger, action == "create" ? OverwritePolicy::Refuse : OverwritePolicy::Replace);
        };
        const auto reset = [&] { action == "create" ? void(QFile::remove(path)) : restoreLibrary(); };
        const auto readFullState = [&] {
            const bool hasModel = QFile::exists(path) && readModel(path, "space", [](const auto&) { return true; });
            return readLibraryState() + (hasModel ? " and a model" : "");
        };
        reset();
        const QString before = readFullState();
        qint64 duration = runInChild(write, -1);
        const QString after = readFullState();
        QVERIFY(before != after);

        QRandomGenerator random(1);
        int interruptedCount = 0;
        for (int iteration = 0; iteration < getIterationCount(40); ++iteration) {
            reset();
            runInChild(write, random.bounded(duration + 1));
            interruptedCount += temporaryDirectory->listFileNames().size() > (QFile::exists(path) ? 1 : 0) ? 1 : 0;
            const QString current = readFullState();
            QVERIFY2(current == before || current == after, qPrintable(current));
            // Adapts the delay so that kills cluster around the commit at any machine speed.
            duration = current == before ? duration * 11 / 10 : duration * 8 / 10;
            if (QFile::exists(path))
                QCOMPARE(runSql(path, "PRAGMA integrity_check").toString(), "ok");

            // The next write removes leftover files, except an empty lock file, which must become stale first.
            createLibrary(path, Library(), OverwritePolicy::Replace);
            for (const QString& name : temporaryDirectory->listFileNames()) {
                if (name.endsWith(".lock") && QFileInfo(*temporaryDirectory / name).size() == 0)
                    QFile::remove(*temporaryDirectory / name);
            }
            QCOMPARE(temporaryDirectory->listFileNames(), QStringList{"people.eigenfaces"});
        }
        qInfo("%d of %d kills left a temporary file or a journal", interruptedCount, getIterationCount(40));
    }

    void killedCommandIsAtomic()
    {
        QRandomGenerator random(2);
        for (const QStringList& command : listWritingCommands()) {
            restoreLibrary();
            const QString before = readLibraryState();
            QElapsedTimer timer;
            timer.start();
            QCOMPARE(runCli(command).status, 0);
            const qint64 duration = timer.elapsed();
            const QString after = readLibraryState();
            for (int iteration = 0; iteration < getIterationCount(2); ++iteration) {
                restoreLibrary();
                const auto process = startProcess(getCliPath(), command);
                process->waitForFinished(static_cast<int>(random.bounded(duration + 1)));
                process->kill();
                waitForProcess(*process);
                QVERIFY2(readLibraryState() == before || readLibraryState() == after, qPrintable(readLibraryState()));
                QCOMPARE(runSql(path, "PRAGMA integrity_check").toString(), "ok");
            }
        }
    }

    void fullDiskPreservesFile()
    {
        const QString before = readLibraryState();
        for (const QStringList& command : listWritingCommands()) {
            for (const qint64 sizeLimit : {qint64{1000}, qint64{original.size()}}) {
                if (command.front() == "remove" && sizeLimit > 1000)
                    continue;
                const ProcessResult result = runCli(command, {.maxFileSize = sizeLimit});
                QVERIFY2(result.status == 1, qPrintable(result.standardError));
                VERIFY_CONTAINS(result.standardError, path + ": the disk is full");
                QCOMPARE(readLibraryState(), before);
                QCOMPARE(temporaryDirectory->listFileNames().size(), 1);
            }
        }
    }

    void failedModelStorePreservesEnrolment()
    {
        const ProcessResult result = runCli(listWritingCommands().front(), {.maxFileSize = 2 * original.size()});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.standardError, "The faces are saved, but the fitted models are not");
        VERIFY_CONTAINS(readLibraryState(), "Ada:3");
    }

    void readOnlyDirectoryPreservesFile()
    {
        if (!canDropPrivileges())
            QSKIP("File permissions do not bind this process.");
        const QFile::Permissions originalPermissions = QFile::permissions(temporaryDirectory->getPath());
        const auto restorePermissions =
            qScopeGuard([&] { QFile::setPermissions(temporaryDirectory->getPath(), originalPermissions); });
        QFile::setPermissions(temporaryDirectory->getPath(), QFile::ReadOwner | QFile::ExeOwner);
        QList<QStringList> commands = listWritingCommands();
        commands.append(QStringList{"enroll", path + "2", "Ada", photos.getPath()});
        for (const QStringList& command : commands) {
            const ProcessResult result = runCli(command, {.unprivileged = true});
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.standardError, "read-only");
        }
        QVERIFY(readFile(path) == original);

        QFile::setPermissions(path, QFile::ReadOwner);
        QCOMPARE(runCli({"identify", path, photos / getSyntheticName(0)}, {.unprivileged = true}).status, 0);
        QFile::setPermissions(temporaryDirectory->getPath(), {});
        VERIFY_CONTAINS(runCli({"info", path}, {.unprivileged = true}).standardError, "permission denied");
    }

    void concurrentWritersPreserveEdits()
    {
        for (const bool existing : {true, false}) {
            if (!existing)
                QFile::remove(path);
            std::vector<std::unique_ptr<QProcess>> processes;
            for (const int person : {3, 4, 5})
                processes.push_back(startProcess(
                    getCliPath(), {"enroll", path, getSyntheticName(person), photos / getSyntheticName(person)}));
            if (existing)
                processes.push_back(startProcess(getCliPath(), {"remove", path, getSyntheticName(0)}));
            for (const auto& writer : processes) {
                const ProcessResult result = waitForProcess(*writer);
                QVERIFY2(result.status == 0, qPrintable(result.standardError));
            }
            QCOMPARE(readLibraryState(), QString(existing ? "Person 102:3, Person 103:3, " : "") +
                                             "Person 104:3, Person 105:3, Person 106:3");
            QCOMPARE(temporaryDirectory->listFileNames().size(), 1);
        }
    }

    void replaceWaitsForRunningEdit()
    {
        const LibraryPtr replacement = createSyntheticLibrary(1, 2);
        const std::vector<FaceRecord> added = createRecords(4, 3);
        QString failure;
        std::thread writer;
        const QString editFailure = captureErrorMessage([&] {
            commitEdit(path, nullptr, [&](const Library&) {
                writer = std::thread([&] {
                    failure = captureErrorMessage([&] { createLibrary(path, *replacement, OverwritePolicy::Replace); });
                });
                // Gives a replacement that ignores the lock time to finish first.
                QTest::qSleep(200);
                return Edit{.added = added};
            });
        });
        writer.join();
        QCOMPARE(editFailure + failure, "");
        QCOMPARE(readLibraryState(), formatPhotoCounts(*replacement));
    }
};

const bool isSafetyTestRegistered = registerTest<SafetyTest>();

#include "safety_test.moc"
