#include "ui/widgets/table_view.h"

#include "core/base/containers.h"
#include "core/base/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

#include <set>

namespace ef::ui {

TableView::TableView(const QString& accessibleName, TableModel* sourceModel)
{
    setAccessibleName(accessibleName);
    m_proxy->setSourceModel(sourceModel);
    m_proxy->setSortRole(TableModel::sortRole);
    m_proxy->setSortCaseSensitivity(Qt::CaseInsensitive);
    m_proxy->setFilterKeyColumn(-1);
    m_proxy->setFilterCaseSensitivity(Qt::CaseInsensitive);
    QTableView::setModel(m_proxy);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(26);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setEditTriggers(QAbstractItemView::NoEditTriggers);
    setSelectionBehavior(QAbstractItemView::SelectRows);
    setSelectionMode(QAbstractItemView::SingleSelection);
}

std::vector<int> TableView::getDisplayedRows() const
{
    return {std::from_range, std::views::iota(0, m_proxy->rowCount()) | std::views::transform([this](int row) {
                                 return m_proxy->mapToSource(m_proxy->index(row, 0)).row();
                             })};
}

std::vector<int> TableView::getSelectedRows() const
{
    std::set<int> positions;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        positions.insert_range(std::views::iota(range.top(), range.bottom() + 1));
    return positions.empty() ? std::vector<int>() : gatherElements(getDisplayedRows(), {std::from_range, positions});
}

void TableView::copySelection() const
{
    const QAbstractItemModel* source = m_proxy->sourceModel();
    QStringList lines;
    for (const int row : selectionModel()->hasSelection() ? getSelectedRows() : getDisplayedRows()) {
        QStringList texts;
        for (int column = 0; column < source->columnCount(); ++column)
            texts << escapeSpreadsheetFormula(source->index(row, column).data().toString().simplified());
        lines << texts.join('\t');
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        copySelection();
    else
        QTableView::keyPressEvent(event);
}

void TableView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid() && current.row() != previous.row())
        emit rowSelected(m_proxy->mapToSource(current).row());
}

} // namespace ef::ui
