#pragma once

#include <array>
#include <cstddef>

// The layout of resnet.weights, shared by its writer and its reader. After the header come the convolutions from input
// to output, each as its packed filters and then one bias for each output channel, all as floats in the byte order of
// the build. The final linear map is stored as a 1 x 1 convolution with zero biases.
namespace ef {

/// Padded to a cache line, so that every filter is aligned in a memory-mapped file.
inline constexpr std::array<char, 64> resNetFileHeader{"Eigenfaces ResNet weights, format 1"};

/// Filters are interleaved in groups of this many output channels.
inline constexpr int filterGroupSize = 32;

/// The offset of a coefficient in packed filters. `tapIndex` is (row * kernelSize + column) * inputChannels + channel.
constexpr std::ptrdiff_t getPackedFilterOffset(std::ptrdiff_t outputChannel, std::ptrdiff_t tapIndex,
                                               std::ptrdiff_t tapCount)
{
    return (outputChannel / filterGroupSize * tapCount + tapIndex) * filterGroupSize + outputChannel % filterGroupSize;
}

} // namespace ef
