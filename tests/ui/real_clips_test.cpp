#include "tests/support/live_driver.h"
#include "tests/support/ui_support.h"

#include <opencv2/videoio.hpp>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// Enrols from the start of a real clip on the Live page, and prints how often the rest is named.
class RealClipsTest : public QObject {
    Q_OBJECT

    static Frames readFrames(const QString& clip)
    {
        cv::VideoCapture capture(findTestData("video/" + clip).toStdString());
        Frames frames;
        for (cv::Mat frame; capture.read(frame);)
            frames.push_back(frame.clone());
        return frames;
    }

    static cv::Mat perturbFrame(const cv::Mat& frame, const QString& perturbation)
    {
        cv::Mat result = frame.clone();
        if (perturbation == "darker")
            result *= 0.4;
        if (perturbation == "warmer")
            cv::multiply(frame, cv::Scalar(0.65, 0.95, 1.25), result);
        if (perturbation == "half the size")
            cv::resize(frame, result, {}, 0.5, 0.5, cv::INTER_AREA);
        if (perturbation == "blurred")
            cv::GaussianBlur(frame, result, {}, 2);
        if (perturbation == "lit from one side") {
            const cv::Rect2f face = findFacesInFrame(frame).at(0).box;
            for (int x = 0; x < frame.cols; ++x)
                result.col(x) *= 0.3 + 0.9 * std::clamp((static_cast<double>(x) - face.x) / face.width, 0.0, 1.0);
        }
        return result;
    }

    static double reportFraction(const std::vector<QStringList>& labels, const QString& description,
                                 const std::function<bool(const QStringList&)>& predicate)
    {
        const double fraction = static_cast<double>(std::ranges::count_if(labels, predicate)) / getElementCount(labels);
        qInfo("%s: named in %s of %d frames", qPrintable(description), qPrintable(formatPercent(fraction)),
              getElementCount(labels));
        return fraction;
    }

private slots:
    void initTestCase()
    {
        if (findTestData("video").isEmpty() || getDefaultDetector() != Detector::YuNet)
            QSKIP("Needs YuNet, and EIGENFACES_TEST_DATA set to a directory that holds video and pins-small.");
        AppDriver::prepareProgram();
    }

    void identifiesOnlyEnrolledPerson_data()
    {
        QTest::addColumn<QString>("base");
        for (const char* base : {"pins-small", "empty", "sample"})
            QTest::newRow(base) << base;
    }

    void identifiesOnlyEnrolledPerson()
    {
        QFETCH(QString, base);
        LiveDriver app(base == "pins-small" ? QStringList{findTestData(base)} : QStringList());
        if (base == "empty")
            app.trigger("New Empty Library");
        app.waitUntilIdle();
        const Frames woman = readFrames("woman.mkv");
        app.openPaused(findTestData("video/woman.mkv"));
        app.clickFace(0);
        app.submitName("Her");
        app.waitForEnrolment();
        QCOMPARE(getElementCount(app.getLibrary().getFaceIds("Her")), 1);

        QStringList perturbations{"unchanged"};
        if (base == "pins-small")
            perturbations += {"darker", "lit from one side", "warmer", "half the size", "blurred"};
        for (const QString& perturbation : perturbations) {
            Frames rest(woman.begin() + 1, woman.end());
            if (base != "pins-small")
                rest = subsampleEvenly(rest, 36);
            for (cv::Mat& frame : rest)
                frame = perturbFrame(frame, perturbation);
            QCOMPARE_GE(reportFraction(app.collectLabels(rest), perturbation,
                                       [](const auto& labels) { return labels.contains("Her"); }),
                        0.95);
        }
        for (const QString clip : {"man.mkv", "two-people.mp4"}) {
            QCOMPARE_LE(reportFraction(app.collectLabels(readFrames(clip)), clip,
                                       [](const auto& labels) { return labels.count("Unknown") < labels.size(); }),
                        0.01);
        }
    }

    void warnsOfAnotherPersonsFace()
    {
        LiveDriver app;
        const Frames woman = readFrames("woman.mkv");
        const Frames man = readFrames("man.mkv");
        app.enrol("Her", {woman.begin(), woman.begin() + 4});
        auto clipEnd = woman.end();
        for (const Method method : {getDefaultMethod(), getBaselineMethod()}) {
            app.engine.createEditor().changeSettings([method](Settings& settings) { settings.method = method; });
            app.waitUntilIdle();
            const int faceCount = app.getLibrary().getFaceCount();
            app.enrol("Her", {man.begin(), man.begin() + 4});
            app.findOpenDialog()->reject();
            QCOMPARE(app.getLibrary().getFaceCount(), faceCount);
            app.enrol("Her", {clipEnd - 4, clipEnd});
            QCOMPARE_GT(app.getLibrary().getFaceCount(), faceCount);
            clipEnd -= 4;
        }
    }

