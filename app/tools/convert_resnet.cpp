// Converts dlib's face recognition network for core/network/resnet.cpp, or runs it to give the tests a reference.
#include "core/network/resnet_format.h"

#include <dlib/dnn.h>

#include <fstream>
#include <iostream>
#include <span>

namespace {

// dlib reads a network only into the type that wrote it.
template <int Channels, int Stride, typename Input>
using Branch = dlib::affine<
    dlib::con<Channels, 3, 3, 1, 1, dlib::relu<dlib::affine<dlib::con<Channels, 3, 3, Stride, Stride, Input>>>>>;
template <int Channels, typename Input>
using Block = dlib::relu<dlib::add_prev1<Branch<Channels, 1, dlib::tag1<Input>>>>;
template <int Channels, typename Input>
using DownBlock = dlib::relu<
    dlib::add_prev2<dlib::avg_pool<2, 2, 2, 2, dlib::skip1<dlib::tag2<Branch<Channels, 2, dlib::tag1<Input>>>>>>>;

constexpr int cropSize = 150;
using Stem = dlib::max_pool<3, 3, 2, 2,
                            dlib::relu<dlib::affine<dlib::con<32, 7, 7, 2, 2, dlib::input_rgb_image_sized<cropSize>>>>>;
using Stage1 = Block<32, Block<32, Block<32, Stem>>>;
using Stage2 = Block<64, Block<64, Block<64, DownBlock<64, Stage1>>>>;
using Stage3 = Block<128, Block<128, DownBlock<128, Stage2>>>;
using Stage4 = Block<256, Block<256, DownBlock<256, Stage3>>>;
using Network = dlib::loss_metric<dlib::fc_no_bias<128, dlib::avg_pool_everything<DownBlock<256, Stage4>>>>;

void writeFloats(std::ostream& output, std::span<const float> values)
{
    output.write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
}

/// Writes the layers that it visits, from input to output. An affine layer is folded into the convolution before it.
class LayerWriter {
public:
    explicit LayerWriter(std::ostream& output) : m_output(output) {}

    template <typename Layer>
    void visitLayers(const Layer& layer)
    {
        if constexpr (requires { layer.subnet(); })
            visitLayers(layer.subnet());
        if constexpr (requires { layer.layer_details(); })
            visitDetails(layer.layer_details());
    }

private:
    template <typename Details>
    void visitDetails(const Details& details)
    {
        if constexpr (requires { details.num_filters(); }) {
            m_parameters = &details.get_layer_params();
            m_outputChannels = details.num_filters();
            m_kernelArea = details.nr() * details.nc();
        } else if constexpr (std::is_same_v<Details, dlib::affine_>) {
            writeConvolution(details.get_gamma().get().host(), details.get_beta().get().host());
        } else if constexpr (requires { details.get_num_outputs(); }) {
            writeLinearMap(details.get_layer_params());
        }
    }

    /// dlib stores output channel x input channel x row x column, and then the biases.
    void writeConvolution(const float* scales, const float* shifts)
    {
        const long tapCount = static_cast<long>(m_parameters->size()) / m_outputChannels - 1;
        const long inputChannels = tapCount / m_kernelArea;
        const long biasOffset = tapCount * m_outputChannels;
        const float* source = m_parameters->host();
        std::vector<float> packed(m_parameters->size());
        for (long output = 0; output < m_outputChannels; ++output) {
            for (long index = 0; index < tapCount; ++index) {
                const long tapIndex = index % m_kernelArea * inputChannels + index / m_kernelArea;
                packed[ef::getPackedFilterOffset(output, tapIndex, tapCount)] =
                    scales[output] * source[output * tapCount + index];
            }
            packed[biasOffset + output] = scales[output] * source[biasOffset + output] + shifts[output];
        }
        writeFloats(m_output, packed);
    }

    /// `weights` is inputs x outputs.
    void writeLinearMap(const dlib::tensor& weights)
    {
        const long inputCount = weights.num_samples();
        const long outputCount = weights.k();
        std::vector<float> packed((inputCount + 1) * outputCount);
        for (long index = 0; index < inputCount * outputCount; ++index)
            packed[ef::getPackedFilterOffset(index % outputCount, index / outputCount, inputCount)] =
                weights.host()[index];
        writeFloats(m_output, packed);
    }

    std::ostream& m_output;
    const dlib::tensor* m_parameters = nullptr;
    long m_outputChannels = 0;
    long m_kernelArea = 0;
};

void writeReferenceEmbeddings(Network& network, const std::string& cropsPath, std::ostream& output)
{
    std::ifstream input(cropsPath, std::ios::binary);
    if (!input)
        throw std::runtime_error("cannot open " + cropsPath);
    dlib::matrix<dlib::rgb_pixel> crop(cropSize, cropSize);
    while (input.read(reinterpret_cast<char*>(&crop(0, 0)), 3L * cropSize * cropSize)) {
        for (dlib::rgb_pixel& pixel : crop)
            std::swap(pixel.red, pixel.blue);
        const dlib::tensor& embedding = network.subnet()(crop);
        writeFloats(output, {embedding.host(), embedding.size()});
    }
    if (input.gcount() != 0)
        throw std::runtime_error("the size of " + cropsPath + " is not a multiple of 150 x 150 x 3 bytes");
}

} // namespace

int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const bool isConversion = arguments.size() == 3 && arguments[0] == "weights";
    if (!isConversion && (arguments.size() != 4 || arguments[0] != "embed")) {
        std::cerr << "Usage: convert-resnet weights MODEL.dat OUTPUT\n"
                     "       convert-resnet embed MODEL.dat CROPS OUTPUT\n"
                     "CROPS holds raw 150 x 150 8-bit BGR images; OUTPUT gets 128 floats for each.\n";
        return 2;
    }
    const auto network = std::make_unique<Network>();
    dlib::deserialize(arguments[1]) >> *network;
    std::ofstream output(arguments.back(), std::ios::binary);
    if (isConversion) {
        output.write(ef::resNetFileHeader.data(), ef::resNetFileHeader.size());
        LayerWriter(output).visitLayers(network->subnet());
    } else {
        writeReferenceEmbeddings(*network, arguments[2], output);
    }
    if (!output.flush())
        throw std::runtime_error("cannot write " + arguments.back());
    return 0;
} catch (const std::exception& error) {
    std::cerr << "convert-resnet: " << error.what() << '\n';
    return 1;
}
