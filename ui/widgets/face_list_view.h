#pragma once

#include "ui/models/face_list_model.h"

#include <QListView>

namespace ef::ui {

/// A list of people or groups with multiple selection, which survives changes to the rows.
class FaceListView : public QListView {
    Q_OBJECT
public:
    FaceListView(const QString& objectName, const QString& accessibleName);

    /// Selects the rows of `keys`. If none of them exists, it selects the row that has taken the current one's
    /// position, or at first `initialRow`. It does not emit selectionEdited.
    void showRows(std::vector<FaceListModel::Row> rows, const QStringList& keys, int initialRow = 0);

    /// In the order of the rows.
    [[nodiscard]] QStringList getSelectedKeys() const;

signals:
    void selectionEdited();

protected:
    void selectionChanged(const QItemSelection& added, const QItemSelection& removed) override;

private:
    FaceListModel* m_model = new FaceListModel(this);
    bool m_isUpdating = false;
};

} // namespace ef::ui
