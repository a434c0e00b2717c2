#pragma once

#include "ui/pages/identify/result_tab.h"

namespace ef::ui {

/// Verifies one face against a claimed person or a second photo.
class VerifyTab : public ResultTab {
    Q_OBJECT

public:
    explicit VerifyTab(Session& session);

    void showIdentification(const Identification& result) override;
    void clearResult() override;
    void requestDetails() override;

private:
    void clearVerification();
    void promptForReferencePhoto();
    void showVerification(const Verification& result);

    FacePtr m_face;
    QComboBox* m_claimedPerson = assignObjectName(createComboBox(tr("Claimed person"), {}), "claimedPersonBox");
    ImageView* m_probeImage = new ImageView(tr("This face"), 1, 152);
    ImageView* m_referenceImage = new ImageView(tr("Compared with"), 1, 152);
    QLabel* m_verdict = assignNames(createLabel({}, TextStyle::Title), "verificationLabel", tr("Verification"));
    QLabel* m_margin = createWrappedLabel();
    Request m_request{getSession().getAnalysisService()};
};

} // namespace ef::ui
