// Single stages of the pipeline, and OpenCV's own PCA and recognisers on the same aligned faces. run.py calls it.

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/face/yunet_detector.h"
#include "core/storage/model_cache.h"
#include "core/workflows/import.h"
#include "core/workflows/sample.h"
#include "tests/benchmarks/figures.h"

#include <QCoreApplication>

#include <opencv2/dnn.hpp>
#include <opencv2/face.hpp>
#include <opencv2/imgproc.hpp>

#include <atomic>

namespace {

using namespace ef;
using namespace ef::bench;

constexpr int defaultComponentCount = 150;

/// DIRECTORY: seconds of each stage of an import, as if it had all cores to itself.
QJsonObject measureImport(const QStringList& arguments)
{
    const std::vector<LabelledFile> files = listPhotos(arguments.value(0)).files;
    std::atomic<double> decoding = 0;
    std::atomic<double> detecting = 0;
    std::atomic<double> cropping = 0;
    const double wall = measureSeconds([&] {
        parallelFor(getElementCount(files), [&](int index) {
            Photo photo;
            std::optional<Detection> found;
            decoding += measureSeconds([&] { photo = getValueOrThrow(loadPhoto({files[index].path})); });
            detecting += measureSeconds([&] { found = findMainFace(photo.pixels); });
            if (found)
                cropping +=
                    measureSeconds([&] { alignFace(photo, *found, getDefaultDetector(), {}, RegionPolicy::Skip); });
        });
    });
    const double fraction = wall / (decoding + detecting + cropping);
    return {{"decode", decoding * fraction}, {"detect", detecting * fraction}, {"crop", cropping * fraction}};
}

/// PHOTO: a plain decode of every pixel.
QJsonObject measureDecoding(const QStringList& arguments)
{
    return {{"seconds", measureSeconds([&] { std::ignore = QImage(arguments.value(0)); })}};
}

/// PHOTO: how many times as long cv::dnn takes over YuNet as we do, at the sizes of a portrait and a video frame.
QJsonObject measureNetwork(const QStringList& arguments)
{
    QJsonObject figures;
    for (const cv::Size size : {cv::Size(96, 96), cv::Size(576, 320)}) {
        cv::Mat image;
        cv::resize(getValueOrThrow(loadPhoto({arguments.value(0)})).pixels, image, size);
        cv::dnn::Net net = cv::dnn::readNetFromONNX(getYuNetPath().toStdString());
        const auto measureMedian = [](const std::function<void()>& pass) {
            std::vector<float> times(101);
            std::ranges::generate(times, [&] { return static_cast<float>(measureSeconds(pass)); });
            return computeQuantile(times, 0.5);
        };
        const float referenceSeconds = measureMedian([&] {
            std::vector<cv::Mat> predictions;
            net.setInput(cv::dnn::blobFromImage(image));
            net.forward(predictions, net.getUnconnectedOutLayersNames());
        });
        figures[QString("%1 x %2").arg(size.width).arg(size.height)] =
            referenceSeconds / measureMedian([&] { runYuNet(image, 0.5F); });
    }
    return figures;
}

PixelRows computeLibraryPixels(const Library& library)
{
    return computePixelRows(library.getGallery().faces, library.getSettings().pixels, library.getFraming());
}

/// LIBRARY OUT: also writes the pixels to OUT, for the peers.
QJsonObject measurePca(const QStringList& arguments)
{
    const PixelRows pixels = computeLibraryPixels(*readLibrary(arguments.value(0)));
    writeFile(arguments.value(1), QByteArray(reinterpret_cast<const char*>(pixels.data()), pixels.size()));
    const int componentCount = arguments.size() > 2 ? arguments[2].toInt() : defaultComponentCount;
    Pca fitted;
    const double seconds = measureSeconds([&] { fitted = fitPca(pixels, componentCount); });
    return {{"seconds", seconds}, {"variance", fitted.space.getCumulativeVarianceRatio(componentCount)}};
}

/// LIBRARY
QJsonObject measureOpenCvPca(const QStringList& arguments)
{
    Matrix pixels = computeLibraryPixels(*readLibrary(arguments.value(0))).cast<float>();
    const cv::Mat rows(getRowCount(pixels), getColumnCount(pixels), CV_32F, pixels.data());
    cv::setNumThreads(-1);
    return {{"seconds",
             measureSeconds([&] { cv::PCA(rows, cv::noArray(), cv::PCA::DATA_AS_ROW, defaultComponentCount); })}};
}

std::vector<cv::Mat> listFaceImages(const Library& library)
{
    std::vector<cv::Mat> images;
    for (const FacePtr& face : library.getGallery().faces)
        images.push_back(computeFacePixels(*face, library.getSettings().pixels, library.getFraming()));
    return images;
}

std::vector<int> predictWithOpenCv(const QString& method, const Library& train, const Library& test)
{
    cv::setNumThreads(-1);
    cv::Ptr<cv::face::FaceRecognizer> model = cv::face::LBPHFaceRecognizer::create();
    if (method == "cv-eigen")
        model = cv::face::EigenFaceRecognizer::create(defaultComponentCount);
    else if (method == "cv-fisher")
        model = cv::face::FisherFaceRecognizer::create();
    model->train(listFaceImages(train), train.getGallery().labels);
    std::vector<int> predictions;
    for (const cv::Mat& faceImage : listFaceImages(test))
        predictions.push_back(model->predict(faceImage));
    return predictions;
}

std::vector<int> predictWithMethod(const QString& method, const LibraryPtr& train, const Library& test)
{
    const ModelCache models(loadSampleCohort, train, {.purpose = FitPurpose::Ranking});
    const Matrix scores = models.getRecogniser(findMethod(method))->computeScores(test.getGallery().faces, {});
    std::vector<int> predictions(scores.rows());
    for (int row = 0; row < scores.rows(); ++row)
        scores.row(row).maxCoeff(&predictions[row]);
    return predictions;
}

/// METHOD TRAIN-LIBRARY TEST-LIBRARY: from aligned faces to names, by one of ours or by cv-eigen, cv-fisher or cv-lbph.
QJsonObject measureRecognition(const QStringList& arguments)
{
    const QString method = arguments.value(0);
    const LibraryPtr train = readLibrary(arguments.value(1));
    const LibraryPtr test = readLibrary(arguments.value(2));
    std::vector<int> predictions;
    const double seconds = measureSeconds([&] {
        predictions = method.startsWith("cv-") ? predictWithOpenCv(method, *train, *test)
                                               : predictWithMethod(method, train, *test);
    });
    const auto correctIndices = findIndices(test->getFaceCount(), [&](int row) {
        return train->getPersonNames()[predictions[row]] == test->getRecords()[row].person;
    });
    return {{"seconds", seconds}, {"accuracy", static_cast<double>(correctIndices.size()) / test->getFaceCount()}};
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    setThreadCount();
    return runNamedBenchmark({{"import", measureImport},
                              {"decode", measureDecoding},
                              {"network", measureNetwork},
                              {"pca", measurePca},
                              {"opencv-pca", measureOpenCvPca},
                              {"recognise", measureRecognition}},
                             QCoreApplication::arguments());
}
