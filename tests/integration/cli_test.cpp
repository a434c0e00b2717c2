#include "core/base/assets.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class CliTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    const QString library = temporaryDirectory / "people.eigenfaces";
    const QString directory = temporaryDirectory / "set/train";
    const QString genuinePhoto = temporaryDirectory.writeFile("known.png", encodeSyntheticPhoto(1, 20));
    const QString impostorPhoto = temporaryDirectory.writeFile("stranger.png", encodeSyntheticPhoto(50, 20));
    const QString blankPhoto =
        temporaryDirectory.writeFile("blank.png", encodeImage(toImage(cv::Mat(90, 90, CV_8U, cv::Scalar(9))), "png"));

    /// The JSON of a command that must succeed.
    static QJsonValue runJsonCommand(const QStringList& arguments)
    {
        const ProcessResult result = runCli(arguments + QStringList{"--json"});
        [&] {
            QVERIFY2(result.status == 0 && result.standardOutput.count('\n') == 1,
                     qPrintable(result.standardError + result.standardOutput));
        }();
        return result.parseJson();
    }

    static bool containsEyes(const QJsonValue& box)
    {
        return QRect(box[0].toInt(), box[1].toInt(), box[2].toInt(), box[3].toInt()).contains(QRect(48, 66, 32, 8));
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        writeSyntheticPeople(directory, 4, 5);
        writeSyntheticPeople(temporaryDirectory / "set/test", 4, 1, 20);
        temporaryDirectory.writeFile("set/test/Person 101/blank.png", readFile(blankPhoto));
        temporaryDirectory.writeFile("set/train/Person 101/broken.jpg", "x");
        const ProcessResult result = runCli({"train", directory, "-o", library, "--method", "texture", "--json"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.standardError, "Found 21 photos of 4 people: Person 101, Person 102");
        VERIFY_CONTAINS(result.standardError, "broken.jpg");
        QCOMPARE(result.parseJson().value("added").toInt(), 20);
        QCOMPARE(result.parseJson().value("skipped").toArray().size(), 1);
    }

    void infoDescribesLibrary()
    {
        const QJsonValue json = runJsonCommand({"info", library});
        QCOMPARE(json["people"].toArray().size(), 4);
        QCOMPARE(json["people"][1].toObject(), QJsonObject({{"name", getSyntheticName(1)}, {"photos", 5}}));
        QCOMPARE(json["method"].toString(), "texture");
        QCOMPARE(json["components"].toInt(), 19);
    }

    void defaultsFollowAvailableAssets()
    {
        const QString path = temporaryDirectory / "default.eigenfaces";
        runJsonCommand({"enroll", path, "Ada", genuinePhoto});
        const QJsonValue json = runJsonCommand({"info", path});
        QCOMPARE(json["method"].toString(), isEmbeddingAvailable() ? "neural" : "texture");
        QCOMPARE(json["stranger_rate"].toDouble(), 0.01);
        QCOMPARE(runSql(path, "SELECT count(*) FROM embeddings").toInt(), isEmbeddingAvailable() ? 1 : 0);
        QCOMPARE(runSql(library, "SELECT count(*) FROM embeddings").toInt(), 0);
    }

    void identifyPreservesArgumentOrder()
    {
        const ProcessResult result = runCli(
            {"identify", library, genuinePhoto, temporaryDirectory / "none.jpg", impostorPhoto, blankPhoto, "--json"});
        QCOMPARE(result.status, 1);
        QCOMPARE(result.standardOutput.count('\n'), 4);
        const QJsonValue face = result.parseJson(0).value("faces")[0];
        QCOMPARE(result.parseJson(0).value("photo").toString(), genuinePhoto);
        QCOMPARE(face["verdict"].toString(), "known");
        QCOMPARE(face["name"].toString(), getSyntheticName(1));
        QVERIFY(containsEyes(face["box"]));
        QCOMPARE_GT(face["candidates"][0]["score"].toDouble(), face["candidates"][1]["score"].toDouble());
        VERIFY_CONTAINS(result.parseJson(1).value("error").toString(), "does not exist");
        QCOMPARE(result.parseJson(2).value("faces")[0]["verdict"].toString(), "unknown");
        QVERIFY(result.parseJson(2).value("faces")[0]["name"].isNull());
        QCOMPARE(result.parseJson(3).value("faces"), QJsonValue(QJsonArray()));
        QVERIFY(!result.standardError.contains("fitted in memory"));
    }

    void anotherMethodIsFittedInMemory()
    {
        const QByteArray before = readFile(library);
        const ProcessResult result = runCli({"identify", library, genuinePhoto, "--method", "svm", "--always-name"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.standardOutput, genuinePhoto + ": " + getSyntheticName(1));
        VERIFY_CONTAINS(result.standardError, "fitted in memory");
        QVERIFY(readFile(library) == before);
    }

    void verifyAndCompareReportMatches()
    {
        const ProcessResult result =
            runCli({"verify", library, getSyntheticName(1), genuinePhoto, impostorPhoto, blankPhoto, "--json"});
        QCOMPARE(result.status, 0);
        for (const int line : makeIndices(3)) {
            QCOMPARE(result.parseJson(line).value("match"), QJsonValue(line == 0));
            QCOMPARE(result.parseJson(line).value("score").toDouble() > 0, line == 0);
        }
        QCOMPARE(runJsonCommand({"compare", genuinePhoto, directory + "/Person 102/1.png"})["match"], QJsonValue(true));
    }

    void findLocatesFace()
    {
        for (const char* detector : {"haar", "eigen"}) {
            const QJsonValue face =
                runJsonCommand({"find", genuinePhoto, "--detector", detector, "--faces", "1"})["faces"][0];
            QVERIFY(containsEyes(face["box"]) && face["score"].isDouble());
        }
    }

    void evaluateReportsAccuracy()
    {
        const QJsonValue json = runJsonCommand(
            {"evaluate", temporaryDirectory / "set", "--components", "10", "--csv", temporaryDirectory / "a.csv"});
        QCOMPARE(json["tested"].toInt(), 5);
        QCOMPARE(json["accuracy"].toDouble(), 0.8);
        QVERIFY(json["explained_variance"].toDouble() > 0.5 && json["explained_variance"].toDouble() < 1);
        VERIFY_CONTAINS(QString::fromUtf8(readFile(temporaryDirectory / "a.csv")), "accuracy,0.8");
    }

    void exportedArraysReconstructFaceInNumPy()
    {
        if (waitForProcess(*startProcess(PYTHON_PROGRAM, {"-c", "import numpy"})).status != 0)
            QSKIP("Python with NumPy is not installed.");
        QCOMPARE(runJsonCommand({"export", library, "-o", temporaryDirectory / "arrays"})["components"].toInt(), 19);
        QVERIFY(!QImage(temporaryDirectory / "arrays/eigenfaces.png").isNull());
        const QString photo = directory + "/Person 101/1.png";
        const QJsonValue json =
            runJsonCommand({"reconstruct", library, photo, "--components", "7", "-o", temporaryDirectory / "k7.pgm"});
        QCOMPARE(json["components"].toInt(), 7);
        QCOMPARE_GT(json["mse"].toDouble(), 1);
        const ProcessResult python = waitForProcess(*startProcess(PYTHON_PROGRAM, {"-c", R"(
import csv, os, sys, numpy as np
os.chdir(sys.argv[1])
mean, faces, values = (np.load(f"arrays/{name}.npy") for name in ("mean", "eigenfaces", "eigenvalues"))
rows = list(csv.reader(open("arrays/weights.csv", encoding="utf-8-sig")))[1:]
weights = np.array([row[2:] for row in rows], float)
assert (mean.shape, faces.shape, weights.shape) == ((64, 64), (19, 64, 64), (20, 19))
assert np.allclose(weights.var(axis=0, ddof=1), values, rtol=1e-3)
ours = np.frombuffer(open("k7.pgm", "rb").read()[-4096:], np.uint8).reshape(64, 64)
assert abs((mean + np.tensordot(weights[0, :7], faces[:7], 1)).clip(0, 255) - ours).max() < 1
)",
                                                                                   temporaryDirectory.getPath()}));
        QVERIFY2(python.status == 0, qPrintable(python.standardError));
    }

    void componentCountIsClampedToRank()
    {
        const QJsonValue json = runJsonCommand({"reconstruct", library, directory + "/Person 101/1.png", "--components",
                                                "5000", "-o", temporaryDirectory / "all.png"});
        QCOMPARE(json["components"].toInt(), 19);
        QCOMPARE_LT(json["mse"].toDouble(1), 0.01);
    }

    void enrollCreatesAndRemoveEmpties()
    {
        const QString newLibrary = temporaryDirectory / "写真.eigenfaces";
        const ProcessResult result =
            runCli({"enroll", newLibrary, "Zoe\u0308", genuinePhoto, blankPhoto}, {.plainLocale = true});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.standardError, blankPhoto + ": no face");
        QCOMPARE(formatPhotoCounts(*readLibrary(newLibrary)), "Zo\u00EB:1");
        QCOMPARE(runJsonCommand({"enroll", newLibrary, "Zo\u00EB", genuinePhoto})["known"].toInt(), 1);
        QCOMPARE(runJsonCommand({"remove", newLibrary, "Zoe\u0308"})["removed"].toInt(), 1);
        QCOMPARE(runJsonCommand({"identify", newLibrary, genuinePhoto})["faces"][0]["verdict"].toString(), "unknown");
    }

    void trainAppendsWithoutReplaceOption()
    {
        const QString copy = temporaryDirectory.writeFile("copy.eigenfaces", readFile(library));
        QCOMPARE(runJsonCommand({"train", temporaryDirectory / "set/test", "-o", copy})["faces"].toInt(), 24);
        QCOMPARE(runJsonCommand({"train", temporaryDirectory / "set/test", "-o", copy, "--replace"})["faces"].toInt(),
                 4);
    }

    void outputsReplaceOnlyEarlierOutputs()
    {
        const QStringList reconstruct{"reconstruct", library, genuinePhoto, "-o"};
        const QStringList evaluate{"evaluate", temporaryDirectory / "set", "--csv"};
        const QList<QStringList> rejectedCommands{
            {"train", directory, "--replace", "-o", impostorPhoto},
            {"train", directory, "--replace", "-o",
             temporaryDirectory.writeFile("photo.eigenfaces", readFile(genuinePhoto))},
            evaluate + QStringList{library},
            evaluate + QStringList{temporaryDirectory.writeFile("photo.csv", readFile(genuinePhoto))},
            evaluate + QStringList{temporaryDirectory.writeFile("notes.txt", "Notes")},
            reconstruct + QStringList{impostorPhoto},
            reconstruct + QStringList{temporaryDirectory.writeFile("library.png", readFile(library))}};
        for (const QStringList& arguments : rejectedCommands) {
            const QByteArray before = readFile(arguments.back());
            const ProcessResult result = runCli(arguments);
            QCOMPARE(result.status, 1);
            VERIFY_CONTAINS(result.standardError, "would replace " + arguments.back());
            QVERIFY(readFile(arguments.back()) == before);
        }
        temporaryDirectory.writeFile("occupied/eigenfaces.png", readFile(genuinePhoto));
        QCOMPARE(runCli({"export", library, "-o", temporaryDirectory / "occupied"}).status, 1);
        QCOMPARE(QDir(temporaryDirectory / "occupied").entryList(QDir::Files), QStringList{"eigenfaces.png"});

        for (const QStringList& arguments : {reconstruct + QStringList{temporaryDirectory / "own/a.png"},
                                             reconstruct + QStringList{temporaryDirectory / "own/a.jpg"},
                                             evaluate + QStringList{temporaryDirectory / "own/report.txt"},
                                             QStringList{"export", library, "-o", temporaryDirectory / "own"}}) {
            createDirectory(temporaryDirectory / "own");
            QCOMPARE(runCli(arguments).status, 0);
            QCOMPARE(runCli(arguments).status, 0);
        }
        for (const QFileInfo& file : QDir(temporaryDirectory / "own").entryInfoList(QDir::Files))
            QVERIFY2(!(file.permissions() & (QFile::ReadGroup | QFile::ReadOther)), qPrintable(file.fileName()));
    }

    void failedFitExitsWithStatusOne()
    {
        // A copy of the program whose sample, which the texture fit needs, is damaged.
        const QString program = temporaryDirectory / "broken/eigenfaces-cli";
        temporaryDirectory.writeFile("broken/eigenfaces-assets/sample.eigenfaces", "damaged");
        QVERIFY(QFile::copy(getCliPath(), program));
        for (const QFileInfo& asset : QDir(getAssetPath({})).entryInfoList(QDir::Files))
            QFile::link(asset.filePath(), temporaryDirectory / ("broken/eigenfaces-assets/" + asset.fileName()));
        const ProcessResult result = waitForProcess(*startProcess(
            program, {"train", directory, "-o", temporaryDirectory / "unfitted.eigenfaces", "--method", "texture"}));
        VERIFY_CONTAINS(result.standardError, "fitting failed");
        QCOMPARE(result.status, 1);
    }

    void programsSearchNoRelativeLibraryPath()
    {
        const ProcessResult result = waitForProcess(*startProcess("readelf", {"--dynamic", getCliPath()}));
        VERIFY_CONTAINS(result.standardOutput, "NEEDED");
        const QRegularExpressionMatch paths = QRegularExpression(R"(path: \[(.*)\])").match(result.standardOutput);
        for (const QString& searchPath : paths.hasMatch() ? paths.captured(1).split(':') : QStringList())
            QVERIFY2(searchPath.startsWith('/'), qPrintable(paths.captured(1)));
    }

    void trainSkipsRemovedPersonUntilEnrolled()
    {
        writeSyntheticPeople(temporaryDirectory / "family", 2, 2);
        const QStringList train{"train", temporaryDirectory / "family", "-o", temporaryDirectory / "family.eigenfaces"};
        QCOMPARE(runJsonCommand(train)["people"].toInt(), 2);
        runJsonCommand({"remove", train.back(), getSyntheticName(0)});
        writeSyntheticPeople(temporaryDirectory / "family", 2, 3);
        QCOMPARE(runJsonCommand(train)["skipped"].toArray().size(), 3);
        QCOMPARE(formatPhotoCounts(*readLibrary(train.back())), "Person 102:3");
        QCOMPARE(runJsonCommand({"enroll", train.back(), getSyntheticName(0),
                                 temporaryDirectory / "family/Person 101/1.png"})["added"]
                     .toInt(),
                 1);
        runJsonCommand(train);
        QCOMPARE(formatPhotoCounts(*readLibrary(train.back())), "Person 101:2, Person 102:3");
    }

    void reportsInvalidCommands_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("message");
        const auto addRow = [](int status, const QStringList& arguments, const char* message) {
            QTest::addRow("%s: %s", qPrintable(arguments.value(0)), message) << status << arguments << message;
        };
        addRow(2, {}, "Usage");
        addRow(2, {"dance"}, "no command");
        addRow(2, {"info"}, "Usage");
        addRow(2, {"info", library, "--loud"}, "loud");
        addRow(2, {"train", directory}, "--output");
        addRow(2, {"identify", library, genuinePhoto, "--method", "magic"}, "--method");
        addRow(2, {"evaluate", directory, "--components", "0"}, "--components");
        addRow(2, {"find", genuinePhoto, "--step", "nan"}, "--step");
        addRow(1, {"info", genuinePhoto}, "not an Eigenfaces library");
        addRow(1, {"train", directory, "-o", genuinePhoto}, "not an Eigenfaces library");
        addRow(1, {"train", temporaryDirectory / "none", "-o", library, "--replace"}, "does not exist");
        addRow(1, {"enroll", library, " ", genuinePhoto}, "A name must");
        addRow(1, {"enroll", library, "Ada", blankPhoto}, "No face");
        addRow(1, {"remove", library, "Nobody"}, "Nobody");
        addRow(1, {"verify", library, "Nobody", genuinePhoto}, "Nobody");
        addRow(1, {"reconstruct", library, genuinePhoto, "-o", genuinePhoto}, "would replace");
        addRow(1, {"evaluate", library, "--csv", library}, "would replace");
    }

    void reportsInvalidCommands()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, message);
        const QByteArray before = readFile(library) + readFile(genuinePhoto);
        const ProcessResult result = runCli(arguments);
        QTEST(result.status, "status");
        VERIFY_CONTAINS(result.standardError, message);
        QCOMPARE(result.standardOutput, "");
        QVERIFY(readFile(library) + readFile(genuinePhoto) == before);
    }

    void printsHelp()
    {
        VERIFY_CONTAINS(runCli({"--help"}).standardOutput, "identify LIB PHOTO...");
        const ProcessResult result = runCli({"train", "--help"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.standardOutput, "--replace");
    }
};

const bool isCliTestRegistered = registerTest<CliTest>();

#include "cli_test.moc"
