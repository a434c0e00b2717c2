#pragma once

#include "core/recognition/method.h"
#include "core/subspace/eigenspace.h"

#include <QJsonObject>

namespace ef {

struct Settings {
    static constexpr int maxComponentCount = PixelSettings::maxSide * PixelSettings::maxSide;
    static constexpr int maxDroppedCount = 10;
    static constexpr double minStrangerRate = 0.001;
    static constexpr double maxStrangerRate = 0.3;

    Method method = getDefaultMethod();
    PixelSettings pixels;
    int componentCount = 150;   ///< The K of classic and svm.
    int droppedCount = 0;       ///< Leading components that they ignore: those mostly hold the lighting.
    bool whiten = true;         ///< Whether svm sees weights in standard deviations.
    double strangerRate = 0.01; ///< The fraction of strangers that may be given a name.

    /// The columns of `weights` that componentCount and droppedCount select.
    [[nodiscard]] Matrix selectComponents(const MatrixView& weights) const;

    bool operator==(const Settings&) const = default;
};

QJsonObject toJson(const Settings& settings);
/// Throws Error if a value is missing or out of range.
Settings parseSettings(const QJsonObject& json);

} // namespace ef
