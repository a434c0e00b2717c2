#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/image/photo.h"
#include "core/image/synthetic_faces.h"
#include "core/subspace/finder/cells.h"
#include "core/subspace/finder/eigen_finder.h"
#include "core/subspace/finder/finder_model.h"
#include "core/subspace/finder/synthetic_negatives.h"
#include "tests/support/core_support.h"

#include <QTest>

#include <opencv2/imgproc.hpp>

using namespace ef;
using namespace ef::test;

class FinderTest : public QObject {
    Q_OBJECT

    const cv::Rect smallFace{30, 40, 64, 80};
    const cv::Rect largeFace{150, 90, 160, 200};
    cv::Mat scene;

    static bool matchesPortrait(const Detection& face, const cv::Rect& portrait)
    {
        return computeIntersectionOverMinimum(face.box, portrait) > 0.8F &&
               face.box.width > 0.35F * static_cast<float>(portrait.width);
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        cv::RNG random(7);
        scene = generateNegativeScene(random, 320, {cv::Mat(96, 96, CV_8U, cv::Scalar(90))});
        cv::resize(toGrey(generateSyntheticFace(101, 0)), scene(smallFace), smallFace.size(), 0, 0, cv::INTER_AREA);
        cv::resize(toGrey(generateSyntheticFace(102, 0)), scene(largeFace), largeFace.size());
    }

    void findsFacesOfTwoSizes()
    {
        const std::vector<Detection> faces = findByEigenfaces(scene).faces;
        QCOMPARE(getElementCount(faces), 2);
        for (const cv::Rect& portrait : {smallFace, largeFace})
            QVERIFY(std::ranges::any_of(faces, [&](const Detection& face) { return matchesPortrait(face, portrait); }));
    }

    void returnsRequestedFaceCount()
    {
        const std::vector<Detection> faces = findByEigenfaces(scene, {.faceCount = 6}).faces;
        QCOMPARE(getElementCount(faces), 6);
        QVERIFY(std::ranges::is_sorted(faces, std::greater(), &Detection::score));
        QVERIFY(faces.front().score <= 1 && faces.back().score >= 0);
    }

    void scaleRangeSelectsFaceSize()
    {
        QVERIFY(matchesPortrait(findByEigenfaces(scene, {.maxScale = 0.4, .faceCount = 1}).faces.at(0), largeFace));
        QVERIFY(matchesPortrait(findByEigenfaces(scene, {.minScale = 0.55, .faceCount = 1}).faces.at(0), smallFace));
        QVERIFY(findByEigenfaces(scene, {.minScale = 1, .maxScale = 0.5, .faceCount = 1}).faces.empty());
    }

    void heatMapPeaksOnBestFace()
    {
        const FinderResult result = findByEigenfaces(scene, {.maxScale = 0.4, .faceCount = 1});
        QCOMPARE(result.heatMap.type(), CV_8U);
        cv::Point peak;
        cv::minMaxLoc(result.heatMap, nullptr, nullptr, nullptr, &peak);
        QVERIFY(result.faces.at(0).box.contains(peak * scene.cols / result.heatMap.cols));
    }

    void resultIsIndependentOfThreadCount()
    {
        const FinderResult parallel = findByEigenfaces(scene, {.faceCount = 1});
        setThreadCount(1);
        const FinderResult serial = findByEigenfaces(scene, {.faceCount = 1});
        setThreadCount();
        QVERIFY(serial.faces.at(0).box == parallel.faces.at(0).box);
        QCOMPARE(cv::norm(serial.heatMap, parallel.heatMap), 0.0);
    }

    void blankAndTinyImagesHaveNoFaces()
    {
        QVERIFY(findByEigenfaces({}).faces.empty());
        for (const cv::Size size : {cv::Size(1, 1), {19, 19}, {33, 21}, {2800, 1}, {20, 900}, {201, 151}}) {
            for (const int greyLevel : {0, 128, 255}) {
                const FinderResult result = findByEigenfaces(cv::Mat(size, CV_8UC3, cv::Scalar::all(greyLevel)));
                QVERIFY(result.faces.empty());
                QVERIFY(!result.heatMap.empty());
            }
        }
    }

    void supportsCancellation()
    {
        QVERIFY_THROWS_EXCEPTION(Cancelled, findByEigenfaces(scene, {}, createCancelledTask()));
    }

    void correlationMatchesSingleWindows()
    {
        const CellMap cells(scene(cv::Rect(0, 0, 91, 70)));
        const RowVector weights = RowVector::LinSpaced(windowValues, -1, 2);
        const Matrix correlations = cells.correlate(weights);
        for (const cv::Point position :
             {cv::Point(0, 0), {7, 3}, {getColumnCount(correlations) - 1, getRowCount(correlations) - 1}})
            QVERIFY(std::abs(correlations(position.y, position.x) - weights.dot(cells.extractWindow(position))) <
                    0.01F);
    }

    void rejectsTruncatedModel()
    {
        const QByteArray bytes = getFinderModel().toBytes();
        QCOMPARE(FinderModel::fromBytes(bytes).toBytes(), bytes);
        QCOMPARE(captureErrorCode([&] { FinderModel::fromBytes(bytes.chopped(9)); }), ErrorCode::Damaged);
    }
};

const bool isFinderTestRegistered = registerTest<FinderTest>();

#include "finder_test.moc"
