#pragma once

#include "core/engine/live_queries.h"
#include "core/workflows/tracker.h"
#include "ui/page.h"
#include "ui/pages/candidate_list.h"
#include "ui/pages/live/coefficient_bars.h"
#include "ui/widgets/image_view.h"

namespace ef::ui {

/// The selected live face in face space, its best candidates, and the method that ranks them.
class FacePanel : public View {
    Q_OBJECT

public:
    explicit FacePanel(Session& session);

    /// Null if no face is in view.
    void setFace(const TrackedFace* face);

protected:
    void showComponents() override;
    void cancelRequests() override;

private:
    void showProjection(const LiveProjection& projection);
    void showMethod();
    void applyMethod();

    FacePtr m_face;
    ImageView* m_aligned = new ImageView(tr("Aligned"));
    ImageView* m_reconstruction = assignObjectName(new ImageView(tr("Rebuilt")), "reconstructionImage");
    CoefficientBars* m_coefficients = new CoefficientBars;
    QComboBox* m_methodBox = assignObjectName(createComboBox(tr("Method"), {}), "liveMethodBox");
    CandidateList* m_candidates = new CandidateList(3);
    Request m_projectionRequest{getSession().getAnalysisService()};
};

} // namespace ef::ui
