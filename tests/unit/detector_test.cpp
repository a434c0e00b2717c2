#include "core/face/yunet_detector.h"
#include "tests/support/core_support.h"

#include <opencv2/dnn.hpp>

using namespace ef;
using namespace ef::test;

class DetectorTest : public QObject {
    Q_OBJECT

    /// Score, centre of the box and last landmark of every cell, as OpenCV computes them.
    static Matrix computeCellsWithOpenCv(const cv::Mat& image)
    {
        cv::Mat padded;
        cv::copyMakeBorder(image, padded, 0, -image.rows & 31, 0, -image.cols & 31, cv::BORDER_CONSTANT);
        cv::dnn::Net net = cv::dnn::readNetFromONNX(getYuNetPath().toStdString());
        net.setInput(cv::dnn::blobFromImage(padded));
        Matrix cells;
        for (const int stride : {8, 16, 32}) {
            const std::string level = std::to_string(stride);
            std::vector<cv::Mat> outputs;
            net.forward(outputs, std::vector{"cls_" + level, "obj_" + level, "bbox_" + level, "kps_" + level});
            const int columns = padded.cols / stride;
            for (int cell = 0; cell < columns * (padded.rows / stride); ++cell) {
                const auto toImagePoint = [&](const float* offset) {
                    return (cv::Point2f(cv::Point(cell % columns, cell / columns)) +
                            cv::Point2f(offset[0], offset[1])) *
                           stride;
                };
                const cv::Point2f centre = toImagePoint(outputs[2].ptr<float>(0, cell));
                const cv::Point2f corner = toImagePoint(outputs[3].ptr<float>(0, cell) + 8);
                const float score = std::sqrt(*outputs[0].ptr<float>(0, cell) * *outputs[1].ptr<float>(0, cell));
                appendRows(cells, RowVector{{score, centre.x, centre.y, corner.x, corner.y}});
            }
        }
        return cells;
    }

private slots:
    void initTestCase() { setThreadCount(); }

    void suppressionKeepsOneBoxForEachCluster()
    {
        cv::RNG random(1);
        for (int clusterCount = 1; clusterCount <= 12; ++clusterCount) {
            std::vector<Detection> detections;
            for (const int index : makeIndices(3 * clusterCount)) {
                const cv::Point2f centre(100.0F * static_cast<float>(index % clusterCount),
                                         random.uniform(-2.0F, 2.0F));
                detections.push_back({makeSquare(centre, 40), {}, random.uniform(0.4F, 1.0F)});
            }
            std::vector<Detection> clusters = applyWeightedNms(detections);
            QCOMPARE(getElementCount(clusters), clusterCount);
            QVERIFY(std::ranges::is_sorted(clusters, std::greater(), &Detection::score));
            std::ranges::sort(clusters, {}, [](const Detection& cluster) { return cluster.box.x; });
            for (const int index : makeIndices(clusterCount))
                QCOMPARE_LT(cv::norm(getCentre(clusters[index].box) - cv::Point2f(cv::Point(100 * index, 0))), 2.1);
        }
    }

    void suppressionAveragesByScoreAndDropsNestedBoxes()
    {
        const std::vector<Detection> clusters = applyWeightedNms({{{4, 0, 40, 40}, {}, 0.25F},
                                                                  {{0, 0, 40, 40}, {}, 0.75F},
                                                                  {{10, 10, 8, 8}, {}, 0.5F},
                                                                  {{90, 90, 0, 0}, {}, 0.1F}});
        QCOMPARE(getElementCount(clusters), 2);
        QVERIFY(clusters[0].box == cv::Rect2f(1, 0, 40, 40));
        QCOMPARE(clusters[0].score, 0.75F);
    }

    void detectsEveryFaceOfAGroup()
    {
        cv::Mat group(400, 600, CV_8UC3, cv::Scalar::all(120));
        std::vector<cv::Point> eyeCentres;
        for (const int index : makeIndices(6)) {
            const cv::Point corner(30 + index % 3 * 200, 20 + index / 3 * 190);
            generateSyntheticFace(firstPerson + index, 0).copyTo(group(cv::Rect(corner, cv::Size(128, 160))));
            eyeCentres.push_back(corner + cv::Point(64, 70));
        }
        for (const auto& faces : {findFaces(group), findFaces(group, Detector::Haar), findFacesInFrame(group)}) {
            QCOMPARE(faces.size(), eyeCentres.size());
            for (const cv::Point& centre : eyeCentres)
                QCOMPARE(std::ranges::count_if(faces, [&](const Detection& face) { return face.box.contains(centre); }),
                         1);
        }
    }

