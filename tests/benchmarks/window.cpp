// Timings through the real window. run.py calls it. Times are in milliseconds.

#include "core/base/files.h"
#include "core/workflows/import.h"
#include "tests/benchmarks/figures.h"
#include "tests/support/live_driver.h"
#include "ui/explore/scatter_view.h"
#include "ui/explore/weight_list.h"
#include "ui/pages/identify/identify_page.h"
#include "ui/pages/live/timeline_view.h"

#include <QApplication>
#include <QListView>
#include <QScrollBar>
#include <QSlider>
#include <QTest>

#include <ctime>

namespace {

using namespace ef;
using namespace ef::bench;
using namespace ef::ui;

constexpr int oneHourMs = 3'600'000;

double measureMilliseconds(const std::function<void()>& work)
{
    return 1000 * measureSeconds(work);
}

/// "VmRSS" now, or "VmHWM" at its highest.
double readMemoryMegabytes(const QByteArray& measure = "VmRSS")
{
    const QByteArray status = readFile("/proc/self/status");
    return status.mid(status.indexOf(measure)).simplified().split(' ').value(1).toDouble() / 1024;
}

void require(bool condition, const char* description)
{
    if (!condition)
        throw std::runtime_error(std::string("Timed out waiting for ") + description);
}

/// Waits in the event loop with no timer of its own, unlike waitUntil.
void processEventsFor(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

template <typename Sender, typename Signal>
void awaitSignal(const Sender* sender, Signal signal, const std::function<void()>& trigger)
{
    bool isReceived = false;
    const QObject listener;
    QObject::connect(sender, signal, &listener, [&] { isReceived = true; });
    trigger();
    require(waitUntil([&] { return isReceived; }), "an answer");
}

/// Counts the paint events of one widget, or of all.
class PaintCounter : public QObject {
public:
    explicit PaintCounter(QObject* watched) { watched->installEventFilter(this); }
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        paintCount += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }
    int paintCount = 0;
};

/// The longest time for which the GUI thread did not return to its event loop.
double measureLongestStall(const std::function<void()>& work)
{
    double longest = 0;
    QElapsedTimer sinceTick;
    QTimer tick;
    tick.setTimerType(Qt::PreciseTimer);
    QObject::connect(&tick, &QTimer::timeout,
                     [&] { longest = std::max(longest, static_cast<double>(sinceTick.restart())); });
    sinceTick.start();
    tick.start(4);
    work();
    return longest;
}

/// The 99th percentile of the time from an input to its painted result. `input` gets a fraction from 0 to 1.
double measureFrameTime(const std::function<void(double)>& input)
{
    constexpr int frameCount = 300;
    PaintCounter counter(qApp);
    std::vector<float> times;
    for (const int frame : makeIndices(frameCount)) {
        const int before = counter.paintCount;
        // Long jumps, so that no frame is served from the caches of the last.
        const double fraction = frame * 113 % frameCount / (frameCount - 1.0);
        const double time = measureMilliseconds([&] {
            input(fraction);
            QCoreApplication::processEvents();
        });
        if (counter.paintCount > before)
            times.push_back(static_cast<float>(time));
    }
    require(getElementCount(times) > frameCount / 2, "painting");
    return computeQuantile(times, 0.99);
}

double measureFrameTime(QAbstractSlider* slider)
{
    return measureFrameTime(
        [&](double fraction) { slider->setValue(qRound(std::lerp(slider->minimum(), slider->maximum(), fraction))); });
}

/// [LIBRARY]: ends the process as soon as the gallery is painted, so that the caller can time all of it.
QJsonObject measureStartup(const QStringList& arguments)
{
    Engine engine;
    MainWindow window(engine);
    window.start(arguments);
    window.show();
    const QAbstractItemModel* tiles = window.findChild<TileView*>("eigenfaceTiles")->model();
    require(waitUntil([&] { return tiles->rowCount() > 0; }), "the gallery");
    window.repaint();
    std::cout << "{}" << std::endl; // NOLINT(performance-avoid-endl): _Exit flushes nothing.
    std::_Exit(0);
}

void timeExploreTools(const AppDriver& app, QJsonObject& figures)
{
    for (const auto& [tab, label, slider] : {std::tuple("Every step", "K", "componentSlider"),
                                             {"How PCA works", "K", "componentSlider"},
                                             {"Project", "K", "componentSlider"},
                                             {"Project", "Threshold", "faceThresholdSlider"},
                                             {"Pairs", "K", "componentSlider"},
                                             {"Generate", "From the mean", "spreadSlider"},
                                             {"Generate", "Caricature", "caricatureSlider"},
                                             {"Morph", "Position", "morphSlider"},
                                             {"Compress", "K", "componentSlider"},
                                             {"Compress", "Bits for each weight", "bitDepthSlider"},
                                             {"Repair", "K", "componentSlider"}}) {
        app.showTab("toolTabs", tab);
        app.slide("componentSlider", 150);
        figures[QString("%1: %2").arg(tab, label)] = measureFrameTime(app.findSlider(slider));
    }
    app.slide("componentSlider", 150);
    auto* canvas = app.find<ImageView>("maskEditor");
    figures["Repair: painting"] = measureFrameTime([&](double fraction) {
        const QPointF offset = 60 * QPointF(2 * fraction - 1, std::sin(40 * fraction));
        QTest::mouseClick(canvas, Qt::LeftButton, {}, canvas->rect().center() + offset.toPoint());
    });
    app.showTab("toolTabs", "How PCA works");
    auto* plane = app.find<QWidget>("pointPlane");
    figures["How PCA works: a point"] = measureFrameTime(
        [&](double fraction) { QTest::keyClick(plane, fraction < 0.5 ? Qt::Key_Right : Qt::Key_Left); });
    app.showTab("toolTabs", "Pairs");
    auto* histogram = app.find<QWidget>("pairHistogram");
    figures["Pairs: threshold"] = measureFrameTime([&](double fraction) {
        QTest::mouseClick(histogram, Qt::LeftButton, {}, QPointF(histogram->width() * fraction, 60).toPoint());
    });
    app.showTab("toolTabs", "Edit");
    auto* weights = app.find<WeightList>("weightList");
    figures["Edit: a weight"] = measureFrameTime(
        [&](double fraction) { QTest::keyClick(weights, fraction < 0.5 ? Qt::Key_Left : Qt::Key_Right); });
    app.showTab("toolTabs", "Map");
    auto* map = app.find<ScatterView>("scatterView");
    figures["Map: panning"] =
        measureFrameTime([&](double fraction) { QTest::keyClick(map, fraction < 0.5 ? Qt::Key_Left : Qt::Key_Right); });
    figures["Map: clicking"] = measureFrameTime([&](double fraction) {
        QTest::mouseClick(map, Qt::LeftButton, {}, QPointF(map->width() * fraction, map->height() / 2.0).toPoint());
    });
}

/// LIBRARY
QJsonObject measureFrameTimes(const QStringList& arguments)
{
    AppDriver app(arguments);
    QJsonObject figures{
        {"Gallery: scrolling", measureFrameTime(app.find<TileView>("eigenfaceTiles")->verticalScrollBar())},
        {"Gallery: zoom", measureFrameTime(app.findSlider("zoomSlider"))}};
    const auto show = [&](PageId page) {
        app.window.showPage(page);
        app.waitUntilIdle(oneHourMs);
    };
    show(PageId::Rebuild);
    figures["Rebuild: K"] = measureFrameTime(app.findSlider("componentSlider"));
    figures["Rebuild: scrolling faces"] =
        measureFrameTime(app.find<TileView>("libraryFaceTiles")->horizontalScrollBar());
    show(PageId::People);
    auto* peopleList = app.find<QListView>("peopleList");
    figures["People: choosing"] = measureFrameTime([&](double fraction) {
        const QAbstractItemModel* model = peopleList->model();
        peopleList->setCurrentIndex(model->index(qRound(fraction * (model->rowCount() - 1)), 0));
    });
    if (QScrollBar* bar = app.find<TileView>("personFaceTiles")->verticalScrollBar(); bar->maximum() > 0)
        figures["People: scrolling"] = measureFrameTime(bar);
    show(PageId::Explore);
    timeExploreTools(app, figures);
    return figures;
}

/// LIBRARY NEW-PERSON-DIRECTORY PHOTO...: it changes the library.
QJsonObject measureLatencies(const QStringList& arguments)
{
    AppDriver app;
    const auto* identifyPage = app.window.findChild<IdentifyPage*>();
    QJsonObject figures;
    figures["open"] = measureMilliseconds([&] {
        awaitSignal(&app.engine, &Engine::spaceReady, [&] { app.drop({arguments.value(0)}); });
        QCoreApplication::processEvents();
    });
    app.waitUntilIdle();
    const std::clock_t before = std::clock();
    processEventsFor(3000);
    figures["idle"] = 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / 3;

    std::vector<float> times;
    for (const QString& photo : arguments.mid(2)) {
        const double time = measureMilliseconds(
            [&] { awaitSignal(identifyPage, &IdentifyPage::identificationShown, [&] { app.drop({photo}); }); });
        times.push_back(static_cast<float>(time));
        app.waitUntilIdle();
    }
    figures["identify"] = computeQuantile(times, 0.5);

    std::vector<PhotoSource> photos;
    for (const LabelledFile& file : listPhotos(arguments.value(1)).files)
        photos.push_back({file.path});
    const PhotoSource probe = photos.back();
    photos.pop_back();
    figures["enrol"] = measureMilliseconds([&] {
        awaitSignal(&app.engine, &Engine::modelsReady,
                    [&] { app.engine.createEditor().addPhotos("Newcomer", photos); });
        app.drop({probe.path});
        require(waitUntil([&] { return app.getText("answerLabel") == "Newcomer"; }, 10'000), "naming the newcomer");
    });
    return figures;
}

/// DIRECTORY FRACTION...: the work is also cancelled after each of those fractions of its time.
QJsonObject measureLongTasks(const QStringList& arguments)
{
    AppDriver app;
    const auto measureStall = [&](const std::function<void()>& trigger) {
        return measureLongestStall([&] {
            trigger();
            app.waitUntilIdle(oneHourMs);
            processEventsFor(50);
        });
    };
    const auto import = [&] { app.engine.openDirectory(arguments.value(0)); };
    const auto evaluate = [&] { app.click("holdoutButton"); };
    const auto measureSlowestCancel = [&](const std::function<void()>& trigger, double duration) {
        double slowest = 0;
        for (const QString& fraction : arguments.mid(1)) {
            trigger();
            processEventsFor(qRound(fraction.toDouble() * duration));
            // This run may be faster than the one that was timed.
            if (!app.find<QWidget>("cancelButton")->isVisible()) {
                qInfo("There was nothing to cancel after %s of %.0f ms.", qPrintable(fraction), duration);
                app.waitUntilIdle(oneHourMs);
                continue;
            }
            slowest = std::max(slowest, measureMilliseconds([&] {
                                   app.click("cancelButton");
                                   app.waitUntilIdle();
                               }));
        }
        require(slowest > 0, "work to cancel");
        return slowest;
    };
    QJsonObject figures;
    // Cancel ends with the import itself. The embeddings follow in the background.
    double importing = 0;
    QElapsedTimer importClock;
    importClock.start();
    QObject::connect(
        &app.engine, &Engine::imported, &app.window, [&] { importing = static_cast<double>(importClock.elapsed()); },
        Qt::SingleShotConnection);
    figures["Longest stall, import, ms"] = measureStall(import);
    figures["MB at most, importing"] = readMemoryMegabytes("VmHWM");
    const QString path = app.engine.getState().path;
    figures["Longest stall, refit, ms"] =
        measureStall([&] { app.engine.createEditor().removePersons({app.getLibrary().getPersonNames().front()}); });
    app.window.showPage(PageId::Evaluate);
    const double evaluating =
        measureMilliseconds([&] { figures["Longest stall, evaluation, ms"] = measureStall(evaluate); });
    figures["Slowest Cancel, evaluation, ms"] = measureSlowestCancel(evaluate, evaluating);
    figures["Longest stall, closing the library, ms"] = measureStall([&] { app.engine.startEmpty(); });
    QFile::remove(path);
    figures["Slowest Cancel, import, ms"] = measureSlowestCancel(import, importing);
    figures["Whole import, ms"] = importing;
    figures["Whole evaluation, ms"] = evaluating;
    return figures;
}

/// LIBRARY VIDEO SECONDS RESTARTS: loops the video, then starts and stops it.
QJsonObject measureLive(const QStringList& arguments)
{
    const LiveDriver app({arguments.value(0)});

    const FrameSource& source = app.getLiveSession().getSource();
    int arrivedCount = 0;
    std::vector<float> delays;
    std::map<int, double> firstArrivalByTrack; // In milliseconds; infinite once the track is named.
    std::vector<float> namingTimes;
    int faceCount = 0;
    int namedFaceCount = 0;
    QElapsedTimer clock;
    clock.start();
    const PaintCounter paints(app.find<QWidget>("liveView"));
    const QObject listener;
    QObject::connect(&source, &FrameSource::frameReady, &listener, [&] { ++arrivedCount; });
    QObject::connect(&source, &FrameSource::runningChanged, &listener, [&] { firstArrivalByTrack.clear(); });
    QObject::connect(&app.getLiveSession(), &LiveSession::recognised, &listener, [&](const LiveResult& result) {
        delays.push_back(static_cast<float>(result.milliseconds));
        const auto now = static_cast<double>(clock.elapsed());
        for (const TrackedFace& face : result.faces) {
            ++faceCount;
            namedFaceCount += face.name.isEmpty() ? 0 : 1;
            double& arrival = firstArrivalByTrack.try_emplace(face.id, now - result.milliseconds).first->second;
            if (!face.name.isEmpty() && std::isfinite(arrival))
                namingTimes.push_back(static_cast<float>(now - std::exchange(arrival, HUGE_VAL)));
        }
    });
    std::vector<double> memory;
    double seconds = 0;
    while (seconds < arguments.value(2).toDouble()) {
        seconds += measureSeconds([&] {
            app.getLivePage().playVideo(arguments.value(1));
            require(waitUntil([&] { return source.isPaused(); }, oneHourMs), "the end of the video");
        });
        require(!delays.empty(), "a recognised frame");
        memory.push_back(readMemoryMegabytes());
    }
    QJsonObject figures{{"Frames a second, played", arrivedCount / seconds},
                        {"Frames a second, recognised", getElementCount(delays) / seconds},
                        {"Frame to label, median ms", computeQuantile(delays, 0.5)},
                        {"Frame to label, 99th percentile ms", computeQuantile(delays, 0.99)},
                        {"Frames played", arrivedCount},
                        {"Frames recognised", getElementCount(delays)},
                        {"Paints a second", paints.paintCount / seconds},
                        {"Frame to label, longest ms", std::ranges::max(delays)},
                        {"Faces tracked", faceCount},
                        {"Faces named", namedFaceCount},
                        {"Tracks named", getElementCount(namingTimes)},
                        {"MB after the first loop", memory.front()},
                        {"MB half way", memory[memory.size() / 2]},
                        {"MB after the last loop", memory.back()}};
    if (!namingTimes.empty()) {
        figures["New face to name, median ms"] = computeQuantile(namingTimes, 0.5);
        figures["New face to name, longest ms"] = std::ranges::max(namingTimes);
    }
    for (int restart = 0; restart < arguments.value(3).toInt(); ++restart) {
        awaitSignal(&app.getLiveSession(), &LiveSession::recognised,
                    [&] { app.getLivePage().playVideo(arguments.value(1)); });
        app.click("cameraButton", "Stop");
    }
    figures["MB after the restarts"] = readMemoryMegabytes();
    return figures;
}

/// LIBRARY VIDEO
QJsonObject measureTimeline(const QStringList& arguments)
{
    LiveDriver app({arguments.value(0)});
    app.openPaused(arguments.value(1));
    const double seconds = measureSeconds([&] {
        app.click("analyseButton");
        app.waitUntilIdle(oneHourMs);
    });
    const Timeline& timeline = app.find<TimelineView>("timelineView")->getTimeline();
    const double videoSeconds = std::chrono::duration<double>(timeline.duration).count();
    return {{"Seconds of video", videoSeconds},
            {"Times as fast as playing", videoSeconds / seconds},
            {"People named", static_cast<int>(std::ranges::count(timeline.rows, true, &TimelineRow::isKnown))},
            {"Rows", getElementCount(timeline.rows)}};
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    AppDriver::prepareProgram();
    return runNamedBenchmark({{"start", measureStartup},
                              {"frames", measureFrameTimes},
                              {"answers", measureLatencies},
                              {"long-work", measureLongTasks},
                              {"live", measureLive},
                              {"timeline", measureTimeline}},
                             QCoreApplication::arguments());
}
