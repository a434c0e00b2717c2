#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

/// The experiments of docs/experiments.md, on the command line.
class ExperimentsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    QString directory = temporaryDirectory / "people";
    QString library = temporaryDirectory / "people.eigenfaces";
    QString probe = temporaryDirectory.writeFile("probe.png", encodeSyntheticPhoto(1, 20));

    static QJsonObject runJsonCommand(const QStringList& arguments)
    {
        return runCli(arguments + QStringList{"--json"}).parseJson();
    }

private slots:
    void initTestCase()
    {
        writeSyntheticPeople(directory, 6, 5);
        QCOMPARE(runCli({"train", directory, "-o", library, "--method", "classic", "--components", "8", "--face-size",
                         "16", "--align", "eyes"})
                     .status,
                 0);
    }

    void numPyReproducesClassicResults()
    {
        if (waitForProcess(*startProcess(PYTHON_PROGRAM, {"-c", "import numpy"})).status != 0)
            QSKIP("Python with NumPy is not installed.");
        const FacePtr face = getValueOrThrow(extractFaces({probe}, {})).faces.at(0);
        const cv::Mat pixels = computeFacePixels(*face, {.side = 16, .alignment = Alignment::TwoEyes}, {});
        temporaryDirectory.writeFile("probe.raw",
                                     QByteArray(pixels.ptr<char>(), static_cast<qsizetype>(pixels.total())));
        QCOMPARE(runCli({"export", library, "-o", temporaryDirectory / "arrays"}).status, 0);
        const QJsonObject results{{"identify", runJsonCommand({"identify", library, probe})},
                                  {"verify", runJsonCommand({"verify", library, getSyntheticName(3), probe})},
                                  {"project", runJsonCommand({"project", library, probe})}};
        temporaryDirectory.writeFile("results.json", QJsonDocument(results).toJson());
        const ProcessResult python =
            waitForProcess(*startProcess(PYTHON_PROGRAM, {getFixturePath("reproduce_classic.py"),
                                                          temporaryDirectory.getPath(), getSyntheticName(3)}));
        QVERIFY2(python.status == 0, qPrintable(python.standardError));
    }

    void thresholdIsLargestMatchingDistance()
    {
        const QStringList compare{"compare", probe, scanDirectory(directory).files.front().path, "--library", library};
        for (const QStringList& command : {QStringList{"verify", library, getSyntheticName(1), probe}, compare}) {
            const QJsonObject json = runJsonCommand(command);
            QCOMPARE(json["method"].toString(), "classic");
            QCOMPARE(json["components"].toInt(), 8);
            for (const double factor : {0.99, 1.01})
                QCOMPARE(runJsonCommand(
                             command +
                             QStringList{"--threshold", QString::number(factor * json["distance"].toDouble())})["match"]
                             .toBool(),
                         factor > 1);
            QCOMPARE(runCli(command + QStringList{"--threshold", "1", "--method", "texture"}).status, 2);
        }
        for (const Method method : getMethods())
            QCOMPARE(runJsonCommand(compare + QStringList{"--method", method->name})["method"].toString(),
                     method->name);
    }

    void projectTakesFacelessPictureWhole()
    {
        cv::Mat noise(64, 64, CV_8U);
        cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 2);
        const QString path = temporaryDirectory.writeFile("noise.png", encodeImage(toImage(noise * 255), "png"));
        const QJsonObject json = runJsonCommand(
            {"project", library, path, "--components", "5", "--csv", temporaryDirectory / "weights.csv"});
        QCOMPARE(json["weights"].toArray().size(), 5);
        QVERIFY(!json["is_face"].toBool(true));
        QVERIFY(runJsonCommand({"project", library, path, "--face-threshold", "255"})["is_face"].toBool());
        VERIFY_CONTAINS(QString::fromUtf8(readFile(temporaryDirectory / "weights.csv")), "is_face,w1,w2,w3,w4,w5\r\n");
    }

    void componentLimitIsReported()
    {
        for (const QStringList& command : {QStringList{"project", library, probe},
                                           {"evaluate", library, "--test", directory},
                                           {"export", library, "-o", temporaryDirectory / "all"}})
            VERIFY_CONTAINS(runCli(command + QStringList{"--components", "2000"}).standardError, "has only");
    }

    void evaluateReportsLadderAndPairs()
    {
        const QJsonValue json =
            runJsonCommand({"evaluate", directory, "--test", directory, "--method", "classic", "--ladder", "--pairs"});
        QCOMPARE(json["tested_in_training"].toInt(), 30);
        QCOMPARE(json["ladder"].toArray().size(), 5 + getElementCount(getMethods()));
        QCOMPARE(json["ladder"][0]["components"].toInt(), 29);
        const QJsonValue lastThreshold = json["pair_thresholds"].toArray().last();
        QCOMPARE(lastThreshold["true_positives"].toInt(), 6 * 10);
        QCOMPARE(lastThreshold["false_positives"].toInt(), 30 * 29 / 2 - 6 * 10);
    }

    void crossValidationTestsEachPhotoOnce()
    {
        // Distinct synthetic identities simulate one person's dissimilar photos.
        for (const int index : makeIndices(12))
            temporaryDirectory.writeFile(QString("varied/%1/%2.png").arg(index % 2 == 0 ? "Ada" : "Bo").arg(index),
                                         encodeSyntheticPhoto(50 + index, 0));
        const QJsonValue folds =
            runJsonCommand({"evaluate", temporaryDirectory / "varied", "--method", "classic", "--folds", "3"})["folds"];
        QCOMPARE(folds.toArray().size(), 3);
        QCOMPARE(folds[0]["tested"].toInt() + folds[1]["tested"].toInt() + folds[2]["tested"].toInt(), 12);
    }

    void findWritesBoxesAndCrops()
    {
        const QJsonValue json = runJsonCommand(
            {"find", probe, "--detector", "textbook", "--library", library, "--step", "0.01", "--max-scale", "0.3",
             "--faces", "2", "-o", temporaryDirectory / "boxes.png", "--crops", temporaryDirectory / "crops"});
        QCOMPARE(json["faces"].toArray().size(), 2);
        QCOMPARE(QImage(temporaryDirectory / "boxes.png").size(), QImage(probe).size());
        QCOMPARE(QImage(temporaryDirectory / "crops/probe-face-1.png").width(), json["faces"][0]["box"][2].toInt());
        const QByteArray before = readFile(probe);
        QCOMPARE(runCli({"find", probe, "-o", probe}).status, 1);
        QCOMPARE(readFile(probe), before);
    }
};

const bool isExperimentsTestRegistered = registerTest<ExperimentsTest>();

#include "experiments_test.moc"
