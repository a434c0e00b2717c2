#include "core/workflows/export.h"
#include "core/workflows/sample.h"
#include "tests/support/core_support.h"

#include <filesystem>
#include <fstream>

using namespace ef;
using namespace ef::test;

class ImportTest : public QObject {
    Q_OBJECT

    static QString formatScannedPeople(const QString& directory)
    {
        const DirectoryScan scan = scanDirectory(directory);
        QStringList people;
        for (const QString& person : scan.getPersonNames())
            people << person + ':' + QString::number(std::ranges::count(scan.files, person, &LabelledFile::person));
        people.sort();
        return people.join(", ");
    }

    static LibraryPtr importDirectory(const QString& directory)
    {
        return createLibraryFromImport(importPhotos(scanDirectory(directory), nullptr), {}, directory);
    }

private slots:
    void initTestCase() { setThreadCount(); }

    void scanInfersLabelsFromLayout_data()
    {
        QTest::addColumn<QString>("files");
        QTest::addColumn<QString>("people");
        const auto addRow = [](const char* name, const char* files, const char* people) {
            QTest::newRow(name) << files << people;
        };
        addRow("ORL", "README|s1/1.pgm|s1/2.pgm|s10/1.pgm", "s10:1, s1:2");
        addRow("Yale A", "Readme.txt|subject01.happy|subject01.glasses.gif|subject01.gif|subject02.sad|subject02.wink",
               "subject01:3, subject02:2");
        addRow("Yale B", "yaleB01/yaleB01_P00A+000E+00.pgm|yaleB01/notes.txt|yaleB01/WS_FTP.LOG|yaleB02/a.pgm",
               "yaleB01:1, yaleB02:1");
        addRow("Pins", "pins_Al Bo/Al Bo0_0.jpg|pins_Al Bo/Al Bo1_1.jpg|pins_Cy/Cy0_0.jpg", "pins_Al Bo:2, pins_Cy:1");
        addRow("numbered names", "Ada_King_0001.jpg|Ada_King_0002.jpg|Bo (1).jpg|Bo (2).jpg|Bo.jpg",
               "Ada King:2, Bo:3");
        addRow("subdirectories", "Ada/2020/a.jpg|Ada/2021/June/b.jpg|Ada/c.jpg|Bo/x/a.jpg", "Ada:3, Bo:1");
        addRow("wrapper", "set/Ada/a.jpg|set/Ada/b.jpg|set/Bo/a.jpg|set/cover.jpg", "Ada:2, Bo:1");
        addRow("wrapper around names", "set/Ada_1.jpg|set/Ada_2.jpg|set/Bo_1.jpg|set/Bo_2.jpg", "Ada:2, Bo:2");
        addRow("train and test", "x/Train/Ada/a.jpg|x/Train/Bo/a.jpg|x/test/Ada/b.jpg", "Ada:2, Bo:1");
        addRow("one person", "Ada/a.jpg|Ada/b.jpg", "Ada:2");
        addRow("unnamed", "01.tga|02.tga|IMG_0001.jpg|IMG_0002.jpg", "01:1, 02:1, IMG_0001:1, IMG_0002:1");
        addRow("wrapper around unnamed", "set/faces/01.tga|set/faces/02.tga", "faces:2");
        addRow("roles", "Student 1.jpg|Student 2.jpg", "Student 1:1, Student 2:1");
        addRow("camera and download names",
               "_MG_1.jpg|_MG_2.jpg|DJI_1.jpg|DJI_2.jpg|FB_IMG_1.jpg|FB_IMG_2.jpg|download (1).jpg|download (2).jpg",
               "DJI_1:1, DJI_2:1, FB_IMG_1:1, FB_IMG_2:1, _MG_1:1, _MG_2:1, download (1):1, download (2):1");
        addRow("blank name", " .jpg", ".jpg:1");
        addRow("ignored files",
               ".DS_Store|Thumbs.db|__MACOSX/Ada/._a.jpg|.git/x/y|Ada/._a.jpg|Ada/Thumbs.db|Ada/a.jpg|Bo/a.jpg",
               "Ada:1, Bo:1");
        addRow("network share", "#Recycle/Cy/a.jpg|#snapshot/1/Ada/a.jpg|@Recycle/a.jpg|Ada/a.jpg|Bo/a.jpg",
               "Ada:1, Bo:1");
        addRow("two Unicode forms", "Zo\u00EB/a.jpg|Zoe\u0308/b.jpg|Bo/a.jpg", "Bo:1, Zo\u00EB:2");
    }

    void scanInfersLabelsFromLayout()
    {
        QFETCH(QString, files);
        const TemporaryDirectory temporaryDirectory;
        for (const QString& file : files.split('|'))
            temporaryDirectory.writeFile(file, "x");
        QTEST(formatScannedPeople(temporaryDirectory.getPath()), "people");
        QTEST(formatScannedPeople(temporaryDirectory.getPath() + '/'), "people");
        QCOMPARE(findTrainTestDirectories(temporaryDirectory.getPath()).size(), files.contains("Train") ? 2 : 0);
    }

