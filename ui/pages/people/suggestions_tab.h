#pragma once

#include "ui/page.h"
#include "ui/pages/people/face_grid.h"
#include "ui/pages/people/review_state.h"

namespace ef::ui {

/// The unnamed faces that are probably one person's, most likely first.
class SuggestionsTab : public QWidget {
    Q_OBJECT
public:
    explicit SuggestionsTab(Session& session);

    /// `person` is empty if no single person is selected.
    void showSuggestions(const ReviewState& state, const QString& person);

private:
    void updateButtons();

    QString m_person;
    FaceGrid* m_faces;
    QPushButton* m_confirmButton;
    QPushButton* m_rejectButton;
    QPushButton* m_ignoreButton;
};

} // namespace ef::ui