    /// A face is found if a box of at most 4.5 eye distances holds both eyes and the mouth.
    void recallOnRealGroupsIsAtLeast97Percent()
    {
        const QString directory = findTestData("groups");
        if (directory.isEmpty() || !isYuNetAvailable())
            QSKIP("Needs YuNet, and EIGENFACES_TEST_DATA set to a directory that holds groups.");
        std::map<QString, std::vector<Detection>> unmatched;
        int faceCount = 0;
        int hitCount = 0;
        for (const QString& line :
             QString::fromUtf8(readFile(directory + "/landmarks.txt")).split('\n', Qt::SkipEmptyParts)) {
            const QStringList fields = line.simplified().split(' ');
            if (!unmatched.contains(fields[0]))
                unmatched[fields[0]] =
                    findFaces(getValueOrThrow(loadPhoto({directory + '/' + fields[0]}, 4000)).pixels);
            const auto getPoint = [&](int index) {
                return cv::Point2f(fields[index].toFloat(), fields[index + 1].toFloat());
            };
            const std::array points{getPoint(1), getPoint(3), getPoint(9)};
            const double size =
                std::max(cv::norm(points[0] - points[1]), cv::norm((points[0] + points[1]) / 2 - points[2]) / 1.15);
            std::vector<Detection>& boxes = unmatched[fields[0]];
            const auto hit = std::ranges::find_if(boxes, [&](const Detection& face) {
                return face.box.width <= 4.5 * size &&
                       std::ranges::all_of(points, [&](cv::Point2f point) { return face.box.contains(point); });
            });
            ++faceCount;
            if (hit != boxes.end()) {
                ++hitCount;
                boxes.erase(hit);
            }
        }
        qInfo("%d of %d faces found", hitCount, faceCount);
        QCOMPARE_GE(hitCount, 0.97 * faceCount);
    }

    void convolutionsMatchOpenCv()
    {
        if (!isYuNetAvailable())
            QSKIP("Needs YuNet.");
        for (const cv::Size size : {cv::Size(64, 64), cv::Size(96, 96), cv::Size(131, 77), cv::Size(70, 250)}) {
            cv::Mat image;
            cv::resize(generateSyntheticFace(size.width, 0), image, size);
            Matrix actual;
            for (const Detection& detection : runYuNet(image, 0)) {
                const cv::Point2f centre = getCentre(detection.box);
                appendRows(actual, RowVector{{detection.score, centre.x, centre.y, detection.landmarks[4].x,
                                              detection.landmarks[4].y}});
            }
            const Matrix expected = computeCellsWithOpenCv(image);
            QCOMPARE(actual.rows(), expected.rows());
            QCOMPARE_LT((actual - expected).cwiseAbs().maxCoeff(), 0.01F);
        }
    }

    void instructionSetsAgree()
    {
        if (!isYuNetAvailable())
            QSKIP("Needs YuNet.");
        const cv::Mat image = generateSyntheticFace(firstPerson, 0)(cv::Rect(0, 0, 91, 157));
        const auto expected = runYuNetForwardPass(image);
        for (const InstructionSet instructionSet :
             {InstructionSet::Baseline, std::min(InstructionSet::Avx2, detectInstructionSet())}) {
            const auto actual = runYuNetForwardPass(image, instructionSet);
            for (size_t level = 0; level < expected.size(); ++level)
                QCOMPARE_LT((actual[level].values - expected[level].values).cwiseAbs().maxCoeff(), 0.001F);
        }
    }

    void landmarksRecoverRollAngle()
    {
        if (!isYuNetAvailable())
            QSKIP("Needs YuNet.");
        for (const int degrees : {-35, -20, 0, 20, 35}) {
            cv::Mat image;
            cv::copyMakeBorder(generateSyntheticFace(firstPerson, 0), image, 20, 20, 36, 36, cv::BORDER_REPLICATE);
            const Landmarks upright = findFaces(image).at(0).landmarks;
            cv::warpAffine(image.clone(), image, cv::getRotationMatrix2D({100, 100}, -degrees, 1), image.size(),
                           cv::INTER_LINEAR, cv::BORDER_REPLICATE);
            for (const Detection& detection : {findFaces(image).at(0), findMainFace(image).value_or(Detection())})
                QCOMPARE_LT(std::abs(estimateRoll(upright, detection.landmarks) * 180 / CV_PI - degrees), 5);
        }
    }
};

const bool isDetectorTestRegistered = registerTest<DetectorTest>();

#include "detector_test.moc"
