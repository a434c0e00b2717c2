#include "core/library/labelling.h"
#include "tests/support/ui_support.h"

#include <QApplication>
#include <QClipboard>
#include <QCompleter>
#include <QDir>
#include <QFile>
#include <QLineEdit>
#include <QRadioButton>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// From a directory of photos to named people, in the real window.
class AlbumWindowTest : public QObject {
    Q_OBJECT

    TemporaryDirectory directory;
    const QString path = directory / "album.eigenfaces";

    static void pressKey(AppDriver& app, Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        app.waitUntilIdle();
    }

    static void showPeople(AppDriver& app)
    {
        app.window.showPage(PageId::People);
        QApplication::setActiveWindow(&app.window);
        app.waitUntilIdle();
    }

    static QString formatGroupSizes(const AppDriver& app)
    {
        QStringList sizes;
        for (const FaceGroup& group : listGroups(app.getLibrary()))
            sizes << QString::number(group.faceIds.size());
        return sizes.join(' ');
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        writeSyntheticPeople(directory / "people", 2, 3);
    }

    /// Three groups, of 4, 3 and 2 faces.
    void init()
    {
        Edit edit;
        for (int group = 1; group <= 3; ++group) {
            for (FaceRecord& record : createRecords(group + 10, 5 - group)) {
                record.setLabel({{}, FaceState::Unnamed, ClusterAssignment{group}});
                edit.added.push_back(record);
            }
        }
        createLibrary(path, *applyEdit(Library({{.method = getTextureMethod(), .pixels = {}}, {}}), edit).library,
                      OverwritePolicy::Replace);
    }

    void albumIsPreviewedScannedBrowsedAndUndone()
    {
        AppDriver app;
        app.drop({directory / "people"});
        app.waitUntilIdle();
        QVERIFY(app.engine.getState().isSample() && app.find<QRadioButton>("foldersLayoutButton")->isChecked());
        VERIFY_CONTAINS(app.getText("importSummaryLabel"), "6 photos of 2 people");
        QCOMPARE(app.find<TileView>("importSampleTiles")->model()->rowCount(), 6);
        app.click("albumLayoutButton");
        app.click("importButton");
        app.waitUntilIdle();
        QVERIFY(app.getLibrary().isEmpty() && app.getLibrary().getTotalFaceCount() == 6);
        QVERIFY(app.find<QLineEdit>("groupNameEdit")->isVisible());
        app.window.showPage(PageId::Eigenfaces);
        QCOMPARE(app.find<TileView>("eigenfaceTiles")->model()->rowCount(), 6);

        showPeople(app);
        app.trigger("Undo Scan album");
        app.waitUntilIdle();
        QVERIFY(app.find<QWidget>("peopleEmptyState")->isVisible());
        app.trigger("Open the Sample");
        app.waitUntilIdle();
        QCOMPARE(listLibraryPaths({}), QStringList());
    }

    void dropOnPeopleAddsToTheOpenLibrary()
    {
        AppDriver app({path});
        showPeople(app);
        app.importDirectory(directory / "people/Person 101");
        app.waitUntilIdle();
        QCOMPARE(app.engine.getState().path, path);
        QCOMPARE(app.getLibrary().getTotalFaceCount(), 12);
    }

