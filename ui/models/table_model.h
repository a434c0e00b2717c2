#pragma once

#include <QAbstractTableModel>

#include <optional>

namespace ef::ui {

/// The base of read-only tables: a subclass gives the row count and the cells.
class TableModel : public QAbstractTableModel {
public:
    /// A cell's number if it has one, and otherwise its text.
    static constexpr int sortRole = Qt::UserRole;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    struct Cell {
        QString text{};
        std::optional<double> sortValue{};
    };

    TableModel(QStringList headers, QObject* parent);

    static Cell createPercentCell(double fraction);

    [[nodiscard]] virtual int getRowCount() const = 0;
    [[nodiscard]] virtual Cell getCell(int row, int column) const = 0;

private:
    QStringList m_headers;
};

} // namespace ef::ui
