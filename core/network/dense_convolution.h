#pragma once

#include "core/linalg/matrix.h"
#include "core/network/instruction_set.h"

// Direct convolution over all input channels, on the calling thread.
namespace ef {

/// size x size x channelCount values, channels innermost, inside a border of zeros that is one pixel wide.
class PaddedTensor {
public:
    /// Filled with zeros.
    PaddedTensor(int size, int channelCount);

    [[nodiscard]] int getSize() const { return m_size; }
    [[nodiscard]] int getChannelCount() const { return getColumnCount(m_values); }
    /// 1 x channelCount. `y` and `x` range from -1 to size.
    [[nodiscard]] auto getPixel(int y, int x) { return m_values.row((y + 1) * (m_size + 2) + x + 1); }
    [[nodiscard]] auto getPixel(int y, int x) const { return m_values.row((y + 1) * (m_size + 2) + x + 1); }

private:
    int m_size;
    Matrix m_values;
};

struct DenseConvolution {
    const float* parameters; ///< Packed filters and then biases, as in resnet_format.h.
    int kernelSize;
    int inputChannelCount;
    int outputChannelCount; ///< A multiple of filterGroupSize.
    int stride = 1;
    int padding = 0; ///< 0 or 1.
    bool hasRelu = true;

    [[nodiscard]] int getTapCount() const { return kernelSize * kernelSize * inputChannelCount; }
    [[nodiscard]] int getParameterCount() const { return (getTapCount() + 1) * outputChannelCount; }
    [[nodiscard]] const float* getBiases() const
    {
        return parameters + std::ptrdiff_t{getTapCount()} * outputChannelCount;
    }
    [[nodiscard]] int getOutputSize(int inputSize) const { return (inputSize + 2 * padding - kernelSize) / stride + 1; }
};

/// output = activation(output + convolution(input)), so `output` carries a residual connection in. If it is larger
/// than the convolution's result, only its top left part changes.
void accumulateConvolution(const DenseConvolution& layer, const PaddedTensor& input, PaddedTensor& output,
                           InstructionSet instructionSet);

} // namespace ef
