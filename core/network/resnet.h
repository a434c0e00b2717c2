#pragma once

#include "core/network/winograd_convolution.h"

#include <QFile>

#include <opencv2/core.hpp>

#include <map>

namespace ef {

/// dlib's face recognition network. It is immutable, so any number of threads may use one instance.
class ResNet {
public:
    static constexpr int inputSize = 150;
    static constexpr int embeddingSize = 128;

    /// Maps a file that convert-resnet wrote. Throws Error if it is missing or has the wrong header or size.
    explicit ResNet(const QString& weightsPath);

    /// 1 x embeddingSize, not normalised. Throws Error unless `crop` is inputSize x inputSize 8-bit BGR.
    [[nodiscard]] RowVector computeEmbedding(const cv::Mat& crop,
                                             InstructionSet instructionSet = detectInstructionSet()) const;

private:
    void accumulateLayer(size_t index, const PaddedTensor& input, PaddedTensor& output,
                         InstructionSet instructionSet) const;
    [[nodiscard]] PaddedTensor applyLayer(size_t index, const PaddedTensor& input, InstructionSet instructionSet) const;

    QFile m_file;
    std::vector<DenseConvolution> m_layers;                 ///< The stem, two for each residual block, and the head.
    std::map<size_t, WinogradConvolution> m_winogradLayers; ///< By index in m_layers.
};

/// Whether this build has the weights.
bool isResNetAvailable();

/// The network with this build's weights, mapped on first use. Throws Error as the constructor does.
const ResNet& getResNet();

} // namespace ef
