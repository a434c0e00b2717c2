#include "core/recognition/settings.h"

#include "core/base/error.h"

namespace ef {

Matrix Settings::selectComponents(const MatrixView& weights) const
{
    const int end = std::min(getColumnCount(weights), droppedCount + componentCount);
    const int first = std::clamp(droppedCount, 0, std::max(0, end - 1));
    return weights.middleCols(first, end - first);
}

QJsonObject toJson(const Settings& settings)
{
    return {{"method", settings.method->name},
            {"face_size", settings.pixels.side},
            {"align", settings.pixels.alignment == Alignment::FiveLandmarks},
            {"alignment", getAlignmentName(settings.pixels.alignment)},
            {"equalise", settings.pixels.equalise},
            {"components", settings.componentCount},
            {"dropped", settings.droppedCount},
            {"whiten", settings.whiten},
            {"stranger_rate", settings.strangerRate}};
}

Settings parseSettings(const QJsonObject& json)
{
    const auto readNumber = [&](const char* key, double minimum, double maximum) {
        const double value = json[key].toDouble(-1);
        if (value < minimum || value > maximum)
            throw Error(ErrorCode::Damaged, QObject::tr("the setting \"%1\" is out of range").arg(key));
        return value;
    };
    const Method method = findMethod(json["method"].toString());
    if (!method)
        throw Error(ErrorCode::Damaged, QObject::tr("it names an unknown method"));
    // Format 1 has only the flag.
    const std::optional<Alignment> alignment =
        findAlignment(json["alignment"].toString(json["align"].toBool() ? "landmarks" : "box"));
    if (!alignment)
        throw Error(ErrorCode::Damaged, QObject::tr("it names an unknown alignment"));
    return {isMethodAvailable(method) ? method : getDefaultMethod(),
            {static_cast<int>(readNumber("face_size", PixelSettings::minSide, PixelSettings::maxSide)), *alignment,
             json["equalise"].toBool()},
            static_cast<int>(readNumber("components", 1, Settings::maxComponentCount)),
            static_cast<int>(readNumber("dropped", 0, Settings::maxDroppedCount)),
            json["whiten"].toBool(),
            readNumber("stranger_rate", Settings::minStrangerRate, Settings::maxStrangerRate)};
}

} // namespace ef
