#include "core/storage/records.h"
#include "core/workflows/sample.h"
#include "tests/support/core_support.h"

#include <QLoggingCategory>
#include <QRandomGenerator>

using namespace ef;
using namespace ef::test;

/// Seeded mutations. A reader must either throw Error or return a usable value.
class FuzzTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    const QString path = temporaryDirectory / "fuzzed.eigenfaces";
    QRandomGenerator random;
    LibraryPtr library;
    QByteArray withoutModels;
    QByteArray withModels;

    /// Applies 1 to 3 mutations, each within `maxDistance` bytes after one of the header `offsets`.
    QByteArray mutateBytes(QByteArray bytes, const std::vector<int>& offsets, int maxDistance)
    {
        constexpr std::array<quint32, 10> words{0,          1,          0xFFFFFFFF, 0x7FFFFFFF, 0x80000000,
                                                0x7F800000, 0x7E000000, 0x4B000000, 0xCB000000, 0x3F000000};
        for (int mutationCount = 1 + random.bounded(3); mutationCount > 0 && bytes.size() > 4; --mutationCount) {
            const int baseOffset = offsets[random.bounded(getElementCount(offsets))];
            const int offset = std::min(baseOffset + random.bounded(maxDistance), getElementCount(bytes) - 4);
            const int kind = random.bounded(16);
            if (kind == 0)
                bytes.truncate(1 + random.bounded(getElementCount(bytes)));
            else if (kind < 7)
                std::memcpy(bytes.data() + std::min(offset, baseOffset + (offset - baseOffset) / 4 * 4),
                            &words[random.bounded(getElementCount(words))], 4);
            else
                bytes[offset] =
                    static_cast<char>(kind < 12 ? bytes[offset] ^ 1 << random.bounded(8) : random.bounded(256));
        }
        return bytes;
    }

    /// Runs `attempt` `count` times. Both acceptance and rejection must occur, or the mutations are ineffective.
    static void runFuzzer(int count, const std::function<void()>& attempt)
    {
        int rejectedCount = 0;
        for (int iteration = 0; iteration < count && !QTest::currentTestFailed(); ++iteration) {
            try {
                rejectedCount += captureErrorCode(attempt) ? 1 : 0;
            } catch (const std::exception& error) {
                QFAIL(qPrintable(QString("Iteration %1: %2").arg(iteration).arg(error.what())));
            }
        }
        qInfo("%d of %d rejected", rejectedCount, count);
        QVERIFY(rejectedCount > 0 && rejectedCount < count);
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        QLoggingCategory::setFilterRules("*.warning=false");
        library = applyEdit(*createSyntheticLibrary(3, 2),
                            {.settings = Settings{.method = findMethod("svm"), .pixels = {.side = 32}}})
                      .library;
        createLibrary(path, *library, OverwritePolicy::Refuse);
        withoutModels = readFile(path);
        const ModelCache models({}, library, {.file = path});
        for (const Method method : getMethods())
            std::ignore = models.getRecogniser(method);
        models.store();
        withModels = readFile(path);
    }

    void init() { random.seed(1 + qEnvironmentVariableIntValue("EIGENFACES_TEST_SEED")); }

    void handlesMutatedFileBytes()
    {
        constexpr int pageSize = 32768;
        std::vector<int> offsets;
        for (int first = 0; first < withoutModels.size(); first += pageSize)
            offsets.insert(offsets.end(),
                           {first, first + pageSize - 100, first + pageSize - 500, first + random.bounded(pageSize)});
        runFuzzer(getIterationCount(500), [&] {
            const QByteArray bytes = mutateBytes(withoutModels, offsets, 100);
            temporaryDirectory.writeFile("bytes", bytes);
            const auto verifyUnmodified =
                qScopeGuard([&] { QVERIFY(readFile(temporaryDirectory / "bytes") == bytes); });
            const LibraryPtr read = readLibrary(temporaryDirectory / "bytes");
            QCOMPARE(formatPhotoCounts(*read), formatPhotoCounts(*library));
            for (const int row : makeIndices(read->getFaceCount()))
                QCOMPARE(encodeImages(*read->getRecords()[row].face), encodeImages(*library->getRecords()[row].face));
        });
    }

    void handlesMutatedFaceRecords()
    {
        temporaryDirectory.writeFile("fuzzed.eigenfaces", withoutModels);
        const Face& original = *getSyntheticFace(0, 0);
        QByteArray geometry = encodeGeometry(original);
        runFuzzer(getIterationCount(300), [&] {
            // Another detector's face is aligned again from its region as the library opens.
            geometry[0] = static_cast<char>(random.bounded(3));
            const bool mutatesGeometry = random.bounded(2) == 0;
            const QByteArray geometryBytes = mutatesGeometry ? mutateBytes(geometry, {1, 17, 37}, 30) : geometry;
            const QByteArray imageBytes =
                mutatesGeometry
                    ? encodeImages(original)
                    : mutateBytes(encodeImages(original), {cropSide * cropSide, cropSide * cropSide + 150}, 40);
            runSql(path, "UPDATE faces SET geometry = ?, checksum = ? WHERE id = 1",
                   {geometryBytes, computeFaceChecksum(geometryBytes, original)});
            runSql(path, "UPDATE images SET data = ?, checksum = ? WHERE face = 1",
                   {imageBytes, computeContentHash(imageBytes)});
            const FacePtr face = openLibrary(path)->getRecords().front().face;
            QVERIFY(!createThumbnail(*face).isNull());
            for (const Alignment alignment :
                 {Alignment::None, Alignment::Box, Alignment::TwoEyes, Alignment::FiveLandmarks})
                QCOMPARE(computeFacePixels(*face, {.side = 96, .alignment = alignment}, {}).cols, 96);
        });
    }

    void handlesMutatedHeaders()
    {
        temporaryDirectory.writeFile("fuzzed.eigenfaces", withoutModels);
        const QString header = encodeHeader(library->getHeader());
        const QStringList values{"0", "1", "-1", "0.5", "2", "128", "99999", "1e15", "1e300", "null", "[]"};
        const QRegularExpression number(R"([\d.]+|true)");
        runFuzzer(getIterationCount(150), [&] {
            QString text = header;
            for (int mutationCount = 1 + random.bounded(2); mutationCount > 0; --mutationCount) {
                if (const auto match = number.match(text, random.bounded(getElementCount(text))); match.hasMatch())
                    text.replace(match.capturedStart(), match.capturedLength(),
                                 values[random.bounded(getElementCount(values))]);
            }
            runSql(path, "UPDATE library SET header = ?, checksum = ?",
                   {text, computeManifestChecksum(text.toUtf8(), *library)});
            const ModelCache models(loadSampleCohort, readLibrary(path));
            QVERIFY(models.getRecogniser(findMethod("classic"))
                        ->computeScores({realignFace(*getSyntheticFace(0, 20), models.getLibrary().getFraming())}, {})
                        .allFinite());
            const Change change = applyEdit(models.getLibrary(), {.added = createRecords(3, 1)});
            QCOMPARE(change.library->getRecords().back().person, getSyntheticName(3));
        });
    }

    void handlesMutatedStoredModels_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::newRow("space") << "space";
        for (const Method method : getMethods())
            QTest::newRow(qPrintable(method->name)) << method->name;
    }

    void handlesMutatedStoredModels()
    {
        QFETCH(QString, kind);
        temporaryDirectory.writeFile("fuzzed.eigenfaces", withModels);
        const QByteArray data = runSql(path, "SELECT data FROM models WHERE kind = ?", {kind}).toByteArray();
        std::vector<int> offsets{0};
        QDataStream stream(data);
        while (!captureErrorCode([&] { readMatrix(stream); }))
            offsets.push_back(static_cast<int>(stream.device()->pos()));
        runFuzzer(getIterationCount(50), [&] {
            const QByteArray bytes = mutateBytes(data, offsets, 24);
            runSql(path, "UPDATE models SET data = ?, checksum = ? WHERE kind = ?",
                   {bytes, computeContentHash(bytes), kind});
            const ModelCache models({}, library, {.file = path});
            for (const Method method : kind == "space" ? std::vector{findMethod("svm"), findMethod("fisher")}
                                                       : std::vector{findMethod(kind)}) {
                Identification result;
                // A damaged stored model is refitted without an error.
                QCOMPARE(
                    captureErrorMessage([&] { result = identify(models, {getSyntheticFace(0, 20)}, method).at(0); }),
                    "");
                QCOMPARE(getElementCount(result.candidates), 3);
            }
            if (models.hasUnsavedModels())
                throw Error(ErrorCode::Damaged, "The stored model was rejected.");
        });
    }

    void handlesMutatedImages_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<int>("maxDistance");
        const cv::Mat small = generateSyntheticFace(0, 0)(cv::Rect(50, 60, 24, 20));
        const QByteArray palette = QByteArray::fromHex("00 01 01 0000 0200 18 00000000 0400 0400 08 20 000000 ffffff");
        QTest::newRow("TGA") << encodeTarga(small, false) << 20;
        QTest::newRow("run-length TGA") << encodeTarga(small, true) << 40;
        QTest::newRow("palette TGA") << palette + QByteArray(16, 1) << 40;
        QTest::newRow("HEIC") << readFile(getFixturePath("portrait.heic")) << 600;
    }

    void handlesMutatedImages()
    {
        QFETCH(QByteArray, file);
        QFETCH(int, maxDistance);
        QVERIFY(!getValueOrThrow(decodePhoto(file)).pixels.empty());
        runFuzzer(getIterationCount(500), [&] {
            const QByteArray bytes = mutateBytes(file, {0}, maxDistance);
            const cv::Mat pixels = getValueOrThrow(decodePhoto(bytes)).pixels;
            QVERIFY(!pixels.empty() && pixels.type() == CV_8UC3);
        });
    }
};

const bool isFuzzTestRegistered = registerTest<FuzzTest>();

#include "fuzz_test.moc"
