#include "core/network/resnet.h"

#include "core/base/assets.h"
#include "core/base/error.h"
#include "core/network/resnet_format.h"

#include <cstring>
#include <ranges>

namespace ef {
namespace {

constexpr auto weightsFileName = "resnet.weights";

/// Without their parameters.
std::vector<DenseConvolution> listLayers()
{
    struct Stage {
        int channelCount;
        int blockCount;
        int firstStride;
    };
    std::vector<DenseConvolution> layers{{nullptr, 7, 3, 32, 2}};
    for (const Stage stage : {Stage{32, 3, 1}, {64, 4, 2}, {128, 3, 2}, {256, 3, 2}, {256, 1, 2}}) {
        for (int index = 0; index < 2 * stage.blockCount; ++index) {
            const int stride = index == 0 ? stage.firstStride : 1;
            layers.push_back(
                {nullptr, 3, layers.back().outputChannelCount, stage.channelCount, stride, stride == 1 ? 1 : 0});
        }
    }
    layers.push_back({nullptr, 1, layers.back().outputChannelCount, ResNet::embeddingSize, 1, 0, false});
    return layers;
}

PaddedTensor normaliseInput(const cv::Mat& crop)
{
    constexpr std::array rgbMeans{122.782F, 117.001F, 104.298F};
    PaddedTensor input(crop.rows, 3);
    for (int y = 0; y < crop.rows; ++y) {
        const uchar* bgr = crop.ptr(y);
        float* rgb = input.getPixel(y, 0).data();
        for (int offset = 0; offset < 3 * crop.cols; offset += 3) {
            for (int channel = 0; channel < 3; ++channel)
                rgb[offset + channel] = (static_cast<float>(bgr[offset + 2 - channel]) - rgbMeans[channel]) / 256;
        }
    }
    return input;
}

/// 3 x 3 with stride 2. The input must not be negative.
PaddedTensor applyMaxPool(const PaddedTensor& input)
{
    PaddedTensor output((input.getSize() - 3) / 2 + 1, input.getChannelCount());
    for (int y = 0; y < output.getSize(); ++y) {
        for (int x = 0; x < output.getSize(); ++x) {
            auto maximum = output.getPixel(y, x);
            for (int tap = 0; tap < 9; ++tap)
                maximum = maximum.cwiseMax(input.getPixel(2 * y + tap / 3, 2 * x + tap % 3));
        }
    }
    return output;
}

/// 2 x 2 with stride 2. Channels beyond the input's are zero.
PaddedTensor applyAveragePool(const PaddedTensor& input, int channelCount)
{
    PaddedTensor output(input.getSize() / 2, channelCount);
    for (int y = 0; y < output.getSize(); ++y) {
        for (int x = 0; x < output.getSize(); ++x) {
            for (int tap = 0; tap < 4; ++tap)
                output.getPixel(y, x).head(input.getChannelCount()) +=
                    0.25F * input.getPixel(2 * y + tap / 2, 2 * x + tap % 2);
        }
    }
    return output;
}

} // namespace

ResNet::ResNet(const QString& weightsPath) : m_file(weightsPath), m_layers(listLayers())
{
    auto expectedSize = static_cast<qint64>(resNetFileHeader.size());
    for (const DenseConvolution& layer : m_layers)
        expectedSize += layer.getParameterCount() * static_cast<qint64>(sizeof(float));
    if (!m_file.open(QIODevice::ReadOnly))
        throw Error(ErrorCode::MissingAsset,
                    QObject::tr("Cannot open the network weights %1: %2").arg(weightsPath, m_file.errorString()));
    const uchar* bytes = m_file.size() == expectedSize ? m_file.map(0, expectedSize) : nullptr;
    if (bytes == nullptr || std::memcmp(bytes, resNetFileHeader.data(), resNetFileHeader.size()) != 0)
        throw Error(ErrorCode::Damaged,
                    QObject::tr("The network weights %1 are damaged or from another version.").arg(weightsPath));
    const auto* parameters = reinterpret_cast<const float*>(bytes + resNetFileHeader.size());
    // Deeper layers have so few pixels that reading their filters takes longer than multiplying.
    constexpr int maxWinogradChannelCount = 64;
    for (auto&& [index, layer] : std::views::enumerate(m_layers)) {
        layer.parameters = parameters;
        parameters += layer.getParameterCount();
        if (layer.padding == 1 && layer.outputChannelCount <= maxWinogradChannelCount)
            m_winogradLayers.emplace(index, layer);
    }
}

void ResNet::accumulateLayer(size_t index, const PaddedTensor& input, PaddedTensor& output,
                             InstructionSet instructionSet) const
{
    if (const auto winograd = m_winogradLayers.find(index); winograd != m_winogradLayers.end())
        winograd->second.accumulate(input, output, instructionSet);
    else
        accumulateConvolution(m_layers[index], input, output, instructionSet);
}

PaddedTensor ResNet::applyLayer(size_t index, const PaddedTensor& input, InstructionSet instructionSet) const
{
    PaddedTensor output(m_layers[index].getOutputSize(input.getSize()), m_layers[index].outputChannelCount);
    accumulateLayer(index, input, output, instructionSet);
    return output;
}

RowVector ResNet::computeEmbedding(const cv::Mat& crop, InstructionSet instructionSet) const
{
    if (crop.size() != cv::Size(inputSize, inputSize) || crop.type() != CV_8UC3)
        throw Error(ErrorCode::InvalidArgument,
                    QObject::tr("The network's crop must be %1 x %1 pixels of 8-bit BGR.").arg(inputSize));
    PaddedTensor features = applyMaxPool(applyLayer(0, normaliseInput(crop), instructionSet));
    for (size_t index = 1; index + 1 < m_layers.size(); index += 2) {
        const DenseConvolution& first = m_layers[index];
        const PaddedTensor hidden = applyLayer(index, features, instructionSet);
        // The pooled shortcut may be a pixel larger than the branch. It is not negative, so that pixel needs no ReLU.
        if (first.stride == 2)
            features = applyAveragePool(features, first.outputChannelCount);
        accumulateLayer(index + 1, hidden, features, instructionSet);
    }
    // The features are 2 x 2 here, so this pooling is global.
    const PaddedTensor pooled = applyAveragePool(features, features.getChannelCount());
    return applyLayer(m_layers.size() - 1, pooled, instructionSet).getPixel(0, 0);
}

bool isResNetAvailable()
{
    static const bool isAvailable = QFile::exists(getAssetPath(weightsFileName));
    return isAvailable;
}

const ResNet& getResNet()
{
    static const ResNet network(getAssetPath(weightsFileName));
    return network;
}

} // namespace ef