    void scanSkipsSymlinkCycles()
    {
        const TemporaryDirectory temporaryDirectory;
        temporaryDirectory.writeFile("set/Ada/a.jpg", "x");
        temporaryDirectory.writeFile("set/Bo/a.jpg", "x");
        temporaryDirectory.writeFile("elsewhere/a.jpg", "x");
        for (const auto& [target, link] : {std::pair("set", "set/Ada/loop"),
                                           {".", "set/up"},
                                           {"set/Ada", "set/Alias"},
                                           {"set/self", "set/self"},
                                           {"elsewhere", "set/Cy"}})
            QVERIFY(QFile::link(temporaryDirectory / target, temporaryDirectory / link));
        QCOMPARE(formatScannedPeople(temporaryDirectory / "set"), "Ada:1, Bo:1, Cy:1");
    }

    void scanReportsNonUtf8Names()
    {
        const TemporaryDirectory temporaryDirectory;
        temporaryDirectory.writeFile("Ada/a.jpg", "x");
        if (!std::ofstream(std::filesystem::path((temporaryDirectory / "Ada").toStdString() + "/Zo\xEB.jpg")))
            QSKIP("This file system takes no such names.");
        const DirectoryScan scan = scanDirectory(temporaryDirectory.getPath());
        std::filesystem::remove_all((temporaryDirectory / "Ada").toStdString());
        QCOMPARE(getElementCount(scan.files), 1);
        QCOMPARE(getElementCount(scan.skipped), 1);
        VERIFY_CONTAINS(scan.skipped[0].reason, "UTF-8");
    }

    void importRejectsDirectoriesWithoutFaces()
    {
        const TemporaryDirectory temporaryDirectory;
        QCOMPARE(captureErrorCode([&] { importDirectory(temporaryDirectory / "none"); }), ErrorCode::NotFound);
        QCOMPARE(captureErrorCode([&] { importDirectory(temporaryDirectory.getPath()); }), ErrorCode::NoPhotos);
        QCOMPARE(captureErrorCode([&] { createLibraryFromImport({}, {}, "folder"); }), ErrorCode::NoPhotos);
        const QString blank = temporaryDirectory.writeFile(
            "Ada/a.png", encodeImage(toImage(cv::Mat(90, 90, CV_8U, cv::Scalar(9))), "png"));
        QCOMPARE(captureErrorCode([&] { importDirectory(temporaryDirectory.getPath()); }), ErrorCode::NoFace);
        QCOMPARE(captureErrorCode([&] { importDirectory(blank); }), ErrorCode::InvalidArgument);
    }

    void importSkipsDuplicates()
    {
        const TemporaryDirectory temporaryDirectory;
        for (const char* name : {"Ada/a.png", "Ada/b.png", "Copy of Ada/a.png"})
            temporaryDirectory.writeFile(name, encodeSyntheticPhoto(0, 0));
        temporaryDirectory.writeFile("Bo/a.png", encodeSyntheticPhoto(1, 0));
        temporaryDirectory.writeFile("Bo/broken.png", "x");
        const ImportResult first = importPhotos(scanDirectory(temporaryDirectory.getPath()), nullptr);
        const LibraryPtr library = createLibraryFromImport(first, {}, {});
        QCOMPARE(formatPhotoCounts(*library), "Ada:1, Bo:1");
        QCOMPARE(getElementCount(first.skipped), 3);
        QCOMPARE(std::ranges::count(first.skipped, true, &SkippedFile::isDuplicate), 2);

        temporaryDirectory.writeFile("Bo/b.png", encodeSyntheticPhoto(1, 1));
        const ImportResult reimport = importPhotos(scanDirectory(temporaryDirectory.getPath()), library.get());
        QCOMPARE(reimport.knownCount, 3);
        QCOMPARE(getElementCount(reimport.records), 1);
    }

    void unlabelledFacesFitEigenspace()
    {
        const TemporaryDirectory temporaryDirectory;
        for (const int person : makeIndices(5))
            temporaryDirectory.writeFile(QString("0%1.tga").arg(person + 1),
                                         encodeTarga(generateSyntheticFace(firstPerson + person, 0), false));
        const ModelCache models(loadSampleCohort, importDirectory(temporaryDirectory.getPath()));
        QCOMPARE(formatPhotoCounts(models.getLibrary()), "01:1, 02:1, 03:1, 04:1, 05:1");
        const EigenspacePtr space = models.getEigenspace();
        QCOMPARE(space->getComponentCount(), 4);
        QVERIFY(space->reconstructPixels(space->weights.row(2))
                    .isApprox(space->computePixels(*models.getLibrary().getGallery().faces[2]), 1e-3F));
    }

