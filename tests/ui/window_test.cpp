#include "core/image/synthetic_faces.h"
#include "core/workflows/sample.h"
#include "tests/support/ui_support.h"
#include "ui/pages/evaluate/confusion_view.h"
#include "ui/widgets/chart.h"

#include <QClipboard>
#include <QMimeData>
#include <QPainter>
#include <QProgressBar>
#include <QTableView>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// The main workflows, through the real window.
class WindowTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    const QString directory = temporaryDirectory / "people";
    const QString known = temporaryDirectory.writeFile("known.png", encodeSyntheticPhoto(1, 20));

    static void cancelOnceStarted(AppDriver& app)
    {
        QVERIFY(waitUntil([&] { return app.find<QProgressBar>("progressBar")->isVisible(); }));
        app.click("cancelButton");
        app.waitUntilIdle();
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        writeSyntheticPeople(directory, 6, 5);
        writeSyntheticPeople(temporaryDirectory / "many", 40, 15);
    }

    void startsOnSampleWithDemoProbes()
    {
        AppDriver app;
        QVERIFY(app.engine.getState().isSample() && QApplication::activeModalWidget() == nullptr);
        QCOMPARE(app.find<TileView>("eigenfaceTiles")->model()->rowCount(), app.getLibrary().getFaceCount());
        const std::vector<DemoProbe> photos = listDemoProbes();
        for (const int index : {0, 3}) {
            app.clickTile("demoProbeTiles", index);
            app.waitUntilIdle();
            QCOMPARE(app.getText("answerLabel"), index == 0 ? photos[0].person : "Unknown");
            QVERIFY(!app.find<QLabel>("enrolledWarning")->isVisible());
        }
    }

    void everyPageFitsASmallScreen()
    {
        AppDriver app;
        for (int page = 0; page <= static_cast<int>(PageId::Explore); ++page) {
            app.window.showPage(static_cast<PageId>(page));
            app.waitUntilIdle();
            QCOMPARE(app.window.size(), QSize(1280, 720));
        }
    }

    void opensDirectoryAndIdentifiesDroppedPhoto()
    {
        AppDriver app;
        app.trigger("Open Folder");
        app.submitPath(directory);
        app.waitUntilIdle();
        app.click("importButton");
        app.waitUntilIdle();
        VERIFY_CONTAINS(app.getText("messageLabel"), "Added 30 faces of 6 people");
        QCOMPARE(app.find<TileView>("eigenfaceTiles")->model()->rowCount(), 30);
        app.drop({known});
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), getSyntheticName(1));
        QCOMPARE(getElementCount(app.find<PhotoView>("photoView")->getBoxes()), 1);

        app.showTab("resultTabs", "All methods");
        app.waitUntilIdle();
        QCOMPARE(app.getText("textureAnswerLabel"), "texture: " + getSyntheticName(1));
        for (const Method method : getMethods())
            VERIFY_CONTAINS(app.getText(method->name + "AnswerLabel"), "Person 10");
        app.showTab("resultTabs", "Verify");
        app.waitUntilIdle();
        QCOMPARE(app.getText("verificationLabel"), "Yes");
        QTest::keyClick(app.find<QComboBox>("claimedPersonBox"), Qt::Key_Down);
        app.waitUntilIdle();
        QCOMPARE(app.getText("verificationLabel"), "No");

        app.showTab("resultTabs", "Answer");
        app.drop({directory + "/Person 103/1.png"});
        app.waitUntilIdle();
        QVERIFY(app.find<QLabel>("enrolledWarning")->isVisible());
    }

    void sliderAndChartSynchroniseComponentCount()
    {
        AppDriver app({directory});
        app.window.showPage(PageId::Rebuild);
        auto* chart = app.find<Chart>("varianceChart");
        app.slide("componentSlider", 0);
        QCOMPARE(app.getImage("reconstructionImage"), renderFace(app.window.getSession().getSpace().mean));
        VERIFY_CONTAINS(app.getText("libraryErrorLabel"), "100.0%");
        app.slide("componentSlider", 29);
        QCOMPARE_LE(computeMaxDifference(app.getImage("reconstructionImage"), app.getImage("originalImage")), 1);
        QCOMPARE(chart->getCursorX(), 29.0);
        QTest::mouseClick(chart, Qt::LeftButton, {}, chart->toWidget({4, 0.5}).toPoint());
        QCOMPARE(app.findSlider("componentSlider")->value(), 4);
        QCOMPARE_GT(computeMaxDifference(app.getImage("reconstructionImage"), app.getImage("originalImage")), 10);
        app.click("playButton");
        QVERIFY(waitUntil([&] { return app.findSlider("componentSlider")->value() == 1; }, 6000));
    }

    void invalidInputLeavesLibraryUnchanged()
    {
        AppDriver app({directory});
        const LibraryPtr before = app.engine.getState().library;
        createDirectory(temporaryDirectory / "empty");
        temporaryDirectory.writeFile("walls/a/1.png",
                                     encodeImage(toImage(cv::Mat(90, 90, CV_8U, cv::Scalar(99))), "png"));
        const std::vector<std::pair<QString, QString>> causes{
            {temporaryDirectory / "empty", "no photos"},
            {temporaryDirectory / "walls", "No faces"},
            {temporaryDirectory.writeFile("notes.eigenfaces", "These are not faces."), "not an Eigenfaces library"},
            {temporaryDirectory.writeFile("cut.png", encodeSyntheticPhoto(0, 0).left(900)),
             "cut.png: the PNG data is damaged"}};
        for (const auto& [path, cause] : causes) {
            if (path.endsWith("walls"))
                app.importDirectory(path);
            else
                app.drop({path});
            app.waitUntilIdle();
            VERIFY_CONTAINS(app.getText("messageLabel"), cause);
            QCOMPARE(app.engine.getState().library, before);
        }
    }

    void cancelLeavesLibraryUnchanged()
    {
        AppDriver app;
        app.importDirectory(temporaryDirectory / "many");
        cancelOnceStarted(app);
        VERIFY_CONTAINS(app.getText("messageLabel"), "Cancelled");
        QVERIFY(app.engine.getState().isSample());
        QVERIFY(QDir(getUntitledDirectory()).entryList({"many*"}).isEmpty());
    }

    void closesDuringTraining()
    {
        {
            AppDriver app;
            app.importDirectory(temporaryDirectory / "many");
            QVERIFY(waitUntil([&] { return app.find<QProgressBar>("progressBar")->isVisible(); }));
            QVERIFY(app.window.close());
        }
        QVERIFY(QDir(getUntitledDirectory()).entryList({"many*"}).isEmpty());
    }

    void restoresStateWithoutRefitting()
    {
        const QString path = temporaryDirectory / "kept.eigenfaces";
        {
            AppDriver app({directory});
            app.trigger("Save Library As");
            app.submitPath(path);
            app.waitUntilIdle();
            app.window.showPage(PageId::Rebuild);
            app.window.close();
        }
        const ModelCache stored(loadSampleCohort, readLibrary(path), {.file = path});
        stored.prepare();
        QVERIFY(!stored.hasUnsavedModels());
        const AppDriver app({}, AppDriver::SettingsPolicy::Keep);
        QCOMPARE(app.engine.getState().path, path);
        QVERIFY(app.window.getPage(PageId::Rebuild)->isVisible());
    }

    void acceptsImageDataAndRejectsRemoteUrls()
    {
        AppDriver app({directory});
        QMimeData drag;
        drag.setUrls({QUrl("https://example.invalid/face.png")});
        app.drop(drag);
        VERIFY_CONTAINS(app.getText("messageLabel"), "fetches nothing");
        drag.setImageData(QImage(known));
        app.drop(drag);
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), getSyntheticName(1));
        QGuiApplication::clipboard()->setImage(QImage::fromData(encodeSyntheticPhoto(4, 20)));
        app.trigger("Paste Photo");
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), getSyntheticName(4));
    }

    void manyPhotosGiveASortableTable()
    {
        AppDriver app({directory});
        app.drop({temporaryDirectory.writeFile("b.png", encodeSyntheticPhoto(0, 21)), known,
                  temporaryDirectory.writeFile("a.png", "broken")});
        app.waitUntilIdle();
        auto* table = app.find<QTableView>("resultsTable");
        table->sortByColumn(0, Qt::AscendingOrder);
        QCOMPARE(table->model()->rowCount(), 3);
        VERIFY_CONTAINS(table->model()->index(0, 1).data().toString(), "Unreadable");
        QCOMPARE(table->model()->index(1, 1).data().toString(), getSyntheticName(0));
        QCOMPARE(table->model()->index(2, 1).data().toString(), getSyntheticName(1));
    }

    void realVariantsAreTheSamePerson()
    {
        if (findTestData("photo-variants").isEmpty() || getDefaultDetector() != Detector::YuNet)
            QSKIP("Needs YuNet, and EIGENFACES_TEST_DATA set to a directory that holds photo-variants and pins-small.");
        AppDriver app({findTestData("pins-small")});
        app.window.showPage(PageId::Identify);
        app.drop({findTestData("photo-variants/same-person")});
        app.waitUntilIdle();
        const auto* table = app.find<QTableView>("resultsTable");
        QCOMPARE(table->model()->rowCount(), 21);
        for (const int row : makeIndices(21))
            QCOMPARE(table->model()->index(row, 1).data().toString(), "barack obama");
    }

    void peopleAreEditedAndEveryEditIsUndone()
    {
        AppDriver app;
        app.trigger("New Empty Library");
        app.window.showPage(PageId::People);
        app.waitUntilIdle();
        QStringList history{""};
        const auto verifyPhotoCounts = [&](const QString& expectedCounts) {
            app.waitUntilIdle();
            QCOMPARE(formatPhotoCounts(*readLibrary(app.engine.getState().path)), expectedCounts);
            history << expectedCounts;
        };
        app.drop({directory + "/Person 101/1.png", directory + "/Person 101/2.png", directory + "/Person 101/3.png"});
        app.submitName("<b>Ada</b>");
        verifyPhotoCounts("<b>Ada</b>:3");
        for (const QLabel* text : app.window.findChildren<QLabel*>())
            QCOMPARE(text->textFormat(), Qt::PlainText);
        app.clickTile("personFaceTiles", 0);
        app.click("moveFacesButton");
        app.submitName("Bo");
        verifyPhotoCounts("<b>Ada</b>:2, Bo:1");
        app.clickTile("personFaceTiles", 0);
        app.click("removeFacesButton");
        verifyPhotoCounts("<b>Ada</b>:1, Bo:1");
        app.click("renamePersonButton");
        app.submitName("Bo");
        verifyPhotoCounts("Bo:2");
        app.click("removePersonButton");
        verifyPhotoCounts("");
        for (history.removeLast(); !history.isEmpty(); history.removeLast()) {
            app.trigger("Undo");
            app.waitUntilIdle();
            QCOMPARE(formatPhotoCounts(*readLibrary(app.engine.getState().path)), history.back());
        }
    }

    void auditFlagsMislabelledPhoto()
    {
        AppDriver app({directory});
        app.engine.createEditor().addFaces(getSyntheticName(0), {getSyntheticFace(3, 20)});
        writeSyntheticDataset(
            temporaryDirectory / "varied",
            {.personCount = 6, .photoCount = 8, .firstPerson = firstPerson, .firstPhoto = 30, .shadowCount = 6});
        app.engine.createEditor().addDirectory(temporaryDirectory / "varied");
        app.window.showPage(PageId::People);
        app.waitUntilIdle();
        auto* people = app.find<QListView>("peopleList");
        people->setCurrentIndex(people->model()->index(0, 0));
        const QAbstractItemModel* tiles = app.find<TileView>("personFaceTiles")->model();
        const auto findFlaggedTiles = [&] {
            return tiles->match(tiles->index(0, 0), Qt::ToolTipRole, "Looks more like", -1, Qt::MatchContains);
        };
        QCOMPARE(findFlaggedTiles().size(), 1);
        VERIFY_CONTAINS(findFlaggedTiles().front().data(Qt::ToolTipRole).toString(),
                        "Looks more like " + getSyntheticName(3));
        app.clickTile("personFaceTiles", findFlaggedTiles().front().row());
        app.click("moveFacesButton");
        app.submitName(getSyntheticName(3));
        app.waitUntilIdle();
        QCOMPARE(app.getLibrary().getRecords()[app.getLibrary().findFaceIndex(*getSyntheticFace(3, 20))].person,
                 getSyntheticName(3));
        QVERIFY(findFlaggedTiles().isEmpty());
    }

    void enrolsFromResultAndFromGroupPhoto()
    {
        cv::Mat pair;
        cv::hconcat(generateSyntheticFace(firstPerson + 30, 0), generateSyntheticFace(firstPerson + 31, 0), pair);
        const QString group = temporaryDirectory.writeFile("group.png", encodeImage(toImage(pair), "png"));
        AppDriver app;
        app.drop({group});
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), "Unknown");
        app.click("nameFaceButton");
        app.submitName("O'Brien");
        app.waitUntilIdle();
        QCOMPARE(app.getText("answerLabel"), "O'Brien");
        QVERIFY(app.engine.getState().isUntitled() && readLibrary(getSamplePath())->findPersonIndex("O'Brien") < 0);

        app.engine.createEditor().addPhotos("李雷", {{group}});
        app.waitUntilIdle();
        app.clickTile("faceChoiceTiles", 1);
        app.findOpenDialog()->accept();
        app.waitUntilIdle();
        const Library& library = app.getLibrary();
        QCOMPARE(library.getFaceCount() - readLibrary(getSamplePath())->getFaceCount(), 2);
        QCOMPARE(library.getRecords().back().person, "李雷");
    }

    void sidePanelGrowsWithWindow()
    {
        AppDriver app;
        app.window.showPage(PageId::People);
        app.waitUntilIdle();
        const QWidget* list = app.find<QWidget>("peopleList");
        const int defaultWidth = list->width();
        app.window.resize(1920, 1080);
        QTRY_VERIFY(list->width() > defaultWidth + 100);
        app.window.resize(1280, 720);
        QTRY_COMPARE(list->width(), defaultWidth);
    }

    void faceChoiceOmitsFacesThatCannotBeEnrolled()
    {
        if (getDefaultDetector() != Detector::YuNet)
            QSKIP("The Haar cascades do not find faces this small.");
        cv::Mat scene(240, 400, CV_8UC3, cv::Scalar::all(128));
        for (const auto& [person, faceHeight, left] : {std::tuple(0, 58.0, 60), {1, 25.0, 280}}) {
            const double scale = faceHeight / getSyntheticFace(firstPerson + person, 0)->detection.box.height;
            cv::Mat portrait;
            cv::resize(generateSyntheticFace(firstPerson + person, 0), portrait, {}, scale, scale, cv::INTER_AREA);
            portrait.copyTo(scene(cv::Rect({left, 50}, portrait.size())));
        }
        const QString photo = temporaryDirectory.writeFile("near-and-far.png", encodeImage(toImage(scene), "png"));
        QCOMPARE(getElementCount(getValueOrThrow(extractFaces({photo}, {})).faces), 2);
        AppDriver app;
        app.engine.createEditor().addPhotos("Ada", {{photo}});
        app.waitUntilIdle();
        QCOMPARE(app.find<TileView>("faceChoiceTiles")->model()->rowCount(), 1);
    }

    void showsStoredEigenfacesBeforeLargeLibraryIsRead()
    {
        std::vector<FaceRecord> records;
        for (const int index : makeIndices(5000)) {
            Face face = *getSyntheticFace(firstPerson + index % 2, index % 6);
            face.photoHash = computeContentHash(QByteArray::number(index));
            records.push_back({0, getSyntheticName(firstPerson + index % 2), std::make_shared<Face>(face)});
        }
        const Settings settings{.method = getBaselineMethod(), .pixels = {.side = 16}};
        const LibraryPtr library = applyEdit(Library({settings, {}}), {.added = records}).library;
        const QString path = temporaryDirectory / "large.eigenfaces";
        createLibrary(path, *library, OverwritePolicy::Refuse);
        QVERIFY(!readSpacePreview(path));
        const ModelCache models({}, library, {.file = path});
        const int componentCount = models.getEigenspace()->getComponentCount();
        models.store();
        {
            Engine engine;
            MainWindow window(engine);
            const QAbstractItemModel* tiles = window.findChild<TileView*>("eigenfaceTiles")->model();
            int tileCount = 0;
            connect(
                &engine, &Engine::documentChanged, this, [&] { tileCount = tiles->rowCount(); },
                Qt::SingleShotConnection);
            window.start({path});
            QVERIFY(waitUntil([&] { return window.getSession().hasSpace() && engine.isIdle(); }));
            QCOMPARE(tileCount, 1 + componentCount);
        }
        commitToFile(path, {.removed = {1}});
        QVERIFY(!readSpacePreview(path));
    }

    void evaluatesExportsAndAdoptsTheBestK()
    {
        AppDriver app;
        app.window.showPage(PageId::Evaluate);
        app.click("holdoutButton");
        app.waitUntilIdle();
        const auto* methods = app.find<QTableView>("methodAccuracyTable");
        QCOMPARE(methods->model()->rowCount(), getElementCount(getMethods()));
        QCOMPARE_GT(methods->model()->index(0, 1).data(Qt::UserRole).toDouble(), 0.9);
        app.click("exportReportButton");
        app.submitPath(temporaryDirectory / "report.csv");
        VERIFY_CONTAINS(QString::fromUtf8(readFile(temporaryDirectory / "report.csv")), "accuracy_by_components");

        app.showTab("reportTabs", "Mistakes");
        auto* confusion = app.find<ConfusionView>("confusionView");
        const QAbstractItemModel* photos = app.find<TileView>("probeTiles")->model();
        int person = 0;
        do { // Someone whose photos are all near-copies has none to test.
            ++person;
            QTest::mouseClick(confusion, Qt::LeftButton, {},
                              confusion->getCellRect({person, person}).center().toPoint());
        } while (photos->rowCount() == 0 && person < 8);
        VERIFY_CONTAINS(photos->index(0, 0).data().toString(), QString("as Person %1").arg(person + 1));

        app.showTab("reportTabs", "Choosing K");
        const auto* sweep = app.find<Chart>("sweepChart");
        for (const QString name : {"sweep.svg", "sweep.png"}) {
            sweep->actions().back()->trigger();
            app.submitPath(temporaryDirectory / name);
            QVERIFY(!QImage(temporaryDirectory / name).isNull());
        }
        app.click("applyBestKButton");
        app.waitUntilIdle();
        QCOMPARE(app.getLibrary().getSettings().componentCount, qRound(sweep->getCursorX().value_or(0)));
    }
};

const bool isWindowTestRegistered = registerTest<WindowTest>();

#include "window_test.moc"
