#include "core/subspace/subspace_operations.h"
#include "core/workflows/sample.h"
#include "tests/support/ui_support.h"
#include "ui/explore/scatter_view.h"
#include "ui/explore/weight_list.h"

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// Each tool of the Explore page, on the sample. The maths is checked on the images that the user sees.
class ExploreTest : public QObject {
    Q_OBJECT

    static constexpr int componentCount = 30;
    TemporaryDirectory temporaryDirectory;
    std::unique_ptr<AppDriver> app;

    [[nodiscard]] Session& getSession() const { return app->window.getSession(); }
    [[nodiscard]] const Eigenspace& getSpace() const { return getSession().getSpace(); }

    [[nodiscard]] QImage renderReconstruction(int row) const
    {
        return renderFace(getSpace().reconstructPixels(getSpace().weights.row(row).head(componentCount)));
    }

    void loadPhoto(const QString& photo) const
    {
        app->drop({photo});
        app->waitUntilIdle();
    }

    [[nodiscard]] QImage copyTile(const QString& view, int index) const
    {
        auto* tiles = app->find<TileView>(view);
        tiles->select(index);
        tiles->actions().front()->trigger();
        return QGuiApplication::clipboard()->image();
    }

private slots:
    void initTestCase()
    {
        AppDriver::prepareProgram();
        app = std::make_unique<AppDriver>();
        app->window.showPage(PageId::Explore);
    }

    void cleanupTestCase() { app.reset(); }

    void init()
    {
        app->slide("componentSlider", componentCount);
        getSession().selectFaceAt(0);
    }

    void stepsShowVerdictForFaceAndNonFace()
    {
        app->showTab("toolTabs", "Every step");
        app->waitUntilIdle();
        QCOMPARE(app->getText("step9Title"), "9. Person 1");
        loadPhoto(listDemoProbes().front().path);
        VERIFY_CONTAINS(app->getText("step9Title"), "Person 1");
        QCOMPARE(app->getImage("step4Image"), renderFace(getSession().getProjectedFace().pixels));
        cv::Mat blocks(12, 12, CV_8U);
        cv::RNG(1).fill(blocks, cv::RNG::UNIFORM, 0, 256);
        loadPhoto(temporaryDirectory.writeFile("blocks.png", encodeImage(toImage(blocks).scaled(96, 96), "png")));
        QCOMPARE(app->getText("step9Title"), "9. Not a face");
    }

    void editingMovesAlongOneEigenfaceAndIsUndone()
    {
        app->showTab("toolTabs", "Edit");
        app->click("resetToMeanButton");
        QCOMPARE(app->getImage("editedImage"), renderFace(getSpace().mean));
        auto* sliders = app->find<WeightList>("weightList");
        QTest::keyClick(sliders, Qt::Key_Down);
        for (int press = 0; press < 4; ++press)
            QTest::keyClick(sliders, Qt::Key_Right);
        QCOMPARE_LE(computeMaxDifference(app->getImage("editedImage"), renderFace(displaceMeanFace(getSpace(), 1, 1))),
                    1);
        for (int press = 0; press < 5; ++press)
            app->click("undoWeightsButton");
        QCOMPARE_LE(computeMaxDifference(app->getImage("editedImage"), renderReconstruction(0)), 1);
    }

    void generatedFacesHaveTheFittedVariances()
    {
        app->showTab("toolTabs", "Generate");
        app->slide("spreadSlider", 50); // Further out, pixels are clipped.
        Matrix weights;
        for (const int seed : makeIndices(12)) {
            app->find<QSpinBox>("randomSeedBox")->setValue(seed);
            for (const int index : makeIndices(app->find<TileView>("randomFaceTiles")->model()->rowCount()))
                appendRows(
                    weights,
                    getSpace().project(extractPixels(copyTile("randomFaceTiles", index))).leftCols(componentCount));
        }
        const RowVector ratios =
            weights.cwiseAbs2().colwise().mean().cwiseQuotient(getSpace().variances.head(componentCount)) * 4;
        QVERIFY(ratios.minCoeff() > 0.7F && ratios.maxCoeff() < 1.3F && std::abs(ratios.mean() - 1) < 0.06F);

        app->slide("caricatureSlider", 0);
        QCOMPARE(extractPixels(copyTile("averageFaceTiles", 0)), extractPixels(renderFace(getSpace().mean)));
    }

    void morphEndpointsEqualReconstructions()
    {
        app->showTab("toolTabs", "Morph");
        app->slide("morphSlider", 0);
        QCOMPARE_LE(computeMaxDifference(app->getImage("morphImage"), renderReconstruction(0)), 1);
        app->slide("morphSlider", 100);
        QCOMPARE_LE(computeMaxDifference(app->getImage("morphImage"),
                                         renderReconstruction(app->getLibrary().getFaceCount() - 1)),
                    1);
        app->click("exportFramesButton");
        app->submitPath(temporaryDirectory.getPath());
        app->waitUntilIdle();
        const QFileInfoList frames = QDir(temporaryDirectory / "morph").entryInfoList(QDir::Files);
        QCOMPARE(frames.size(), 31);
        QVERIFY(!QImage(frames.back().filePath()).isNull());
    }

