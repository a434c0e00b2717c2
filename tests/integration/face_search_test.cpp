#include "core/workflows/face_quality.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class FaceSearchTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory;

    static cv::Mat createCanvas(cv::Size size) { return {size, CV_8UC3, cv::Scalar::all(120)}; }

    /// Draws a synthetic portrait whose face is `faceWidth` pixels wide, and returns its centre.
    static cv::Point pastePortrait(cv::Mat& canvas, int person, cv::Point corner, double faceWidth)
    {
        cv::Mat portrait = generateSyntheticFace(firstPerson + person, 0);
        const double scale = faceWidth / getSyntheticFace(person, 0)->detection.box.width;
        cv::resize(portrait, portrait, {}, scale, scale, cv::INTER_AREA);
        portrait.copyTo(canvas(cv::Rect(corner, portrait.size())));
        return corner + cv::Point(portrait.size() / 2);
    }

    QString writeJpeg(const QString& name, const cv::Mat& pixels) const
    {
        return temporaryDirectory.writeFile(name, encodeImage(toImage(pixels), "jpeg", 92));
    }

    static void verifyOneFaceAtEach(const std::vector<Detection>& faces, const std::vector<cv::Point>& centres)
    {
        QCOMPARE(faces.size(), centres.size());
        for (const cv::Point& centre : centres)
            QCOMPARE(std::ranges::count_if(faces, [&](const Detection& face) { return face.box.contains(centre); }), 1);
    }

    /// Through both the search of `find` and that of `identify`.
    static void verifyFacesInFile(const QString& path, const std::vector<cv::Point>& centres)
    {
        verifyOneFaceAtEach(getValueOrThrow(findFacesInPhoto({path}, Detector::YuNet)), centres);
        verifyOneFaceAtEach(getValueOrThrow(extractFaces({path}, {})).faces | std::views::transform(&Face::detection) |
                                std::ranges::to<std::vector>(),
                            centres);
    }

    /// What the detector reports of something that has no frontal face's layout.
    static std::shared_ptr<Face> createDoubtfulFace()
    {
        auto face = std::make_shared<Face>(*getSyntheticFace(0, 20));
        face->images.crop = cv::Mat(cropSide, cropSide, CV_8UC1);
        cv::RNG(1).fill(face->images.crop, cv::RNG::UNIFORM, 0, 256);
        face->detection.score = 0.8F;
        return face;
    }

private slots:
    void initTestCase()
    {
        setThreadCount();
        if (getDefaultDetector() != Detector::YuNet)
            QSKIP("Needs YuNet.");
    }

    void findsFortyPixelFacesAcrossTiles()
    {
        cv::Mat panorama = createCanvas({9000, 400});
        std::vector<cv::Point> centres;
        // Close enough that some lie on each border between tiles.
        for (int x = 1700; x < 4200; x += 110)
            centres.push_back(pastePortrait(panorama, getElementCount(centres) % 4, {x, 40 + x % 200}, 40));
        const QString path = writeJpeg("panorama.jpg", panorama);
        verifyFacesInFile(path, centres);
        QCOMPARE(getElementCount(importPhotos(listPersonPhotos({path}, "Ada"), nullptr).records), 1);
    }

    void findsRotatedFacesBesideUprightOne()
    {
        cv::Mat canvas = createCanvas({800, 200});
        std::vector<cv::Point> centres;
        for (const int quarterTurns : makeIndices(4)) {
            cv::Mat cell = createCanvas({200, 200});
            pastePortrait(cell, quarterTurns, {36, 20}, 70);
            if (quarterTurns > 0)
                cv::rotate(cell, cell, quarterTurns - 1);
            cell.copyTo(canvas.colRange(200 * quarterTurns, 200 * quarterTurns + 200));
            centres.emplace_back(200 * quarterTurns + 100, 100);
        }
        verifyFacesInFile(writeJpeg("rotated.jpg", canvas), centres);
    }

    void findsDarkAndFadedFaces()
    {
        cv::Mat canvas = createCanvas({480, 160});
        const std::vector centres{pastePortrait(canvas, 0, {40, 30}, 30), pastePortrait(canvas, 1, {210, 30}, 30),
                                  pastePortrait(canvas, 2, {380, 30}, 30)};
        canvas.colRange(0, 160) *= 0.1;
        canvas.colRange(320, 480).convertTo(canvas.colRange(320, 480), -1, 0.1, 190);
        verifyOneFaceAtEach(findFaces(canvas), centres);
    }

    void importSkipsTinyFaceUnlessItIsAProbe()
    {
        cv::Mat canvas = createCanvas({100, 100});
        pastePortrait(canvas, 0, {30, 30}, 18);
        const DirectoryScan scan = listPersonPhotos({writeJpeg("tiny.jpg", canvas)}, "Ada");
        const ImportResult import = importPhotos(scan, nullptr);
        QVERIFY(import.records.empty());
        VERIFY_CONTAINS(import.skipped.at(0).reason, "too small");
        QCOMPARE(getElementCount(importPhotos(scan, nullptr, {.isProbeSet = true}).records), 1);
    }

    void doubtfulDetectionNeedsTheLayoutOfAFace()
    {
        const std::shared_ptr<Face> face = createDoubtfulFace();
        VERIFY_CONTAINS(
            captureErrorMessage([&] { getValueOrThrow(checkEnrolmentQuality(*face).transform([] { return true; })); }),
            "not clearly a human face");
        face->images = loadSampleCohort({}, {}).faces.front()->images;
        QVERIFY(checkEnrolmentQuality(*face).has_value());
    }

    void unknownProfileIsTurnedAway()
    {
        const ModelCache models(loadSampleCohort, createSyntheticLibrary(3, 3));
        const std::shared_ptr<Face> face = createDoubtfulFace();
        const auto getLabel = [&] { return identify(models, {face}, findMethod("texture")).at(0).getDisplayLabel(); };
        QCOMPARE(getLabel(), "Not a face");
        face->detection.landmarks = {{{70, 60}, {82, 60}, {92, 80}, {70, 100}, {80, 100}}};
        QCOMPARE(getLabel(), "Unknown, turned away");
        QVERIFY(checkEnrolmentQuality(*face).has_value());
    }
};

const bool isFaceSearchTestRegistered = registerTest<FaceSearchTest>();

#include "face_search_test.moc"