    void groupsAreNamedByKeyboardWithoutWaiting()
    {
        AppDriver app({path});
        showPeople(app);
        for (const QString name : {"Ada", "Bo"}) {
            QTest::keyClicks(QApplication::focusWidget(), name);
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
        }
        app.waitUntilIdle();
        QCOMPARE(formatPhotoCounts(*readLibrary(path)), "Ada:4, Bo:3");
        pressKey(app, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(formatPhotoCounts(*readLibrary(path)), "Ada:4");

        auto* nameEdit = app.find<QLineEdit>("groupNameEdit");
        QTest::keyClicks(nameEdit, "ada");
        QCOMPARE(nameEdit->completer()->currentCompletion(), "Ada");
        QTest::keyClick(nameEdit->completer()->popup(), Qt::Key_Return);
        app.waitUntilIdle();
        QCOMPARE(formatPhotoCounts(app.getLibrary()), "Ada:6");
        QCOMPARE(nameEdit->text(), "");
    }

    void groupsAreMergedSplitAndIgnored()
    {
        AppDriver app({path});
        showPeople(app);
        pressKey(app, Qt::Key_Down, Qt::ShiftModifier);
        pressKey(app, Qt::Key_G, Qt::ControlModifier);
        QCOMPARE(formatGroupSizes(app), "7 2");
        app.clickTile("groupFaceTiles", 0);
        pressKey(app, Qt::Key_Right, Qt::ShiftModifier);
        pressKey(app, Qt::Key_T, Qt::ControlModifier);
        QCOMPARE(formatGroupSizes(app), "5 2 2");
        app.clickTile("groupFaceTiles", 0);
        pressKey(app, Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(formatGroupSizes(app), "4 2 2");
        pressKey(app, Qt::Key_J, Qt::ControlModifier);
        QCOMPARE(formatGroupSizes(app), "2 2");
        for (int step = 0; step < 4; ++step)
            pressKey(app, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(formatGroupSizes(app), "4 3 2");
    }

    void suggestionsAreRejectedAndConfirmed()
    {
        commitToFile(path, createRelabelEdit({1}, "Ada"));
        AppDriver app({path});
        showPeople(app);
        app.showTab("peopleTabs", "Named");
        app.find<QTabWidget>("personTabs")->setCurrentIndex(1);
        const QAbstractItemModel* tiles = app.find<TileView>("suggestionTiles")->model();
        const int suggestedCount = tiles->rowCount();
        QCOMPARE_GE(suggestedCount, 2);
        app.clickTile("suggestionTiles", 0);
        app.click("rejectSuggestionsButton", "Reject 1");
        app.waitUntilIdle();
        QCOMPARE(tiles->rowCount(), suggestedCount - 1);
        app.click("confirmSuggestionsButton", "Confirm all");
        app.waitUntilIdle();
        QCOMPARE(readLibrary(path)->getFaceCount(), suggestedCount);
    }

    void photosOfPeopleTogetherOpenAndExport()
    {
        cv::Mat pair;
        cv::hconcat(generateSyntheticFace(firstPerson, 9), generateSyntheticFace(firstPerson + 1, 9), pair);
        directory.writeFile("together/1.png", encodeImage(toImage(pair), "png"));
        directory.writeFile("together/2.png", encodeSyntheticPhoto(0, 1));
        QCOMPARE(runCli({"scan", path, directory / "together"}).status, 0);
        commitToFile(path, {.relabelled = {{10, {"Ada"}}, {11, {"Bo"}}, {12, {"Ada"}}}});
        AppDriver app({path});
        showPeople(app);
        app.showTab("peopleTabs", "Named");
        app.showTab("personTabs", "Photos");
        auto* photos = app.find<TileView>("photoTiles");
        QCOMPARE(photos->model()->rowCount(), 2);
        QTest::keyClick(app.find<QListView>("peopleList"), Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(photos->model()->rowCount(), 1);
        app.click("exportCopiesButton");
        app.submitPath(directory.getPath());
        app.waitUntilIdle();
        QCOMPARE(QDir(directory / "Ada and Bo").entryList(QDir::Files), (QStringList{"1.png", "1.png.xmp"}));
        app.clickTile("photoTiles", 0);
        QTest::keyClick(photos, Qt::Key_Return);
        app.waitUntilIdle();
        QCOMPARE(app.find<PhotoView>("albumPhotoView")->getBoxes().back().text, "Bo");
        app.findOpenDialog()->reject();

        app.find<QLineEdit>("peopleSearchEdit")->setText("bO");
        QCOMPARE(app.find<QListView>("peopleList")->model()->rowCount(), 1);
    }

    void resultsTableFiltersConfirmsAndExports()
    {
        AppDriver app({directory / "people"});
        app.drop({directory.writeFile("probes/=a.png", encodeSyntheticPhoto(0, 20)),
                  directory.writeFile("probes/b.png", encodeSyntheticPhoto(1, 20))});
        app.window.getSession().setIdentifyOptions({.alwaysNames = true});
        app.waitUntilIdle();
        const QAbstractItemModel* rows = app.find<QTableView>("resultsTable")->model();
        app.click("rejectRowsButton");
        QCOMPARE(rows->index(0, 1).data().toString(), "Not " + getSyntheticName(0));
        app.click("copyRowsButton");
        QVERIFY(QGuiApplication::clipboard()->text().startsWith("'=a.png\tNot "));
        app.find<QLineEdit>("resultsFilterEdit")->setText("B.PNG");
        QCOMPARE(rows->rowCount(), 1);
        app.click("exportRowsButton");
        app.submitPath(directory / "rows.csv");
        QCOMPARE(readFile(directory / "rows.csv").count('\n'), 2);
        app.find<QTableView>("resultsTable")->selectAll();
        app.click("confirmRowsButton");
        app.waitUntilIdle();
        QCOMPARE(formatPhotoCounts(app.getLibrary()), "Person 101:3, Person 102:4");
    }

    void librariesAreListedRenamedAndDeleted()
    {
        commitToFile(path, createRelabelEdit({1}, getSyntheticName(0)));
        AppDriver app({path});
        app.engine.openDirectory(directory / "people");
        showPeople(app);
        app.click("removePersonButton");
        app.waitUntilIdle();
        VERIFY_CONTAINS(app.getText("messageLabel"), "still holds Person 101: album");

        app.trigger("Libraries");
        app.waitUntilIdle();
        QDialog* list = app.findOpenDialog();
        QCOMPARE(app.find<QTableView>("librariesTable")->model()->rowCount(), 2);
        app.click("renameLibraryButton");
        list->findChild<QComboBox*>()->setCurrentText("Family");
        list->findChild<QDialog*>()->accept();
        app.waitUntilIdle();
        QCOMPARE(app.engine.getState().getTitle(), "Family");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        app.click("deleteLibraryButton");
        list->findChild<QDialog*>()->accept();
        app.waitUntilIdle();
        QVERIFY(app.engine.getState().isSample() && listLibraryPaths({}).isEmpty() && QFile::exists(path));
    }
};

const bool isAlbumWindowTestRegistered = registerTest<AlbumWindowTest>();

#include "album_window_test.moc"
