#pragma once

#include "core/network/dense_convolution.h"

namespace ef {

/// A padded 3 x 3 convolution of stride 1 with ReLU, by Winograd's F(4 x 4, 3 x 3): 36 multiplications for each tile
/// and pair of channels instead of 144. Its filters take four times the memory, so it pays on large feature maps only.
class WinogradConvolution {
public:
    /// The layer's parameters must outlive it. Its input channel count must be a multiple of 16.
    explicit WinogradConvolution(const DenseConvolution& layer);

    /// As accumulateConvolution.
    void accumulate(const PaddedTensor& input, PaddedTensor& output, InstructionSet instructionSet) const;

private:
    DenseConvolution m_layer;
    Matrix m_filters; ///< For each filter group, one row for each position in a tile: input channels x group size.
};

} // namespace ef
