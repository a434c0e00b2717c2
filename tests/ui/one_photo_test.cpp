#include "tests/support/ui_support.h"

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// A library of one photo of each person, in the real window.
class OnePhotoTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { AppDriver::prepareProgram(); }

    void batchGivesTheNamesOfSingleDrops()
    {
        const QMap<QString, QStringList> photos = listRealPhotos(5, 9);
        if (photos.isEmpty())
            QSKIP("Needs the network weights, and EIGENFACES_TEST_DATA set to a directory that holds pins-small.");
        const TemporaryDirectory directory;
        for (const QString& name : photos.keys().first(3))
            directory.writeFile(name + "/1.jpg", readFile(photos[name].front()));
        const AppDriver app({directory.getPath()});
        const ModelCache& models = *app.engine.getModels();
        const Method method = getDefaultMethod();
        int unmirroredCount = 0;
        for (const QString& photo : photos.values() | std::views::join) {
            const Faces faces =
                getValueOrThrow(extractFaces({photo}, {}, {}, getProbeDetails(method, RegionPolicy::Skip))).faces;
            const Identification expected = identify(models, faces, method).at(0);
            const Identification actual =
                getValueOrThrow(identifyPhoto(models, {photo}, method, RegionPolicy::Skip, {})).at(0);
            QCOMPARE(actual.getDisplayLabel(), expected.getDisplayLabel());
            QVERIFY(actual.face->embeddingCrop.empty());
            if (std::abs(actual.margin - expected.margin) > 1e-5F) {
                QCOMPARE(actual.verdict, Verdict::Known);
                ++unmirroredCount;
            }
        }
        QCOMPARE_GT(unmirroredCount, 0);
    }

    void familyIsNamedAndSuggestionIsAnswered()
    {
        constexpr int familySize = 3;
        constexpr int probesPerPerson = 8;
        if (findTestData("pins-small").isEmpty() || !isEmbeddingAvailable())
            QSKIP("Needs the network weights, and EIGENFACES_TEST_DATA set to a directory that holds pins-small.");
        const DirectoryScan scan = scanDirectory(findTestData("pins-small"));
        const QStringList names = scan.getPersonNames();
        std::map<QString, QStringList> photos;
        for (const LabelledFile& file : scan.files)
            photos[file.person] << file.path;
        const TemporaryDirectory directory;
        for (const QString& name : names.first(familySize))
            directory.writeFile(name + "/1.jpg", readFile(photos[name].takeFirst()));

        AppDriver app({directory.getPath()});
        QCOMPARE(app.getLibrary().getSettings().method->name, "neural");
        AccuracyCounter family;
        AccuracyCounter strangers;
        QString probablePhoto;
        for (const QString& name : names) {
            const bool isEnrolled = names.indexOf(name) < familySize;
            for (const QString& photo : photos[name].first(probesPerPerson)) {
                app.drop({photo});
                app.waitUntilIdle();
                const QString answer = app.getText("answerLabel");
                (isEnrolled ? family : strangers).addResult(isEnrolled ? answer == name : !names.contains(answer));
                QCOMPARE(app.getText("answerExplanation").contains('%'), names.contains(answer));
                if (answer.startsWith("Probably"))
                    probablePhoto = photo;
            }
        }
        QCOMPARE_GT(family.getAccuracy(), 0.7);
        QCOMPARE_GT(strangers.getAccuracy(), 0.9);

        QVERIFY(!probablePhoto.isEmpty());
        app.drop({probablePhoto});
        app.waitUntilIdle();
        const QString question = app.getText("answerLabel");
        QVERIFY(!app.getText("baselineAnswerLabel").endsWith("…"));
        app.click("rejectSuggestionButton");
        QCOMPARE(app.getText("answerLabel"), "Unknown");
        QCOMPARE(app.getLibrary().getFaceCount(), familySize);
        app.drop({probablePhoto});
        app.waitUntilIdle();
        app.click("acceptSuggestionButton");
        app.waitUntilIdle();
        QCOMPARE(app.getLibrary().getFaceCount(), familySize + 1);
        QCOMPARE("Probably " + app.getLibrary().getRecords().back().person + '?', question);
    }
};

const bool isOnePhotoTestRegistered = registerTest<OnePhotoTest>();

#include "one_photo_test.moc"