    void livePersonIsNamedInPhotosAndConversely()
    {
        constexpr int personCount = 5;
        constexpr int probeCount = 6;
        constexpr int frameCount = 8;
        LiveDriver app;
        app.trigger("New Empty Library");
        app.waitUntilIdle();
        const QFileInfoList directories =
            QDir(findTestData("pins-small")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
        std::vector<PhotoSource> probes;
        QStringList expectedNames;
        for (const QFileInfo& directory : directories.first(personCount)) {
            const std::vector<LabelledFile> photos = listPhotos(directory.filePath()).files;
            // A take of one photo that moves: many frames, but one pose and one light.
            const cv::Mat photo = getValueOrThrow(loadPhoto({photos.front().path})).pixels;
            Frames take(frameCount);
            for (const int frame : makeIndices(frameCount))
                cv::warpAffine(photo, take[frame], cv::getRotationMatrix2D({}, frame / 2.0, 1 - frame / 50.0),
                               photo.size());
            app.enrol(directory.fileName(), take);
            for (const LabelledFile& file : photos | std::views::drop(1) | std::views::take(probeCount)) {
                probes.push_back({file.path});
                expectedNames << directory.fileName();
            }
        }
        int correctCount = 0;
        for (const auto& [result, name] :
             std::views::zip(identifyPhotos(*app.engine.getModels(), probes, getDefaultMethod(), {}), expectedNames))
            correctCount += !result.faces.empty() && result.faces.front().getName() == name ? 1 : 0;
        qInfo("Enrolled live: named in %d of %d photos", correctCount, getElementCount(probes));
        QCOMPARE_GE(correctCount, personCount * probeCount * 3 / 5);

        app.engine.createEditor().addPhotos("Photo", {{"still", toImage(readFrames("man.mkv").front())}});
        app.waitUntilIdle();
        QCOMPARE(app.collectLabels({readFrames("man.mkv").back()}).back(), QStringList{"Photo"});
    }

    void namesReportedVideos()
    {
        if (findTestData("reported-inputs").isEmpty())
            QSKIP("Needs reported-inputs in EIGENFACES_TEST_DATA.");
        LiveDriver app;
        app.engine.createEditor().addPhotos("barack obama",
                                            {{listPhotos(findTestData("pins-small/barack obama")).files.at(0).path}});
        app.waitUntilIdle();
        for (const QString name : {"anamorphic.mp4", "variable-frame-rate.mp4"}) {
            app.openPaused(findTestData("reported-inputs/" + name));
            QCOMPARE(app.getImage("liveView").size(), QSize(1024, 576));
            QCOMPARE(app.getLabels(), QStringList{"barack obama"});
        }
    }

    void timelineGroupsUnknownPeopleAcrossCuts()
    {
        // The man and the woman stand in the same position, and each returns after the other.
        const std::array clips{readFrames("woman.mkv"), readFrames("man.mkv")};
        const VideoTime shotTime = std::chrono::milliseconds(1500);
        const auto readFrame = [&](VideoTime time, const TaskContext&) {
            const qint64 shot = time / shotTime;
            const Frames& clip = clips[shot % 2];
            return VideoFrame{toImage(clip[(shot / 2 * shotTime + time % shotTime) / (shotTime / 45) % clip.size()]),
                              time, time + shotTime / 45, 4 * shotTime};
        };
        const Timeline timeline =
            computeTimeline(readFrame, std::make_shared<ModelCache>(loadSampleCohort, std::make_shared<Library>()));
        QCOMPARE(getElementCount(timeline.rows), 2);
        for (const auto& [person, row] : std::views::enumerate(timeline.rows)) {
            QCOMPARE(getElementCount(row.appearances), 2);
            for (const auto& [index, appearance] : std::views::enumerate(row.appearances)) {
                QCOMPARE(appearance.startTime.count(), (2 * index + person) * shotTime.count());
                QCOMPARE((appearance.endTime - appearance.startTime).count(), shotTime.count());
            }
        }
    }

    void distinguishesPeopleEnrolledInSameScene()
    {
        LiveDriver app;
        const std::map<QString, Frames> clips{{"Her", readFrames("woman.mkv")}, {"Him", readFrames("man.mkv")}};
        for (const auto& [name, frames] : clips)
            app.enrol(name, {frames.begin(), frames.begin() + getElementCount(frames) / 3});
        for (const auto& clip : clips) {
            const Frames rest(clip.second.begin() + getElementCount(clip.second) / 3, clip.second.end());
            QCOMPARE_GE(reportFraction(app.collectLabels(rest), clip.first,
                                       [&](const auto& labels) { return labels == QStringList{clip.first}; }),
                        0.9);
        }
    }
};

const bool isRealClipsTestRegistered = registerTest<RealClipsTest>();

#include "real_clips_test.moc"
