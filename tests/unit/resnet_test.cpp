#include "core/face/face_embedding.h"
#include "core/network/resnet.h"
#include "core/network/resnet_format.h"
#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class ResNetTest : public QObject {
    Q_OBJECT

    static std::vector<InstructionSet> listSupportedInstructionSets()
    {
        std::vector sets{InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512};
        std::erase_if(sets, [](InstructionSet set) { return set > detectInstructionSet(); });
        return sets;
    }

    static cv::Mat createGradientCrop()
    {
        cv::Mat_<cv::Vec3b> crop(ResNet::inputSize, ResNet::inputSize);
        crop.forEach([](cv::Vec3b& bgr, const int* position) {
            for (int channel = 0; channel < 3; ++channel)
                bgr[2 - channel] = static_cast<uchar>(position[1] + 2 * position[0] + 80 * channel);
        });
        return crop;
    }

    static cv::Mat cropMainFace(const cv::Mat& image)
    {
        return createEmbeddingCrop(image, findFaces(image, getDefaultDetector()).at(0).landmarks);
    }

    static void compareWithDlib(const std::vector<cv::Mat>& crops)
    {
        const TemporaryDirectory directory;
        QByteArray cropBytes;
        for (const cv::Mat& crop : crops)
            cropBytes.append(crop.ptr<char>(), crop.dataend - crop.datastart);
        const QStringList arguments{"embed", QCoreApplication::applicationDirPath() + "/dlib_resnet.dat",
                                    directory.writeFile("crops", cropBytes), directory / "output"};
        QCOMPARE(QProcess::execute(QCoreApplication::applicationDirPath() + "/convert-resnet", arguments), 0);
        const QByteArray output = readFile(directory / "output");
        QCOMPARE(output.size(), getElementCount(crops) * ResNet::embeddingSize * 4);
        const auto expected = Matrix::Map(reinterpret_cast<const float*>(output.constData()), getElementCount(crops),
                                          ResNet::embeddingSize);
        for (const InstructionSet set : listSupportedInstructionSets()) {
            for (const int index : makeIndices(getElementCount(crops)))
                QCOMPARE_LT((getResNet().computeEmbedding(crops[index], set) - expected.row(index)).norm(), 1e-4F);
        }
    }

