#include "tests/support/ui_support.h"
#include "ui/explore/point_plane.h"
#include "ui/widgets/chart.h"

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// The experiments of docs/experiments.md, in the real window.
class AssignmentTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;
    std::unique_ptr<AppDriver> app;

    void showTool(const QString& title) const
    {
        app->window.showPage(PageId::Explore);
        app->showTab("toolTabs", title);
        app->waitUntilIdle();
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        writeSyntheticPeople(temporaryDirectory / "people", 6, 5);
        app = std::make_unique<AppDriver>(QStringList{temporaryDirectory / "people"});
    }

    void cleanupTestCase() { app.reset(); }

    void galleriesExportAsFigures()
    {
        app->click("exportFigureButton");
        app->submitPath(temporaryDirectory / "eigenfaces.svg");
        VERIFY_CONTAINS(QString::fromUtf8(readFile(temporaryDirectory / "eigenfaces.svg")), "first 15 eigenfaces");
        app->find<QComboBox>("galleryKindBox")->setCurrentText("Fisherfaces");
        app->waitUntilIdle();
        QCOMPARE(app->find<TileView>("eigenfaceTiles")->model()->rowCount(), 1 + 5);
    }

    void componentCountCanBeTypedAndStepped()
    {
        app->window.showPage(PageId::Rebuild);
        app->find<QSpinBox>("componentSliderBox")->setValue(12);
        QCOMPARE(app->findSlider("componentSlider")->value(), 12);
        app->window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&app->window));
        app->window.findChild<QListWidget*>()->setFocus();
        QTest::keyClick(app->window.windowHandle(), Qt::Key_Right);
        QCOMPARE(app->find<QSpinBox>("componentSliderBox")->value(), 13);
        app->find<QComboBox>("varianceChartKindBox")->setCurrentIndex(1);
        QCOMPARE(app->find<Chart>("varianceChart")->getPlot().series[0].points[0].y(),
                 std::log10(app->window.getSession().getSpace().variances[0]));
    }

    void draggingPointMovesMean()
    {
        showTool("How PCA works");
        auto* plane = app->find<PointPlane>("pointPlane");
        const QString before = app->getText("planeStep1Label");
        const float meanBefore = plane->getPca().mean[0];
        QTest::mousePress(plane, Qt::LeftButton, {}, plane->getPointPosition(0).toPoint());
        QTest::mouseMove(plane, plane->rect().center());
        QTest::mouseRelease(plane, Qt::LeftButton, {}, plane->rect().center());
        QCOMPARE_GT(plane->getPca().mean[0], meanBefore);
        QCOMPARE_NE(app->getText("planeStep1Label"), before);
        VERIFY_CONTAINS(app->getText("libraryStep1Label"), "30 faces");
    }

    void faceThresholdDecides()
    {
        showTool("Project");
        app->slide("componentSlider", 5);
        app->waitUntilIdle();
        QCOMPARE(app->getText("isFaceLabel"), "A face");
        app->slide("faceThresholdSlider", 1);
        QCOMPARE(app->getText("isFaceLabel"), "Not a face");
        app->click("copyWeightsButton");
        QCOMPARE(QGuiApplication::clipboard()->text().split(", ").size(), 5);
    }

    void pairThresholdDecides()
    {
        showTool("Pairs");
        app->window.getSession().selectFaceAt(10);
        app->find<QSpinBox>("pairThresholdBox")->setValue(0);
        QCOMPARE(app->getText("pairVerdictLabel"), "Different people");
        VERIFY_CONTAINS(app->getText("pairCountsLabel"), "False negatives: 60");
        app->find<QSpinBox>("pairThresholdBox")->setValue(100'000'000);
        QCOMPARE(app->getText("pairVerdictLabel"), "Same person");
        VERIFY_CONTAINS(app->getText("pairCountsLabel"), "False positives: 375");
    }

    void ladderUsesTestDirectory()
    {
        app->window.showPage(PageId::Evaluate);
        app->click("testDirectoryButton");
        app->submitPath(temporaryDirectory / "people");
        app->waitUntilIdle();
        QVERIFY(app->find<QLabel>("overlapWarning")->isVisible());
        VERIFY_CONTAINS(app->getText("evaluationHeadline"), "Of 30 photos");
        app->click("ladderButton");
        app->waitUntilIdle();
        QVERIFY(app->find<Chart>("ladderChart")->isVisible());
        QCOMPARE(app->find<Chart>("ladderChart")->getPlot().categories.back(), getMethods().back()->name);
    }
};

const bool isAssignmentTestRegistered = registerTest<AssignmentTest>();

#include "assignment_test.moc"
