#pragma once

#include "core/recognition/calibration/held_out_calibration.h"

namespace ef {

/// The base of the methods on eigenface weights. It decides by distance from face space whether a probe is a face,
/// and holds the calibration.
class EigenfaceRecogniser : public Recogniser {
public:
    /// A MethodDescriptor::fit and a MethodDescriptor::read for a subclass.
    template <typename Concrete>
    static RecogniserPtr fit(const FitContext& context, const TaskContext& task)
    {
        auto recogniser = std::make_shared<Concrete>(context, task);
        if (context.purpose == FitPurpose::Decisions)
            recogniser->m_calibration = calibrateOnHeldOutPeople(context, &fit<Concrete>, Concrete::minPersonCount,
                                                                 recogniser->getUsedComponentCount(), task);
        return recogniser;
    }

    template <typename Concrete>
    static RecogniserPtr read(const FitContext& context, QDataStream& stream, int /*modelledCount*/,
                              const TaskContext& task)
    {
        HeldOutCalibration calibration{EmpiricalCalibration(stream), readMatrix(stream, 1, 1)(0, 0)};
        std::shared_ptr<Concrete> recogniser;
        if constexpr (std::constructible_from<Concrete, const FitContext&, QDataStream&>)
            recogniser = std::make_shared<Concrete>(context, stream);
        else
            recogniser = std::make_shared<Concrete>(context, task);
        recogniser->m_calibration = std::move(calibration);
        return recogniser;
    }

    static void writeCacheKey(const FitContext& context, QDataStream& stream);

    [[nodiscard]] ProbeScores assess(const Faces& probes, const TaskContext& task) const final;
    [[nodiscard]] const Calibration& getCalibration() const final { return m_calibration.scores; }
    [[nodiscard]] std::optional<float> getFaceThreshold() const final { return m_calibration.faceThreshold; }
    /// A subclass that stores more writes it after this, and has a constructor that reads it.
    void write(QDataStream& stream) const override;
    /// The number of leading eigenfaces on which the scores depend.
    [[nodiscard]] virtual int getUsedComponentCount() const;

protected:
    explicit EigenfaceRecogniser(const FitContext& context)
        : m_space(context.getEigenspace()), m_settings(context.settings)
    {
    }

    /// Fills ProbeScores::scores and normalisedScores from `weights` (probes x all components).
    [[nodiscard]] virtual ProbeScores scoreWeights(const Matrix& weights, const TaskContext& task) const = 0;

    const EigenspacePtr m_space;
    const Settings m_settings;

private:
    HeldOutCalibration m_calibration;
};

} // namespace ef
