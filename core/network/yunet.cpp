#include "core/network/yunet.h"

#include "core/base/assets.h"
#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/files.h"

#include <QFileInfo>

#include <opencv2/dnn.hpp>

namespace ef {
namespace {

struct Network {
    Filter stem;
    std::array<SeparableConvolution, 14> body; ///< In the order in which they run.
    std::array<SeparableConvolution, yuNetStrides.size()>
        heads; ///< The file has four for each stride, joined here into one.
};

/// The file's convolutions in order. Inputs are ordered by kernel position, then by channel.
std::vector<Filter> readFilters()
{
    const QByteArray bytes = readFile(getYuNetPath());
    const cv::dnn::Net net = cv::dnn::readNetFromONNX(bytes.constData(), bytes.size());
    std::vector<Filter> filters;
    for (const std::string& name : net.getLayerNames()) {
        const auto layer = net.getLayer(net.getLayerId(name));
        if (layer->type != "Convolution")
            continue;
        const cv::Mat& kernel = layer->blobs.at(0);
        const int outputs = kernel.size[0];
        const int channels = kernel.size[1];
        const int kernelArea = kernel.size[2] * kernel.size[3];
        Filter filter{Matrix(channels * kernelArea, outputs), RowVector::Map(layer->blobs.at(1).ptr<float>(), outputs)};
        for (int output = 0; output < outputs; ++output)
            filter.weights.col(output) = Matrix::Map(kernel.ptr<float>(output), channels, kernelArea).reshaped();
        filters.push_back(std::move(filter));
    }
    return filters;
}

Filter concatenateFilters(const std::vector<Filter>& parts)
{
    Filter concatenated{Matrix(parts[0].weights.rows(), channelGroup), RowVector(channelGroup)};
    concatenated.weights << parts[0].weights, parts[1].weights, parts[2].weights, parts[3].weights;
    concatenated.bias << parts[0].bias, parts[1].bias, parts[2].bias, parts[3].bias;
    return concatenated;
}

Network readNetwork()
{
    const std::vector<Filter> filters = readFilters();
    if (filters.size() != 53)
        throw Error(ErrorCode::MissingAsset, QObject::tr("Cannot load %1.").arg(getYuNetPath()));
    Network network{filters.front(), {}, {}};
    int next = 1;
    for (SeparableConvolution& unit : network.body) {
        unit = {filters[next], filters[next + 1]};
        next += 2;
    }
    for (const int index : {0, 4})
        network.body[index].pooling = Pooling::Max;
    const auto concatenated = [&](int first) {
        return concatenateFilters(gatherElements(filters, {first, first + 6, first + 12, first + 18}));
    };
    for (SeparableConvolution& head : network.heads) {
        head = {concatenated(next), concatenated(next + 1), Activation::None};
        next += 2;
    }
    return network;
}

} // namespace

QString getYuNetPath()
{
    return getAssetPath("yunet.onnx");
}

bool isYuNetAvailable()
{
    static const bool available = QFileInfo::exists(getYuNetPath());
    return available;
}

std::array<FeatureMap, yuNetStrides.size()> runYuNetForwardPass(const cv::Mat& image, InstructionSet instructionSet)
{
    if (!isYuNetAvailable())
        throw Error(ErrorCode::MissingAsset,
                    QObject::tr("This build has no YuNet weights. Use the haar or eigen detector."));
    static const Network network = readNetwork();
    const auto applyLayers = [&](FeatureMap features, int first, int last) {
        for (int index = first; index <= last; ++index)
            features = applySeparableConvolution(features, network.body[index], instructionSet);
        return features;
    };
    const cv::Size padded((image.cols + 31) / 32 * 32, (image.rows + 31) / 32 * 32);
    FeatureMap fine = applyLayers(applyInputLayers(image, padded, network.stem, network.body[0], instructionSet), 1, 6);
    FeatureMap middle = applyLayers(applyMaxPool(fine), 7, 8);
    const FeatureMap coarse = applyLayers(applyMaxPool(middle), 9, 11);
    middle = applyLayers(upsampleAndAdd(std::move(middle), coarse), 12, 12);
    fine = applyLayers(upsampleAndAdd(std::move(fine), middle), 13, 13);
    return {applySeparableConvolution(fine, network.heads[0], instructionSet),
            applySeparableConvolution(middle, network.heads[1], instructionSet),
            applySeparableConvolution(coarse, network.heads[2], instructionSet)};
}

} // namespace ef
