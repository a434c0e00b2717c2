#pragma once

#include "ui/page.h"
#include "ui/pages/people/face_grid.h"
#include "ui/pages/people/review_state.h"
#include "ui/widgets/face_list_view.h"

#include <QLineEdit>

namespace ef::ui {

/// The unnamed faces in their groups, largest first, and the field that names them.
class GroupsTab : public QWidget {
    Q_OBJECT
public:
    explicit GroupsTab(Session& session);

    void showState(const ReviewState& state);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setUpLayout();
    void showGroups(const QStringList& selectedKeys);
    void handleGroupSelection();
    void showFaces();
    void updateControls();
    void nameFaces();
    void moveFaces();
    /// Hides the faces that an edit is about to take away, so that the next keys apply to the next group.
    std::vector<FaceId> takeTargetIds();
    /// The person whom at least half of these faces are suggested to be.
    [[nodiscard]] QString findProbablePerson(const std::vector<const FaceRecord*>& records) const;
    [[nodiscard]] std::vector<const FaceRecord*> getSelectedGroupRecords() const;
    [[nodiscard]] Editor createEditor() const { return m_session.getEngine().createEditor(); }

    Session& m_session;
    ReviewState m_state;
    std::map<int, std::vector<const FaceRecord*>> m_recordsByGroup; ///< They point into m_state.library.
    QSet<FaceId> m_pendingIds;                                      ///< Of edits that the library does not show yet.
    FaceListView* m_groups = new FaceListView("groupList", tr("Groups"));
    FaceGrid* m_faces = new FaceGrid(m_session, "groupFaceTiles", tr("Faces of the group"));
    QLineEdit* m_nameEdit = assignNames(new QLineEdit, "groupNameEdit", tr("Name"));
    QLabel* m_hint = createWrappedLabel();
    QPushButton* m_nameButton = nullptr;
    QPushButton* m_mergeButton = nullptr;
    QPushButton* m_splitButton = nullptr;
    QPushButton* m_ungroupButton = nullptr;
    QPushButton* m_moveButton = nullptr;
    QPushButton* m_ignoreButton = nullptr;
    QPushButton* m_restoreButton = nullptr;
};

} // namespace ef::ui
