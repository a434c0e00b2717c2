#include "ui/widgets/face_list_view.h"

#include "ui/widgets/widget_factory.h"

#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSet>

namespace ef::ui {

FaceListView::FaceListView(const QString& objectName, const QString& accessibleName)
{
    assignNames(this, objectName, accessibleName);
    QListView::setModel(m_model);
    setProperty("role", "list");
    setUniformItemSizes(true);
    setIconSize({FaceListModel::iconSide, FaceListModel::iconSide});
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTextElideMode(Qt::ElideRight);
    setSelectionMode(ExtendedSelection);
}

void FaceListView::showRows(std::vector<FaceListModel::Row> rows, const QStringList& keys, int initialRow)
{
    const QScopedValueRollback guard(m_isUpdating, true);
    const int previousRow = currentIndex().isValid() ? currentIndex().row() : initialRow;
    const int scrollPosition = verticalScrollBar()->value();
    m_model->setRows(std::move(rows));
    if (m_model->rowCount() == 0 || (!keys.isEmpty() && keys == getSelectedKeys()))
        return;
    const QSet<QString> keySet(keys.begin(), keys.end());
    QItemSelection selection;
    for (int row = 0; row < m_model->rowCount(); ++row) {
        if (keySet.contains(m_model->getKey(row)))
            selection.select(m_model->index(row), m_model->index(row));
    }
    if (selection.isEmpty())
        selection << QItemSelectionRange(m_model->index(std::min(previousRow, m_model->rowCount() - 1)));
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(scrollPosition);
    selectionModel()->setCurrentIndex(selection.front().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

QStringList FaceListView::getSelectedKeys() const
{
    QModelIndexList indices = selectedIndexes();
    std::ranges::sort(indices, {}, &QModelIndex::row);
    QStringList keys;
    for (const QModelIndex& index : indices)
        keys << m_model->getKey(index.row());
    return keys;
}

void FaceListView::selectionChanged(const QItemSelection& added, const QItemSelection& removed)
{
    QListView::selectionChanged(added, removed);
    if (!m_isUpdating)
        emit selectionEdited();
}

} // namespace ef::ui