    void mapSelectsAndSynthesisesFaces()
    {
        app->showTab("toolTabs", "Map");
        auto* map = app->find<ScatterView>("scatterView");
        const int outermost = findExtremeFaces(getSpace().weights, 0, 1).second.front();
        const QPointF coordinates(getSpace().weights(outermost, 0), getSpace().weights(outermost, 1));
        QTest::mouseClick(map, Qt::LeftButton, {}, map->toWidget(coordinates).toPoint());
        QCOMPARE(getSession().getFaceIndex(), outermost);

        const QPointF beyond(1.08 * coordinates.x(), 0);
        QTest::mouseClick(map, Qt::LeftButton, {}, map->toWidget(beyond).toPoint());
        const RowVector weights{{static_cast<float>(beyond.x()), 0}};
        QCOMPARE_LE(
            computeMaxDifference(app->getImage("markerImage"), renderFace(getSpace().reconstructPixels(weights))), 2);

        const QImage onEigenfaces = map->grab().toImage();
        app->find<QComboBox>("axesKindBox")->setCurrentIndex(1);
        app->waitUntilIdle();
        QCOMPARE(app->find<QSpinBox>("xAxisBox")->maximum(), app->getLibrary().getGallery().personCount - 1);
        QVERIFY(map->grab().toImage() != onEigenfaces);
    }

    void higherBitDepthReducesError()
    {
        app->showTab("toolTabs", "Compress");
        const auto measureError = [&](int bits) {
            app->slide("bitDepthSlider", bits);
            return computeMaxDifference(app->getImage("weightCodecImage"), renderReconstruction(0));
        };
        QCOMPARE_GT(measureError(2), 10);
        QCOMPARE_LE(measureError(8), 3);
        VERIFY_CONTAINS(app->find<ImageView>("jpegImage")->accessibleDescription(), "bytes");
    }

    void inpaintingBeatsMeanFillOnUnseenFaces()
    {
        app->showTab("toolTabs", "Repair");
        app->click("maskEyesButton");
        float inpaintingError = 0;
        float meanFillError = 0;
        for (const DemoProbe& photo : subsampleEvenly(listDemoProbes(), 6)) {
            loadPhoto(photo.path);
            inpaintingError += computeReconstructionError(getSession().getProjectedFace().pixels,
                                                          extractPixels(app->getImage("inpaintedImage")))
                                   .mse;
            meanFillError += computeReconstructionError(getSession().getProjectedFace().pixels,
                                                        extractPixels(app->getImage("meanFilledImage")))
                                 .mse;
        }
        QCOMPARE_LT(inpaintingError, 0.9F * meanFillError);

        app->click("clearMaskButton");
        const QImage unmasked = app->getImage("inpaintedImage");
        QTest::mouseClick(app->find<ImageView>("maskEditor"), Qt::LeftButton);
        QVERIFY(app->getImage("inpaintedImage") != unmasked);
    }

    void finderDetectsAndExportsFace()
    {
        app->showTab("toolTabs", "Find faces");
        loadPhoto(temporaryDirectory.writeFile("portrait.png", encodeSyntheticPhoto(0, 0)));
        app->find<QDoubleSpinBox>("faceCountBox")->setValue(1);
        app->waitUntilIdle();
        VERIFY_CONTAINS(app->getText("finderSummary"), "Face space (solid): 1 face");
        QVERIFY(app->find<PhotoView>("finderView")->getBoxes().front().rect.contains(64, 80));
        app->click("exportCropsButton");
        app->submitPath(temporaryDirectory.getPath());
        app->waitUntilIdle();
        QVERIFY(!QImage(temporaryDirectory / "faces/face-1.png").isNull());
    }

    void exportsTheArraysOfTheSpaceOnScreen()
    {
        app->trigger("Export Eigenfaces");
        app->submitPath(temporaryDirectory.getPath());
        app->waitUntilIdle();
        const auto toBytes = [](const MatrixView& values) {
            return QByteArray(reinterpret_cast<const char*>(values.data()), values.size() * 4);
        };
        QVERIFY(readFile(temporaryDirectory / "eigenfaces/mean.npy").endsWith(toBytes(getSpace().mean)));
        QVERIFY(readFile(temporaryDirectory / "eigenfaces/eigenfaces.npy").endsWith(toBytes(getSpace().basis)));
    }

    void settingsRefitAtAnotherSize()
    {
        app->showTab("toolTabs", "Edit");
        app->click("settingsButton");
        app->find<QSpinBox>("faceSizeBox")->setValue(32);
        app->findOpenDialog()->accept();
        app->waitUntilIdle();
        QCOMPARE(app->getImage("editedImage").size(), QSize(32, 32));
    }
};

const bool isExploreTestRegistered = registerTest<ExploreTest>();

#include "explore_test.moc"
