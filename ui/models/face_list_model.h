#pragma once

#include "core/library/face_record.h"

#include <QAbstractListModel>
#include <QCache>
#include <QPixmap>

namespace ef::ui {

/// Rows that each stand for some faces: people, or groups.
class FaceListModel : public QAbstractListModel {
    Q_OBJECT
public:
    static constexpr int iconSide = 36;

    struct Row {
        QString key; ///< Identifies the row across changes.
        QString text;
        FacePtr face{}; ///< For the icon.
    };

    using QAbstractListModel::QAbstractListModel;

    /// If the keys are unchanged, views keep their selection and scroll position.
    void setRows(std::vector<Row> rows);
    [[nodiscard]] const QString& getKey(int row) const { return m_rows[row].key; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<Row> m_rows;
    mutable QCache<int, QPixmap> m_icons{200};
};

} // namespace ef::ui
