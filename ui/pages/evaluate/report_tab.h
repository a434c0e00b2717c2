#pragma once

#include "core/workflows/evaluation/evaluation.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

using EvaluationPtr = std::shared_ptr<const Evaluation>;

/// One tab of EvaluatePage's report.
class ReportTab : public QWidget {
public:
    /// The tab is hidden otherwise.
    [[nodiscard]] virtual bool hasContent(const Evaluation& /*evaluation*/) const { return true; }
    virtual void showEvaluation(const EvaluationPtr& /*evaluation*/) {}
    /// Called after showEvaluation, and when the user selects another of Evaluation::methods.
    virtual void showMethod(const EvaluationPtr& /*evaluation*/, int /*methodIndex*/) {}
};

} // namespace ef::ui
