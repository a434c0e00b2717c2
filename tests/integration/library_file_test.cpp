#include "core/storage/records.h"
#include "core/storage/temporary_library_file.h"
#include "core/workflows/sample.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class LibraryFileTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> temporaryDirectory;
    QString path;

    /// Reading and editing must both fail with `expectedCode` and leave the file unchanged.
    void verifyRejected(ErrorCode expectedCode) const
    {
        const QByteArray before = readFile(path);
        QCOMPARE(captureErrorCode([&] { readLibrary(path); }), expectedCode);
        VERIFY_CONTAINS(captureErrorMessage([&] { readLibrary(path); }), path);
        QCOMPARE(captureErrorCode([&] { commitToFile(path, {.added = createRecords(5, 1)}); }), expectedCode);
        QVERIFY(readFile(path) == before);
        QCOMPARE(temporaryDirectory->listFileNames().size(), 1);
    }

private slots:
    void initTestCase() { setThreadCount(); }

    void init()
    {
        temporaryDirectory = std::make_unique<TemporaryDirectory>();
        path = *temporaryDirectory / "it's 100% #1?.eigenfaces";
        createLibrary(path, *createSyntheticLibrary(3, 3), OverwritePolicy::Refuse);
    }

    void facesRoundTrip()
    {
        const LibraryPtr library = readLibrary(path);
        QCOMPARE(formatPhotoCounts(*library), formatPhotoCounts(*createSyntheticLibrary(3, 3)));
        const Face& read = *library->getRecords()[4].face;
        const Face& written = *getSyntheticFace(1, 1);
        QCOMPARE(cv::norm(read.getCrop(), written.getCrop()), 0.0);
        QVERIFY(read.detection.box == written.detection.box && read.detection.landmarks == written.detection.landmarks);
        QVERIFY(read.getRegion() == written.getRegion() && read.regionBox == written.regionBox);
        QVERIFY(read.source == written.source && read.photoHash == written.photoHash);
        QVERIFY(!(QFile::permissions(path) & (QFile::ReadGroup | QFile::ReadOther)));
    }

    void formatOneOpensAndAcceptsEdits()
    {
        temporaryDirectory->writeFile("old", readFile(getFixturePath("version-1.eigenfaces")));
        const ModelCache models(loadSampleCohort, readLibrary(*temporaryDirectory / "old"));
        QCOMPARE(formatPhotoCounts(models.getLibrary()), "Person 101:2, Zoë 李:2");
        QVERIFY((models.getLibrary().getSettings() ==
                 Settings{.method = findMethod("svm"), .pixels = {}, .componentCount = 20, .strangerRate = 0.03}));
        QCOMPARE(identify(models, {getSyntheticFace(1, 20)}, findMethod("texture")).at(0).candidates.at(0).name,
                 "Zoë 李");
        const QString oldPath = *temporaryDirectory / "old";
        QCOMPARE(readFile(oldPath), readFile(getFixturePath("version-1.eigenfaces")));
        commitToFile(oldPath, {.added = createRecords(2, 1)});
        QCOMPARE(runSql(oldPath, "PRAGMA user_version").toInt(), 2);
        const LibraryPtr migrated = readLibrary(oldPath);
        QCOMPARE(migrated->getFaceCount(), 5);
        QVERIFY(migrated->getSettings() == models.getLibrary().getSettings());
        for (const auto& [actual, expected] :
             std::views::zip(migrated->getRecords(), models.getLibrary().getRecords())) {
            QVERIFY(actual.id == expected.id && actual.person == expected.person);
            QVERIFY(actual.face->source == expected.face->source && actual.face->photoHash == expected.face->photoHash);
            QCOMPARE(encodeGeometry(*actual.face), encodeGeometry(*expected.face));
            QCOMPARE(encodeImages(*actual.face), encodeImages(*expected.face));
        }
    }

    void formatOneDefaultMethodMovesOnce()
    {
        writeFile(path, readFile(getFixturePath("version-1.eigenfaces")));
        const QString header = runSql(path, "SELECT header FROM library").toString().replace("svm", "texture");
        runSql(path, "UPDATE library SET header = ?, checksum = ?",
               {header, computeManifestChecksum(header.toUtf8(), *readLibrary(path))});
        Settings settings = readLibrary(path)->getSettings();
        QCOMPARE(settings.method, getDefaultMethod());
        settings.method = getTextureMethod();
        commitToFile(path, {.settings = settings});
        QCOMPARE(readLibrary(path)->getSettings().method, getTextureMethod());
    }

    void failedMigrationLeavesFormatOne()
    {
        const QByteArray original = readFile(getFixturePath("version-1.eigenfaces"));
        writeFile(path, original);
        const auto plan = [](const Library&) { return Edit{.removed = {1}}; };
        // The only progress of this edit is that of writing the migrated faces.
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 commitEdit(path, nullptr, plan, {[](const Progress&) { throw Cancelled{}; }}));
        QCOMPARE(runSql(path, "PRAGMA user_version").toInt(), 1);
        QCOMPARE(readLibrary(path)->getFaceCount(), 4);
    }

    void embeddingsAreStoredOnceAndErasedWithTheirFace()
    {
        if (!isEmbeddingAvailable())
            QSKIP("This build has no network weights.");
        const auto countEmbeddings = [&] { return runSql(path, "SELECT count(*) FROM embeddings").toInt(); };
        const ModelCache models(loadSampleCohort, readLibrary(path), {.file = path});
        models.prepare();
        models.store();
        QCOMPARE(countEmbeddings(), 0);
        std::ignore = models.getRecogniser(findMethod("neural"));
        models.store();
        QCOMPARE(countEmbeddings(), 9);
        const QByteArray bytes = encodeEmbedding(*readLibrary(path)->getRecords().front().face->embedding.get());
        QCOMPARE(bytes, encodeEmbedding(*models.getLibrary().getRecords().front().face->embedding.get()));
        QVERIFY(readFile(path).contains(bytes.left(32)));
        commitToFile(path, {.removed = {1}});
        QCOMPARE(countEmbeddings(), 8);
        QVERIFY(!readFile(path).contains(bytes.left(32)));
        runSql(path, "UPDATE embeddings SET version = 0");
        QVERIFY(!readLibrary(path)->getRecords().front().face->embedding.get());
    }

    void inverseRevertsEdit()
    {
        const LibraryPtr before = readLibrary(path);
        const Change change = commitToFile(
            path, {createRecords(5, 2), {1, 2}, {{4, {"Ada"}}}, {}, {}, Settings{.pixels = {}, .componentCount = 7}});
        QCOMPARE(formatPhotoCounts(*readLibrary(path)),
                 "Ada:1, Person 101:1, Person 102:2, Person 103:3, Person 106:2");
        commitToFile(path, change.inverse);
        const LibraryPtr after = readLibrary(path);
        QCOMPARE(formatPhotoCounts(*after), formatPhotoCounts(*before));
        QCOMPARE(after->getFaceIds(getSyntheticName(0)), before->getFaceIds(getSyntheticName(0)));
        QVERIFY(after->getSettings() == before->getSettings());
    }

    void redundantFailedAndCancelledEditsWriteNothing()
    {
        const QByteArray before = readFile(path);
        const LibraryPtr known = readLibrary(path);
        const TaskContext cancelled = createCancelledTask();
        const auto plan = [](const Library&) { return Edit{.added = createRecords(5, 2)}; };
        QVERIFY(commitToFile(
                    path, {createRecords(0, 2), {99}, {{1, {' ' + getSyntheticName(0)}}}, {}, {}, known->getSettings()})
                    .applied.isEmpty());
        QCOMPARE(captureErrorCode([&] { commitToFile(path, {.removed = {1}, .relabelled = {{2, {" "}}}}); }),
                 ErrorCode::InvalidArgument);
        QVERIFY_THROWS_EXCEPTION(Cancelled, commitEdit(path, known, plan, cancelled));
        QVERIFY_THROWS_EXCEPTION(Cancelled, createLibrary(path, *known, OverwritePolicy::Replace, cancelled));
        QCOMPARE(captureErrorCode([&] { createLibrary(path, Library(), OverwritePolicy::Refuse); }),
                 ErrorCode::WouldOverwrite);
        QVERIFY(readFile(path) == before);
        QCOMPARE(temporaryDirectory->listFileNames().size(), 1);
    }

    void staleSnapshotPreservesEdits()
    {
        const LibraryPtr stale = readLibrary(path);
        commitToFile(path, {.added = createRecords(5, 1)});
        commitEdit(path, stale, [](const Library&) { return Edit{.added = createRecords(6, 1)}; });
        QCOMPARE(readLibrary(path)->getGallery().personCount, 5);
        storeModels(path, *stale, {{"space", 9, "key", "data"}});
        QCOMPARE(runSql(path, "SELECT count(*) FROM models").toInt(), 0);
    }

    void replaceFollowsSymlink()
    {
        QVERIFY(QFile::link(path, *temporaryDirectory / "link"));
        createLibrary(*temporaryDirectory / "link", *createSyntheticLibrary(1, 1), OverwritePolicy::Replace);
        QCOMPARE(readLibrary(path)->getFaceCount(), 1);
    }

    void commitRemovesOnlyStaleTemporaryFiles()
    {
        TemporaryLibraryFile activeFile{QDir(temporaryDirectory->getPath())};
        QVERIFY(activeFile.getFile().open());
        const QString activePath = activeFile.getFile().fileName();
        const QString stalePath =
            temporaryDirectory->writeFile(".eigenfaces-" + QString(32, 'a') + ".AbCdEf.part", "faces");
        const QString unrelatedPath = temporaryDirectory->writeFile(".eigenfaces-notes.part", "text");
        commitToFile(path, {.removed = {1}});
        QVERIFY(QFile::exists(activePath) && QFile::exists(unrelatedPath));
        QVERIFY(!QFile::exists(stalePath));
    }

    void rejectsTruncatedFiles()
    {
        const QByteArray original = readFile(path);
        for (const int size :
             {100, 4096, 32768, 65536, getElementCount(original) - 32768, getElementCount(original) - 1}) {
            writeFile(path, original.left(size));
            verifyRejected(ErrorCode::Damaged);
        }
    }

    void rejectsOtherFormats()
    {
        runSql(path, "PRAGMA application_id = 7");
        verifyRejected(ErrorCode::UnsupportedFormat);
        for (const QByteArray& bytes : {QByteArray(), QByteArray("x"), encodeSyntheticPhoto(0, 0)}) {
            writeFile(path, bytes);
            verifyRejected(ErrorCode::UnsupportedFormat);
        }
        QCOMPARE(captureErrorCode([&] { readLibrary(temporaryDirectory->getPath()); }), ErrorCode::UnsupportedFormat);
        QCOMPARE(captureErrorCode([&] { commitToFile(*temporaryDirectory / "none", {}); }), ErrorCode::NotFound);
        QCOMPARE(temporaryDirectory->listFileNames().size(), 1);
    }

    void rejectsAlteredFiles_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<ErrorCode>("expectedCode");
        QTest::newRow("newer") << "PRAGMA user_version = 3" << ErrorCode::NewerFormat;
        QTest::newRow("lost face") << "DELETE FROM faces WHERE id = 9" << ErrorCode::Damaged;
        QTest::newRow("name") << "UPDATE persons SET name = 'Eve' WHERE id = 2" << ErrorCode::Damaged;
        QTest::newRow("geometry") << "UPDATE faces SET geometry = substr(geometry, 2) WHERE id = 2"
                                  << ErrorCode::Damaged;
        QTest::newRow("images") << "UPDATE images SET data = substr(data, 2) WHERE face = 2" << ErrorCode::Damaged;
        QTest::newRow("lost photo") << "DELETE FROM photos WHERE id = 2" << ErrorCode::Damaged;
        QTest::newRow("header") << "UPDATE library SET header = replace(header, '150', '151')" << ErrorCode::Damaged;
        QTest::newRow("no header") << "DELETE FROM library" << ErrorCode::Damaged;
        QTest::newRow("no table") << "DROP TABLE faces" << ErrorCode::Damaged;
    }

    void rejectsAlteredFiles()
    {
        QFETCH(QString, statement);
        QFETCH(ErrorCode, expectedCode);
        runSql(path, statement);
        verifyRejected(expectedCode);
    }

    void refitsDamagedModel()
    {
        const ModelCache first(loadSampleCohort, readLibrary(path), {.file = path});
        const Matrix basis = first.getEigenspace()->basis;
        first.store();
        runSql(path, "UPDATE models SET data = zeroblob(length(data))");
        const ModelCache second(loadSampleCohort, readLibrary(path), {.file = path});
        QVERIFY(second.getEigenspace()->basis == basis);
        QVERIFY(second.hasUnsavedModels());
    }

    void removalErasesPersonalData()
    {
        const ModelCache models(loadSampleCohort, commitToFile(path, {.added = createRecords(7, 5)}).library,
                                {.file = path});
        models.prepare();
        models.store();
        // Relabelling rewrites rows, which must leave no stale copies either.
        const std::vector<FaceId> ids = models.getLibrary().getFaceIds(getSyntheticName(7));
        commitToFile(path, createRelabelEdit(ids, "Zebedee Quartermaine"));
        QByteArrayList patterns{"Zebedee", getSyntheticName(7).toUtf8()};
        const auto getFloatBytes = [](const float* first) {
            return QByteArray(reinterpret_cast<const char*>(first), 16);
        };
        patterns << getFloatBytes(models.getEigenspace()->basis.data() + 99)
                 << getFloatBytes(models.getEigenspace()->weights.row(10).data());
        for (const FaceRecord& record : createRecords(7, 5))
            patterns << record.face->photoHash << record.face->getRegion().right(24)
                     << QByteArray(record.face->getCrop().ptr<char>(30) + 20, 24);
        const auto countMatches = [&] {
            const QByteArray bytes = readFile(path);
            return std::ranges::count_if(patterns, [&](const QByteArray& pattern) { return bytes.contains(pattern); });
        };
        QCOMPARE(countMatches(), patterns.size());
        commitToFile(path, {.removed = ids});
        QCOMPARE(countMatches(), 0);
        QCOMPARE(runSql(path, "SELECT count(*) FROM models").toInt(), 0);
        QCOMPARE(temporaryDirectory->listFileNames().size(), 1);
    }
};

const bool isLibraryFileTestRegistered = registerTest<LibraryFileTest>();

#include "library_file_test.moc"
