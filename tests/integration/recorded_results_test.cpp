#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

/// The command line's JSON on ORL and pins-small, against tests/fixtures/recorded. A refactoring must leave it as it
/// is. After a deliberate change, run this test with EIGENFACES_RECORD=1 and review the difference.
class RecordedResultsTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;

    /// The JSON path of the first difference, or an empty string. Numbers may differ as they do between processors.
    static QString findDifference(const QJsonValue& actual, const QJsonValue& expected, const QString& path)
    {
        // Processors round differently. That can move a few validation photos, and changes the finder that the build
        // fits.
        const bool isFinder = path.contains("find eigen");
        const double minTolerance = isFinder && path.contains(".box[")         ? 5
                                    : isFinder || path.endsWith(".validation") ? 0.1
                                                                               : 0.025;
        const double tolerance = std::max(minTolerance, 0.01 * std::abs(expected.toDouble()));
        if (actual.isDouble() && expected.isDouble())
            return std::abs(actual.toDouble() - expected.toDouble()) <= tolerance ? QString() : path;
        QStringList differences;
        if (actual.isArray() && actual.toArray().size() == expected.toArray().size()) {
            for (const int index : makeIndices(getElementCount(actual.toArray())))
                differences << findDifference(actual[index], expected[index], QString("%1[%2]").arg(path).arg(index));
        } else if (actual.isObject() && actual.toObject().keys() == expected.toObject().keys()) {
            for (const QString& key : actual.toObject().keys())
                differences << findDifference(actual[key], expected[key], path + '.' + key);
        } else if (actual != expected) {
            return path;
        }
        differences.removeAll(QString());
        return differences.value(0);
    }

    /// One JSON value for each line of output, with `directory` and the temporary directory taken out of paths.
    [[nodiscard]] QJsonArray runCommand(const QStringList& arguments, const QString& directory) const
    {
        ProcessResult run = runCli(arguments + QStringList{"--json"});
        QJsonArray lines;
        for (const QString& line : run.standardOutput.remove(QFileInfo(directory).absoluteFilePath())
                                       .remove(temporaryDirectory.getPath())
                                       .split('\n', Qt::SkipEmptyParts)) {
            QJsonObject json = QJsonDocument::fromJson(line.toUtf8()).object();
            for (const char* longTable : {"thresholds", "per_person", "confusions"})
                json.remove(longTable);
            lines << json;
        }
        return lines;
    }

private slots:
    void resultsAreUnchanged_data()
    {
        QTest::addColumn<QString>("directory");
        QTest::newRow("orl") << QCoreApplication::applicationDirPath() + "/att_faces";
        QTest::newRow("pins-small") << findTestData("pins-small");
    }

    void resultsAreUnchanged()
    {
        QFETCH(QString, directory);
        if (findTestData("pins-small").isEmpty() || !QFileInfo::exists(directory) ||
            getDefaultDetector() != Detector::YuNet)
            QSKIP("Needs the assets, and EIGENFACES_TEST_DATA set to a directory that holds pins-small.");
        directory = QFileInfo(directory).absoluteFilePath();
        // The first six people are enrolled without their last photo. The last photos of eight people are the probes.
        const DirectoryScan scan = scanDirectory(directory);
        const QString library = temporaryDirectory / (QString(QTest::currentDataTag()) + ".eigenfaces");
        QStringList probes;
        for (const QString& person : scan.getPersonNames().mid(0, 8)) {
            QStringList photos;
            for (const LabelledFile& file : scan.files) {
                if (file.person == person)
                    photos << file.path;
            }
            probes << photos.takeLast();
            if (probes.size() <= 6)
                QCOMPARE(runCli(QStringList{"enroll", library, person} + photos).status, 0);
        }

        QJsonObject actual{{"evaluate", runCommand({"evaluate", directory, "--full"}, directory)},
                           {"export", runCommand({"export", library, "-o", temporaryDirectory / "export"}, directory)}};
        for (const Method method : getMethods())
            actual["identify " + method->name] =
                runCommand(QStringList{"identify", library, "--method", method->name} + probes, directory);
        for (const char* detector : {"yunet", "haar", "eigen"})
            actual[QString("find ") + detector] =
                runCommand(QStringList{"find", "--detector", detector} + probes, directory);

        const QString path = getFixturePath(QString("recorded/%1.json").arg(QTest::currentDataTag()));
        if (qEnvironmentVariableIsSet("EIGENFACES_RECORD"))
            writeFile(path, QJsonDocument(actual).toJson(QJsonDocument::Compact).replace("},{", "},\n{") + '\n');
        QCOMPARE(findDifference(actual, QJsonDocument::fromJson(readFile(path)).object(), "$"), "");
    }
};

const bool isRecordedResultsTestRegistered = registerTest<RecordedResultsTest>();

#include "recorded_results_test.moc"
