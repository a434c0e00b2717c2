#pragma once

#include "core/recognition/calibration/calibration.h"
#include "core/recognition/gallery.h"
#include "core/recognition/settings.h"

namespace ef {

/// A recogniser's output for some probes, one row or entry for each.
struct ProbeScores {
    static constexpr float minFaceLikelihood = 0.3F;

    Matrix scores;                  ///< probes x people. It ranks the people; higher means more similar.
    Matrix normalisedScores;        ///< probes x people, on the scale of the calibration's thresholds.
    RowVector faceLikelihood;       ///< About 1 for a face, and about 0 for anything else.
    RowVector faceSpaceDistances{}; ///< In RMS grey levels. Empty unless the method has a face threshold.

    [[nodiscard]] bool isFace(int probe) const { return faceLikelihood[probe] >= minFaceLikelihood; }
};

/// A method fitted to one gallery. It is immutable, so any thread may use it.
class Recogniser {
public:
    virtual ~Recogniser() = default;

    /// ProbeScores::scores alone, which is all that a fit for FitPurpose::Ranking supports.
    [[nodiscard]] virtual Matrix computeScores(const Faces& probes, const TaskContext& task) const
    {
        return assess(probes, task).scores;
    }
    [[nodiscard]] virtual ProbeScores assess(const Faces& probes, const TaskContext& task) const = 0;
    /// For the best candidate of all people.
    [[nodiscard]] virtual const Calibration& getCalibration() const = 0;
    /// For the score of one claimed person. It is valid as long as the recogniser.
    [[nodiscard]] virtual CalibrationPtr getVerificationCalibration(int /*person*/) const
    {
        return {CalibrationPtr(), &getCalibration()};
    }
    /// The largest distance from face space at which a picture counts as a face, if the method decides so.
    [[nodiscard]] virtual std::optional<float> getFaceThreshold() const { return std::nullopt; }

    /// faces x axes, the most informative axis first. Methods with MethodDescriptor::axesName override both.
    [[nodiscard]] virtual Matrix projectFaces(const Faces& /*faces*/, const TaskContext& /*task*/) const { return {}; }
    [[nodiscard]] virtual Matrix projectGallery(const TaskContext& /*task*/) const { return {}; }

    /// axes x pixels, for a method whose axes are linear in the pixels; otherwise empty.
    [[nodiscard]] virtual Matrix computeAxisImages() const { return {}; }

    /// Methods with MethodDescriptor::read override it.
    virtual void write(QDataStream& /*stream*/) const {}
};

enum class FitPurpose {
    Decisions,
    Ranking, ///< Skips the calibration on held-out faces, which costs further fits.
};

/// The inputs of a fit. The expensive ones are produced on demand, and are valid only during the fit.
struct FitContext {
    const Gallery& gallery;
    Settings settings;
    FitPurpose purpose = FitPurpose::Decisions;
    std::function<EigenspacePtr()> getEigenspace{};
    /// People who are never an answer, aligned like the gallery.
    std::function<Gallery()> getCohort{};
};

} // namespace ef
