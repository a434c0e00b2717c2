#include "core/workflows/album/layout_guess.h"
#include "core/workflows/album/photo_export.h"
#include "core/workflows/album/scanner.h"
#include "core/workflows/album/suggestions.h"
#include "tests/support/core_support.h"

#include <QDir>
#include <QFileInfo>
#include <QImageWriter>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>
#include <QThread>

#include <opencv2/imgproc.hpp>

using namespace ef;
using namespace ef::test;

/// Scanning, naming and exporting an album, mostly through the command line.
class AlbumTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> directory;
    QString album;
    QString library;

    void writePhotos(int count, int first = 0) const
    {
        for (int index = first; index < first + count; ++index)
            directory->writeFile(QString("album/2023/IMG_%1.png").arg(index), encodeSyntheticPhoto(index % 2, index));
    }

    [[nodiscard]] QJsonObject scan() const { return runCli({"scan", library, album, "--json"}).parseJson(); }

    [[nodiscard]] std::vector<QJsonObject> listFaces() const
    {
        std::vector<QJsonObject> faces;
        for (const QString& line : runCli({"faces", library, "--json"}).standardOutput.split('\n', Qt::SkipEmptyParts))
            faces.push_back(QJsonDocument::fromJson(line.toUtf8()).object());
        return faces;
    }

