#pragma once

#include "ui/models/table_model.h"

#include <QSortFilterProxyModel>
#include <QTableView>

namespace ef::ui {

/// A read-only table with row selection. Sorting, if enabled, reorders a proxy and leaves the model as it is.
class TableView : public QTableView {
    Q_OBJECT

public:
    TableView(const QString& accessibleName, TableModel* sourceModel);

    /// Shows only the rows with a cell that contains `text`, in any letter case.
    void setFilterText(const QString& text) { m_proxy->setFilterFixedString(text); }
    /// Rows of the source model, in the displayed order.
    [[nodiscard]] std::vector<int> getDisplayedRows() const;
    [[nodiscard]] std::vector<int> getSelectedRows() const;

    /// As tab-separated text; every row if none is selected.
    void copySelection() const;

signals:
    /// The current row has changed to this row of the source model.
    void rowSelected(int sourceRow);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    QSortFilterProxyModel* m_proxy = new QSortFilterProxyModel(this);
};

} // namespace ef::ui
