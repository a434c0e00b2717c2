#pragma once

#include "core/recognition/calibration/cohort_model.h"
#include "core/recognition/calibration/open_set_calibration.h"
#include "core/recognition/calibration/texture_cohort.h"

#include <QByteArray>

// What fit-calibration fits, and its files. The decoders throw Error on a damaged or outdated file.
namespace ef {

struct NeuralParameters {
    static constexpr auto fileName = "neural.calibration";

    CohortModel cohort;
    OpenSetModel openSet;
};

/// In one capture session the camera and the light are shared by everyone, and texture takes them for identity.
struct SessionModel {
    float variedSimilarity = 0;  ///< A person's mean cosine between photos up to which they count as varied.
    float sessionSimilarity = 1; ///< The one from which they count as a single session.
    float thresholdOffset = 0;   ///< How much more evidence strangers reach under a shared capture condition.
};

struct TextureParameters {
    static constexpr auto fileName = "texture.calibration";

    TextureCohort cohort;
    OpenSetModel openSet;
    SessionModel session;
};

QByteArray encodeParameters(const NeuralParameters& parameters);
QByteArray encodeParameters(const TextureParameters& parameters);
NeuralParameters decodeNeuralParameters(const QByteArray& bytes);
TextureParameters decodeTextureParameters(const QByteArray& bytes);

/// This build's, read from the assets on first use.
const NeuralParameters& getNeuralParameters();
const TextureParameters& getTextureParameters();

} // namespace ef
