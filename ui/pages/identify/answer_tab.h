#pragma once

#include "ui/pages/candidate_list.h"
#include "ui/pages/identify/result_tab.h"

namespace ef::ui {

/// The verdict and the best candidates, by the library's method, beside the answer of eigenfaces alone.
class AnswerTab : public ResultTab {
    Q_OBJECT

public:
    explicit AnswerTab(Session& session);

    void showIdentification(const Identification& result) override;
    void clearResult() override;
    void showPlaceholder(const QString& headline, const QString& explanation);

signals:
    void suggestionRejected();

private:
    void promptForEnrolment();
    void acceptSuggestion();
    void showBaselineAnswer(const std::vector<Identification>& results);

    FacePtr m_face;
    QString m_suggestion;
    ImageView* m_alignedFace = new ImageView(tr("Aligned face"), 0, 84);
    QLabel* m_headline = assignNames(createWrappedLabel({}, TextStyle::Title), "answerLabel", tr("Answer"));
    QLabel* m_explanation = assignObjectName(createWrappedLabel(), "answerExplanation");
    QWidget* m_suggestionButtons = nullptr;
    QLabel* m_baselineAnswer =
        assignNames(createWrappedLabel({}, TextStyle::Body), "baselineAnswerLabel", tr("Eigenfaces alone"));
    QLabel* m_distance = createWrappedLabel();
    Request m_baselineRequest{getSession().getAnalysisService()};
    QLabel* m_warning = assignNames(createWrappedLabel({}, TextStyle::Warning), "enrolledWarning", tr("Warning"));
    CandidateList* m_candidates = new CandidateList(5);
    QPushButton* m_enrolButton =
        assignObjectName(createButton(tr("Name this face…"), this, &AnswerTab::promptForEnrolment), "nameFaceButton");
};

} // namespace ef::ui
