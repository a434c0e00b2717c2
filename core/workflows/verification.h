#pragma once

#include "core/storage/model_cache.h"

namespace ef {

struct VerifyOptions {
    Method method = getDefaultMethod();
    std::optional<float> distanceThreshold{}; ///< For the baseline method: replaces the calibrated threshold.
};

/// The baseline method's measurement: the mean squared difference of K eigenface weights.
struct WeightDistance {
    int componentCount = 0;
    float distance = 0;
    float threshold = 0; ///< The largest distance that matches.
};

struct Verification {
    Method method = getDefaultMethod();
    MatchDecision decision = MatchDecision::NonMatch;
    float margin = 0; ///< Of the normalised score over the threshold.
    float confidence = 0;
    std::optional<WeightDistance> weightDistance{};
    FacePtr reference{}; ///< The face to display beside the probe.

    [[nodiscard]] bool isMatch() const { return decision == MatchDecision::Match; }
};

/// Is this face that person? Throws Error if the library has nobody of that name.
Verification verify(const ModelCache& models, const QString& name, const FacePtr& face, const VerifyOptions& options,
                    const TaskContext& task = {});

/// Are these two faces one person? The library supplies the settings, and the faces from which the methods on
/// eigenface weights learn; for the other methods it may be empty.
Verification comparePair(const ModelCache& models, const FacePtr& first, const FacePtr& second,
                         const VerifyOptions& options, const TaskContext& task = {});

} // namespace ef