private slots:
    void convolutionMatchesDefinition_data()
    {
        QTest::addColumn<int>("stride");
        QTest::addColumn<int>("padding");
        QTest::newRow("padded") << 1 << 1;
        QTest::newRow("strided") << 2 << 0;
    }

    void convolutionMatchesDefinition()
    {
        QFETCH(int, stride);
        QFETCH(int, padding);
        DenseConvolution layer{nullptr, 3, 5, 2 * filterGroupSize, stride, padding};
        const RowVector parameters = RowVector::Random(layer.getParameterCount());
        layer.parameters = parameters.data();
        PaddedTensor input(11, layer.inputChannelCount);
        for (const int pixel : makeIndices(11 * 11))
            input.getPixel(pixel / 11, pixel % 11).setRandom();
        const int outputSize = layer.getOutputSize(input.getSize());
        for (const InstructionSet set : listSupportedInstructionSets()) {
            PaddedTensor output(outputSize, layer.outputChannelCount);
            accumulateConvolution(layer, input, output, set);
            for (const int pixel : makeIndices(outputSize * outputSize)) {
                const int y = pixel / outputSize;
                const int x = pixel % outputSize;
                RowVector expected = parameters.tail(layer.outputChannelCount);
                for (const int tap : makeIndices(layer.getTapCount())) {
                    const float value =
                        input.getPixel(y * stride - padding + tap / 15, x * stride - padding + tap / 5 % 3)[tap % 5];
                    for (const int channel : makeIndices(layer.outputChannelCount))
                        expected[channel] +=
                            value * parameters[getPackedFilterOffset(channel, tap, layer.getTapCount())];
                }
                QCOMPARE_LT((output.getPixel(y, x) - expected.cwiseMax(0)).norm(), 1e-4F);
            }
        }
    }

    void winogradMatchesDirectConvolution()
    {
        DenseConvolution layer{nullptr, 3, 16, 2 * filterGroupSize, 1, 1};
        const RowVector parameters = RowVector::Random(layer.getParameterCount());
        layer.parameters = parameters.data();
        const WinogradConvolution winograd(layer);
        // These sizes end inside a tile, on its edge, and in a second batch of tiles.
        for (const int size : {1, 7, 8, 22}) {
            PaddedTensor input(size, layer.inputChannelCount);
            PaddedTensor residual(size, layer.outputChannelCount);
            for (const int pixel : makeIndices(size * size)) {
                input.getPixel(pixel / size, pixel % size).setRandom();
                residual.getPixel(pixel / size, pixel % size).setRandom();
            }
            PaddedTensor expected = residual;
            accumulateConvolution(layer, input, expected, InstructionSet::Baseline);
            for (const InstructionSet set : listSupportedInstructionSets()) {
                PaddedTensor output = residual;
                winograd.accumulate(input, output, set);
                for (const int pixel : makeIndices((size + 2) * (size + 2))) {
                    const int y = pixel / (size + 2) - 1;
                    const int x = pixel % (size + 2) - 1;
                    QCOMPARE_LT((output.getPixel(y, x) - expected.getPixel(y, x)).norm(), 1e-3F);
                }
            }
        }
    }

    void constructorRejectsInvalidFiles()
    {
        const TemporaryDirectory directory;
        QCOMPARE(captureErrorCode([&] { ResNet{directory / "missing"}; }), ErrorCode::MissingAsset);
        const QByteArray header(resNetFileHeader.data(), resNetFileHeader.size());
        QCOMPARE(captureErrorCode([&] { ResNet{directory.writeFile("truncated", header)}; }), ErrorCode::Damaged);
    }

    void embeddingMatchesTestVector()
    {
        if (!isResNetAvailable())
            QSKIP("This build has no network weights.");
        const RowVector expected{{-0.06449F, 0.12539F, 0.01913F, -0.05840F}};
        QCOMPARE_LT((getResNet().computeEmbedding(createGradientCrop()).head(4) - expected).norm(), 2e-5F);
        compareWithDlib(
            {createGradientCrop(), cropMainFace(getValueOrThrow(decodePhoto(encodeSyntheticPhoto(0, 0))).pixels)});
        const cv::Mat greyCrop = toGrey(createGradientCrop());
        QCOMPARE(captureErrorCode([&] { std::ignore = getResNet().computeEmbedding(greyCrop); }),
                 ErrorCode::InvalidArgument);
    }

    void embeddingMatchesDlibOnRealFaces()
    {
        if (!isResNetAvailable() || findTestData("pins-small").isEmpty())
            QSKIP("Needs the network weights, and EIGENFACES_TEST_DATA set to a directory that holds pins-small.");
        std::vector<cv::Mat> crops;
        for (const LabelledFile& file : subsampleEvenly(scanDirectory(findTestData("pins-small")).files, 4))
            crops.push_back(cropMainFace(getValueOrThrow(loadPhoto({file.path})).pixels));
        compareWithDlib(crops);
    }

    void mirrorAveragingIsSymmetricAndThreadSafe()
    {
        if (!isResNetAvailable())
            QSKIP("This build has no network weights.");
        std::array crops{createGradientCrop(), cv::Mat()};
        cv::flip(crops[0], crops[1], 1);
        Matrix embeddings(4, ResNet::embeddingSize);
        setThreadCount(2);
        parallelFor(4,
                    [&](int row) { embeddings.row(row) = computeFaceEmbedding(crops[row % 2], MirrorAveraging::On); });
        QCOMPARE_LT(std::abs(embeddings.row(0).norm() - 1), 1e-5F);
        QVERIFY(embeddings.row(0).isApprox(embeddings.row(1)));
        QVERIFY(embeddings.topRows(2) == embeddings.bottomRows(2));
    }
};

const bool isResNetTestRegistered = registerTest<ResNetTest>();

#include "resnet_test.moc"