private slots:
    void mergeSuggestionsEmbedNothingForAnotherMethod()
    {
        std::vector<FaceRecord> records = createSyntheticLibrary(3, 4)->getRecords();
        for (FaceRecord& record : records) {
            auto face = std::make_shared<Face>(*record.face);
            face->embedding.reset();
            record.face = std::move(face);
        }
        const LibraryHeader header{{.method = getTextureMethod(), .pixels = {}}, {}};
        QVERIFY(suggestMerges(ModelCache(loadSampleCohort, std::make_shared<Library>(header, records))).empty());
        QVERIFY(std::ranges::none_of(records,
                                     [](const FaceRecord& record) { return record.face->embedding.get() != nullptr; }));
    }

    void init()
    {
        directory = std::make_unique<TemporaryDirectory>();
        album = *directory / "album";
        library = *directory / "album.eigenfaces";
    }

    void rescanReadsOnlyWhatIsNewAndFollowsMoves()
    {
        writePhotos(2);
        cv::Mat pair;
        cv::hconcat(generateSyntheticFace(firstPerson, 9), generateSyntheticFace(firstPerson + 1, 9), pair);
        directory->writeFile("album/pair.png", encodeImage(toImage(pair), "png"));
        directory->writeFile("album/wall.png",
                             encodeImage(toImage(cv::Mat(200, 200, CV_8UC3, cv::Scalar::all(90))), "png"));
        directory->writeFile("album/broken.jpg", "not a photo");
        QJsonObject report = scan();
        QCOMPARE(report["added"].toInt(), 4);
        QCOMPARE(report["skipped"].toArray().size(), 1);
        QCOMPARE(runCli({"label", library, "Ada", "--face", "1"}).status, 0);

        writePhotos(1, 2);
        QVERIFY(QDir(album).rename("2023", "Holiday"));
        directory->writeFile("album/copy.png", readFile(album + "/pair.png"));
        report = scan();
        QCOMPARE(report["photos"].toInt(), 1);
        QCOMPARE(report["moved"].toInt(), 2);
        QCOMPARE(report["faces"].toInt(), 5);
        QCOMPARE(listFaces().front()["photo"].toString(), album + "/Holiday/IMG_0.png");
        QCOMPARE(listFaces().front()["person"].toString(), "Ada");

        const QByteArray before = readFile(library);
        QCOMPARE(scan()["known"].toInt(), 6);
        QVERIFY(readFile(library) == before);
    }

    void resavedPhotoKeepsItsNameAndRemovedPersonStaysOut()
    {
        writePhotos(2);
        std::ignore = scan();
        QCOMPARE(runCli({"label", library, "Zebedee", "--face", "1"}).status, 0);
        directory->writeFile("album/2023/IMG_0.png", encodeSyntheticPhoto(0, 0, "jpeg"));
        QCOMPARE(scan()["faces"].toInt(), 2);
        QCOMPARE(formatPhotoCounts(*readLibrary(library)), "Zebedee:1");

        QCOMPARE(runCli({"remove", library, "Zebedee"}).status, 0);
        QCOMPARE(scan()["faces"].toInt(), 1);
        QVERIFY(!readFile(library).contains("Zebedee") && !readFile(library).contains("IMG_0.png"));
    }

    void interruptedScanResumes()
    {
        const int photoCount = 8 * QThread::idealThreadCount() + 2;
        writePhotos(photoCount);
        const LibraryPtr empty = applyEdit(Library(), {}).library;
        AlbumScanner scanner({album}, *empty, {});
        createLibrary(library, *applyEdit(*empty, scanner.readBatch(*empty, {}, {})).library, OverwritePolicy::Refuse);
        QVERIFY(!scanner.isFinished());
        const QJsonObject report = scan();
        QCOMPARE(report["photos"].toInt(), 2);
        QCOMPARE(report["faces"].toInt(), photoCount);
    }

    void labelRefusesWhatDoesNotExist()
    {
        writePhotos(1);
        std::ignore = scan();
        QCOMPARE(runCli({"label", library, "Ada"}).status, 2);
        QCOMPARE(runCli({"label", library, "Ada", "--face", "x"}).status, 2);
        QCOMPARE(runCli({"label", library, "Ada", "--cluster", "9"}).status, 1);
        QCOMPARE(runCli({"label", library, "Ada", "--face", "1", "--face", "9"}).status, 1);
        QVERIFY(readLibrary(library)->isEmpty());
    }

    void realFacesAreGroupedAndSuggested()
    {
        const QMap<QString, QStringList> photos = listRealPhotos(3, 8);
        if (photos.isEmpty())
            QSKIP("Needs the network weights, and EIGENFACES_TEST_DATA set to a directory that holds pins-small.");
        for (const auto& [person, paths] : photos.asKeyValueRange()) {
            for (const QString& path : paths)
                directory->writeFile("album/" + person + '/' + QFileInfo(path).fileName(), readFile(path));
        }
        QCOMPARE(scan()["clusters"].toInt(), 3);
        const auto getPerson = [](const QJsonObject& face) { return face["photo"].toString().section('/', -2, -2); };
        std::vector<QJsonObject> group = listFaces();
        std::erase_if(group, [](const QJsonObject& face) { return face["cluster"] != 1; });
        QCOMPARE_GE(group.size(), 7U);
        const QString name = getPerson(group.front());
        QCOMPARE(std::ranges::count(group, name, getPerson), std::ssize(group));

        const auto formatId = [&](int index) { return QString::number(group[index]["id"].toInt()); };
        QCOMPARE(runCli({"label", library, name, "--face", formatId(0), "--face", formatId(1)}).status, 0);
        QCOMPARE(runCli({"label", library, name, "--face", formatId(2), "--reject"}).status, 0);
        std::vector<QJsonObject> suggested = listFaces();
        std::erase_if(suggested, [](const QJsonObject& face) { return face["suggestion"].isNull(); });
        QCOMPARE_GE(suggested.size(), 3U);
        for (const QJsonObject& face : suggested)
            QVERIFY(getPerson(face) == name && face["suggestion"] == name && face["id"] != group[2]["id"]);

        QCOMPARE(runCli({"label", library, "Same person", "--cluster", "1"}).status, 0);
        QCOMPARE(runCli({"label", library, "Someone else", "--cluster", "2"}).status, 0);
        const auto merges = suggestMerges(ModelCache(loadSampleCohort, readLibrary(library)));
        QVERIFY(merges.size() == 1 && merges.front() == std::pair(name, QString("Same person")));
    }

    void layoutIsGuessed_data()
    {
        QTest::addColumn<QString>("files"); // Each entry is a path, then "=" and the index of the person in it.
        QTest::addColumn<QString>("expectedLayout");
        QTest::newRow("people") << "Ada/IMG_1=0 Ada/IMG_2=0 Ada/IMG_3=0 Bo/IMG_1=1 Bo/IMG_2=1 Bo/IMG_3=1" << "folders";
        QTest::newRow("camera") << "IMG_1=0 IMG_2=1 _MG_3=0 DJI_4=2" << "album";
        QTest::newRow("years") << "2022/a=0 2022/b=1 2023/a=0 2023/b=2" << "album";
        QTest::newRow("events") << "Holiday/a=0 Holiday/b=1 Holiday/c=2 Party/a=3 Party/b=4 Party/c=0" << "album";
        QTest::newRow("one person") << "Bo0_0=1 Bo1_1=1 Bo2_2=1 Bo3_3=1" << "person";
        QTest::newRow("occasions") << "Ada/beach_1=0 Ada/beach_2=0 Ada/party_1=0 Ada/party_2=0" << "person";
        QTest::newRow("names") << "Ada_1=0 Ada_2=0 Bo_1=1 Bo_2=1" << "names";
        QTest::newRow("class") << "Student_1=0 Student_2=1 Student_3=2" << "files";
        QTest::newRow("unknown role") << "Alumno_1=0 Alumno_2=1 Alumno_3=2 Alumno_4=3" << "files";
        QTest::newRow("numbers") << "01=0 02=0 03=0" << "files";
    }

    void layoutIsGuessed()
    {
        QFETCH(QString, files);
        QFETCH(QString, expectedLayout);
        QList<QStringList> photos = listRealPhotos(5, 4).values();
        if (photos.isEmpty())
            QSKIP("Needs the network weights, and EIGENFACES_TEST_DATA set to a directory that holds pins-small.");
        for (const QString& entry : files.split(' '))
            directory->writeFile("album/" + entry.section('=', 0, 0) + ".jpg",
                                 readFile(photos[entry.section('=', 1).toInt()].takeFirst()));
        QCOMPARE(getLayoutName(previewImport(album).guess.layout), expectedLayout);
    }

    void trainNamesTheLayoutOptionForAnAlbum()
    {
        for (const QString year : {"2022", "2023"})
            directory->writeFile("album/" + year + "/a.png", encodeSyntheticPhoto(year.toInt() % 2, 0));
        const ProcessResult refused = runCli({"train", album, "-o", library, "--method", "texture"});
        // Generated faces may all look like one person to the network.
        VERIFY_CONTAINS(refused.standardError, "--layout");
        for (const auto& [layout, expectedCounts] : {std::pair("folders", "2022:1, 2023:1"),
                                                     {"person", "album:2"},
                                                     {"files", "2022/a:1, 2023/a:1"},
                                                     {"names", "a:2"}}) {
            QCOMPARE(runCli({"train", album, "-o", library, "--replace", "--layout", layout}).status, 0);
            QCOMPARE(formatPhotoCounts(*readLibrary(library)), expectedCounts);
        }
    }

    /// The region must be where the face is in the stored pixels, whatever orientation makes them upright.
    void exiftoolReadsTheRegionsOfEveryOrientation()
    {
        if (QStandardPaths::findExecutable("exiftool").isEmpty())
            QSKIP("Needs exiftool.");
        const QString name = "Zoë <&> \"O'Brien\"";
        cv::Mat stored(100, 200, CV_8UC3, cv::Scalar::all(0));
        stored(cv::Rect(20, 10, 40, 30)) = cv::Scalar::all(255);
        std::vector<AlbumPhoto> photos;
        for (int transformation = 0; transformation < 8; ++transformation) {
            const QString path =
                directory->writeFile(QString("album/%1.jpg").arg(transformation), encodeImage(toImage(stored), "jpeg"));
            QCOMPARE(
                waitForProcess(*startProcess("exiftool", {"-overwrite_original",
                                                          QString("-Orientation#=%1").arg(transformation + 1), path}))
                    .status,
                0);
            const Photo upright = getValueOrThrow(loadPhoto({path}));
            auto face = std::make_shared<Face>();
            face->detection.box = cv::boundingRect(toGrey(upright.pixels) > 128);
            photos.push_back({path, upright.hash, {{1, name, face}}});
        }
        QCOMPARE(exportSidecars(photos).writtenCount, 8);
        const QString output =
            waitForProcess(*startProcess("exiftool", {"-json", "-ext", "xmp", album})).standardOutput;
        const QJsonArray sidecars = QJsonDocument::fromJson(output.toUtf8()).array();
        QCOMPARE(sidecars.size(), 8);
        for (const auto& sidecar : sidecars) {
            QCOMPARE(sidecar.toObject()["RegionName"].toString(), name);
            QCOMPARE(sidecar.toObject()["RegionAppliedToDimensionsW"].toInt(), 200);
            for (const auto& [field, expected] :
                 {std::pair("RegionAreaX", 0.2), {"RegionAreaY", 0.25}, {"RegionAreaW", 0.2}, {"RegionAreaH", 0.3}})
                QCOMPARE(sidecar.toObject()[field].toDouble(), expected);
        }
    }

    void exportsChangeNothingThatExists()
    {
        writePhotos(2);
        directory->writeFile("album/2024/IMG_0.png", encodeSyntheticPhoto(0, 4));
        const QString sidecar = directory->writeFile("album/2023/IMG_0.xmp", "another program's");
        const QString taken = directory->writeFile("copies/IMG_0.png", "another file");
        std::ignore = scan();
        QCOMPARE(runCli({"label", library, "Ada", "--face", "1", "--face", "3"}).status, 0);
        QCOMPARE(runCli({"photos", library, "--sidecars", "--json"}).parseJson()["exported"].toInt(), 1);
        QCOMPARE(readFile(sidecar), "another program's");
        for (const int expectedCount : {2, 0})
            QCOMPARE(runCli({"photos", library, "--person", "Ada", "-o", *directory / "copies", "--json"})
                         .parseJson()["exported"]
                         .toInt(),
                     expectedCount);
        QCOMPARE(readFile(taken), "another file");
        QCOMPARE(readFile(*directory / "copies/IMG_0-3.png"), encodeSyntheticPhoto(0, 4));
    }
};

const bool isAlbumTestRegistered = registerTest<AlbumTest>();

#include "album_test.moc"
