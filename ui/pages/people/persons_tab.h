#pragma once

#include "ui/pages/people/photos_tab.h"
#include "ui/pages/people/suggestions_tab.h"
#include "ui/widgets/face_list_view.h"

#include <QLineEdit>
#include <QTabWidget>

namespace ef::ui {

/// Everyone who has a name: their faces, suggestions and photos, and the faces that the label audit flagged.
class PersonsTab : public QWidget {
    Q_OBJECT
public:
    explicit PersonsTab(Session& session);

    void showState(const ReviewState& state);
    /// Selects that person once they are in the library.
    void selectLater(const QString& name) { m_pendingSelection = name; }
    /// Empty unless exactly one person is selected.
    [[nodiscard]] QString getCurrentPerson() const;

private:
    void setUpLayout();
    QWidget* createFacesTab();
    QWidget* createMergeBanner();
    void showPersons();
    void handlePersonSelection();
    void showDetails();
    void showFaces();
    void showMergeSuggestion();
    void updateFaceControls();
    void addPhotos();
    void renamePersons();
    void removePersons();
    void moveFaces();
    [[nodiscard]] QStringList getSelectedPersons() const;
    [[nodiscard]] Editor createEditor() const { return m_session.getEngine().createEditor(); }

    Session& m_session;
    ReviewState m_state;
    QString m_pendingSelection;
    QHash<QString, int> m_suggestionCounts;
    QStringList m_mergeCandidates;
    QList<QStringList> m_declinedMerges;
    QLineEdit* m_searchEdit = assignNames(new QLineEdit, "peopleSearchEdit", tr("Search people"));
    FaceListView* m_persons = new FaceListView("peopleList", tr("Everyone"));
    QLabel* m_heading = createWrappedLabel({}, TextStyle::Heading);
    QLabel* m_advice = createWrappedLabel({}, TextStyle::Warning);
    QLabel* m_mergeQuestion = assignObjectName(createWrappedLabel({}, TextStyle::Body), "mergeQuestionLabel");
    QTabWidget* m_details = assignNames(new QTabWidget, "personTabs", tr("About this person"));
    FaceGrid* m_faces = new FaceGrid(m_session, "personFaceTiles", tr("Their faces"));
    SuggestionsTab* m_suggestions = new SuggestionsTab(m_session);
    PhotosTab* m_photos = new PhotosTab(m_session);
    QPushButton* m_addPhotosButton = nullptr;
    QPushButton* m_renameButton = nullptr;
    QPushButton* m_removeButton = nullptr;
    QPushButton* m_rejectButton = nullptr;
    QWidget* m_faceButtons = nullptr;
    QWidget* m_mergeBanner = nullptr;
};

} // namespace ef::ui