    void importDetectsPrecroppedDataset()
    {
        if (getDefaultDetector() != Detector::YuNet)
            QSKIP("The Haar cascade finds no face that fills its photo, so it cannot notice such a set.");
        const TemporaryDirectory temporaryDirectory;
        const auto writeCrop = [&](int person, int photo, double gain) {
            cv::Mat crop;
            cv::resize(getSyntheticFace(person, photo)->getCrop()(cv::Rect(9, 8, 62, 70)) * gain, crop, {168, 192});
            temporaryDirectory.writeFile(QString("%1/%2.pgm").arg(getSyntheticName(person)).arg(photo),
                                         encodeImage(toImage(crop), "pgm"));
        };
        for (const int index : makeIndices(12))
            writeCrop(index / 4, index % 4, index == 5 ? 0.01 : 1);
        const ImportResult import = importPhotos(scanDirectory(temporaryDirectory.getPath()), nullptr);
        QCOMPARE(import.precroppedCount, 12);
        VERIFY_CONTAINS(import.formatSummary(), "used whole");

        const ModelCache models(loadSampleCohort, createLibraryFromImport(import, {}, {}));
        const Faces probes =
            getValueOrThrow(extractFaces({{}, toImage(generateSyntheticFace(firstPerson + 2, 20))}, import.framing))
                .faces;
        QCOMPARE(identify(models, probes, findMethod("texture")).at(0).candidates.at(0).name, getSyntheticName(2));
    }

    void specialCharactersInNamesAreEscaped_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("field");
        QTest::newRow("apostrophe") << "O'Brien'); DROP TABLE faces;--"
                                    << "\"O'Brien'); DROP TABLE faces;--\"";
        QTest::newRow("markup") << "<b>\"x\", %1</b>"
                                << R"("<b>""x"", %1</b>")";
        QTest::newRow("formula") << "=1+1"
                                 << "\"'=1+1\"";
        QTest::newRow("path") << "../x"
                              << "\"../x\"";
        QTest::newRow("number") << "007"
                                << "\"007\"";
        QTest::newRow("Chinese") << "李雷"
                                 << "\"李雷\"";
        QTest::newRow("long") << QString("李").repeated(255) << '"' + QString("李").repeated(255) + '"';
        QTest::newRow("emoji") << 'x' + QString("😀").repeated(99) << "\"x" + QString("😀").repeated(99) + '"';
    }

    void specialCharactersInNamesAreEscaped()
    {
        QFETCH(QString, name);
        QFETCH(QString, field);
        const TemporaryDirectory temporaryDirectory;
        createLibrary(temporaryDirectory / "a", *createSyntheticLibrary(1, 1), OverwritePolicy::Refuse);
        commitToFile(temporaryDirectory / "a", {.added = {{0, name, getSyntheticFace(1, 0)}}});
        const ModelCache models(loadSampleCohort, readLibrary(temporaryDirectory / "a"));
        QCOMPARE(models.getLibrary().getPersonNames(), QStringList({getSyntheticName(0), name}));
        exportSpace(models.getLibrary(), *models.getEigenspace(), 9, temporaryDirectory / "arrays");
        VERIFY_CONTAINS(QString::fromUtf8(readFile(temporaryDirectory / "arrays/weights.csv")), "\r\n" + field + ',');
        exportFrames(*models.getEigenspace(), {RowVector::Zero(1)}, temporaryDirectory / "frames", name);
        QCOMPARE(QDir(temporaryDirectory / "frames").entryList(QDir::Files),
                 QStringList{sanitiseFileName(name) + "-001.png"});
        QCOMPARE(temporaryDirectory.listFileNames(), QStringList({"a", "arrays", "frames"}));
    }

    void fileNamesAvoidWindowsDevices()
    {
        QCOMPARE(sanitiseFileName("Con"), "_Con");
        QCOMPARE(sanitiseFileName("Conan"), "Conan");
    }

    void namesAreUnicodeNormalised()
    {
        const QString composed = "Zo\u00EB";
        const QString decomposed = "Zoe\u0308";
        QCOMPARE(normaliseName(" Zoe\x01\u0308 \x02 B\n"), composed + " B");
        const LibraryPtr library =
            applyEdit(Library(),
                      {.added = {{0, composed, getSyntheticFace(0, 0)}, {0, decomposed, getSyntheticFace(0, 1)}}})
                .library;
        QCOMPARE(formatPhotoCounts(*library), composed + ":2");
        QVERIFY(applyEdit(*library, createRelabelEdit(library->getFaceIds(decomposed), decomposed)).applied.isEmpty());

        const TemporaryDirectory temporaryDirectory;
        const ImportResult reimport = importPhotos(
            listPersonPhotos({temporaryDirectory.writeFile("a.png", encodeSyntheticPhoto(0, 0))}, decomposed),
            library.get());
        QCOMPARE(reimport.knownCount, 1);
        QVERIFY(reimport.skipped.empty());
    }

    void supportsCancellation()
    {
        const TemporaryDirectory temporaryDirectory;
        writeSyntheticPeople(temporaryDirectory.getPath(), 2, 1);
        const TaskContext cancelled = createCancelledTask();
        QVERIFY_THROWS_EXCEPTION(Cancelled, scanDirectory(temporaryDirectory.getPath(), cancelled));
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 importPhotos(scanDirectory(temporaryDirectory.getPath()), nullptr, {}, cancelled));
    }
};

const bool isImportTestRegistered = registerTest<ImportTest>();

#include "import_test.moc"
