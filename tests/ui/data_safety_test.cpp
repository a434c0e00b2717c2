#include "tests/support/ui_support.h"

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// Edits reach only the library that they were made in, and results are shown only for what they were computed from.
class DataSafetyTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    const QString directory = temporaryDirectory / "people";
    const QString otherDirectory = temporaryDirectory / "others";
    const QString path = temporaryDirectory / "library.eigenfaces";
    const QString firstPhoto = temporaryDirectory.writeFile("first.png", encodeSyntheticPhoto(0, 20));
    const QString secondPhoto = temporaryDirectory.writeFile("second.png", encodeSyntheticPhoto(1, 20));
    const QString otherPeople = "Person 111:3, Person 112:3";

    static void refresh(AppDriver& app)
    {
        app.engine.refresh();
        app.waitUntilIdle();
    }

    static void saveAs(AppDriver& app, const QString& target)
    {
        app.trigger("Save Library As");
        app.submitPath(target);
        app.waitUntilIdle();
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        writeSyntheticPeople(directory, 3, 4);
        writeSyntheticDataset(otherDirectory, {.personCount = 2, .photoCount = 3, .firstPerson = firstPerson + 10});
    }

    void init() { createLibrary(path, *createSyntheticLibrary(3, 4), OverwritePolicy::Replace); }

    void saveAsWritesALibraryWhoseFileVanished()
    {
        for (const QString& target : {temporaryDirectory / "rescued.eigenfaces", path}) {
            init();
            AppDriver app({path});
            QVERIFY(QFile::remove(path));
            refresh(app);
            VERIFY_CONTAINS(app.getText("messageLabel"), "deleted or moved");
            VERIFY_CONTAINS(app.getText("libraryStatusLabel"), "Not saved");
            saveAs(app, target);
            QCOMPARE(readLibrary(target)->getFaceCount(), 12);
            VERIFY_CONTAINS(app.getText("libraryStatusLabel"), "All changes saved");
        }
    }

    void saveAsWritesALibraryWhoseFileIsDamaged()
    {
        AppDriver app({path});
        temporaryDirectory.writeFile("library.eigenfaces", readFile(path).left(40'000));
        saveAs(app, temporaryDirectory / "repaired.eigenfaces");
        QCOMPARE(readLibrary(temporaryDirectory / "repaired.eigenfaces")->getFaceCount(), 12);
    }

    void queuedEditSkipsTheNextLibrary()
    {
        AppDriver app({path});
        app.window.showPage(PageId::People);
        app.clickTile("personFaceTiles", 0);
        app.engine.openDirectory(otherDirectory);
        app.click("removeFacesButton");
        app.waitUntilIdle();
        QCOMPARE(formatPhotoCounts(app.getLibrary()), otherPeople);
        VERIFY_CONTAINS(app.getText("messageLabel"), "no longer open");
    }

    void openDialogSkipsTheNextLibrary()
    {
        AppDriver app({path});
        app.window.showPage(PageId::People);
        app.clickTile("personFaceTiles", 0);
        app.click("moveFacesButton");
        app.engine.openDirectory(otherDirectory);
        app.waitUntilIdle();
        app.submitName("Ada");
        app.waitUntilIdle();
        QCOMPARE(formatPhotoCounts(app.getLibrary()), otherPeople);
    }

    void undoHistoryEndsWhenTheFileIsReplaced()
    {
        for (const bool isRefreshed : {true, false}) {
            init();
            AppDriver app({path});
            app.engine.createEditor().renamePersons({getSyntheticName(0)}, "Ada");
            app.waitUntilIdle();
            QCOMPARE(runCli({"train", otherDirectory, "-o", path, "--replace"}).status, 0);
            if (isRefreshed)
                refresh(app);
            app.engine.createEditor().undo();
            app.waitUntilIdle();
            QCOMPARE(formatPhotoCounts(*readLibrary(path)), otherPeople);
            QCOMPARE(formatPhotoCounts(app.getLibrary()), otherPeople);
            QVERIFY(app.engine.getState().undoText.isEmpty());
        }
    }

    void undoHistorySurvivesAnExternalEdit()
    {
        AppDriver app({path});
        app.engine.createEditor().removePersons({getSyntheticName(0)});
        app.waitUntilIdle();
        commitToFile(path, {.added = createRecords(5, 1)});
        refresh(app);
        app.trigger("Undo");
        app.waitUntilIdle();
        QCOMPARE(readLibrary(path)->getFaceCount(), 13);
    }

    void doubleClickRemovesOnePerson()
    {
        AppDriver app({path});
        app.window.showPage(PageId::People);
        app.click("removePersonButton");
        app.waitUntilIdle();
        auto* button = app.find<QPushButton>("removePersonButton");
        QTest::mouseDClick(button, Qt::LeftButton);
        QTest::mouseRelease(button, Qt::LeftButton);
        app.waitUntilIdle();
        QCOMPARE(app.getLibrary().getGallery().personCount, 2);
    }

    void answerIsClearedUntilTheNextOneArrives()
    {
        AppDriver app({path});
        app.drop({firstPhoto});
        app.waitUntilIdle();
        QStringList shownAnswers;
        const auto recordAnswer = [&] { shownAnswers << app.getText("answerLabel"); };
        connect(&app.window.getSession(), &Session::photoChanged, &app.window, recordAnswer);
        connect(&app.engine, &Engine::documentChanged, &app.window, recordAnswer);
        app.drop({secondPhoto});
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), getSyntheticName(1));
        app.engine.createEditor().removePersons({getSyntheticName(1)});
        app.waitUntilIdle();
        QCOMPARE(shownAnswers, QStringList(2, "Identifying…"));
    }

    void resultsTableFollowsTheLibrary()
    {
        AppDriver app({path});
        app.drop({firstPhoto, secondPhoto});
        app.waitUntilIdle();
        app.engine.createEditor().renamePersons({getSyntheticName(1)}, "Bo");
        app.waitUntilIdle();
        QCOMPARE(app.find<QTableView>("resultsTable")->model()->index(1, 1).data().toString(), "Bo");
    }

    void closedResultsTableIgnoresAPendingUpdate()
    {
        AppDriver app({path});
        app.drop({firstPhoto, secondPhoto});
        app.waitUntilIdle();
        connect(
            &app.engine, &Engine::documentChanged, &app.window, [&] { app.click("closeTableButton"); },
            Qt::SingleShotConnection);
        app.engine.createEditor().renamePersons({getSyntheticName(1)}, "Bo");
        app.waitUntilIdle();
        QVERIFY(!app.find<QTableView>("resultsTable")->isVisible());
    }

    void stepsVerdictIsClearedWhenTheLibraryChanges()
    {
        AppDriver app({path});
        app.window.showPage(PageId::Explore);
        app.window.getSession().selectFaceAt(app.getLibrary().getFaceIndices(1).front());
        app.waitUntilIdle();
        VERIFY_CONTAINS(app.getText("step9Title"), getSyntheticName(1));
        QString pendingTitle;
        connect(
            &app.engine, &Engine::documentChanged, &app.window, [&] { pendingTitle = app.getText("step9Title"); },
            Qt::SingleShotConnection);
        app.engine.createEditor().renamePersons({getSyntheticName(1)}, "Bo");
        app.waitUntilIdle();
        QCOMPARE(pendingTitle, "9. Verdict");
        VERIFY_CONTAINS(app.getText("step9Title"), "Bo");
    }

    void evaluationIsMarkedOutOfDate()
    {
        AppDriver app({path});
        app.window.showPage(PageId::Evaluate);
        app.click("testDirectoryButton");
        app.submitPath(directory);
        app.waitUntilIdle();
        QVERIFY(!app.find<QLabel>("outdatedNote")->isVisible());
        app.engine.createEditor().changeSettings([](Settings& settings) { settings.componentCount = 3; });
        app.waitUntilIdle();
        QVERIFY(app.find<QLabel>("outdatedNote")->isVisible());
    }

    void removedPersonStaysOutOfReopenedDirectory()
    {
        {
            AppDriver app({directory});
            app.engine.createEditor().removePersons({getSyntheticName(0)});
            app.waitUntilIdle();
        }
        AppDriver app({directory}, AppDriver::SettingsPolicy::Keep);
        QCOMPARE(formatPhotoCounts(app.getLibrary()), "Person 102:4, Person 103:4");
        app.engine.createEditor().addDirectory(directory);
        app.waitUntilIdle();
        QCOMPARE(app.getLibrary().getFaceCount(), 12);
    }
};

const bool isDataSafetyTestRegistered = registerTest<DataSafetyTest>();

#include "data_safety_test.moc"
