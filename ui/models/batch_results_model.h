#pragma once

#include "core/engine/queries.h"
#include "ui/models/table_model.h"

#include <QCache>
#include <QPixmap>

#include <set>

namespace ef::ui {

/// One row for each face of a batch of photos, and one for each photo without a face.
class BatchResultsModel : public TableModel {
    Q_OBJECT

public:
    static constexpr int iconSide = 32;
    enum Column { PhotoColumn, LabelColumn, ConfidenceColumn, NearestColumn, DistanceColumn };

    explicit BatchResultsModel(QObject* parent = nullptr);

    /// Null empties the table.
    void setBatch(const std::shared_ptr<const BatchIdentification>& batch);
    [[nodiscard]] const PhotoResult& getPhoto(int row) const { return m_batch->photos[m_rows[row].photoIndex]; }
    /// Within the row's photo; 0 if that has no face.
    [[nodiscard]] int getFaceIndex(int row) const { return m_rows[row].faceIndex; }

    /// Null if the row's photo has no face.
    [[nodiscard]] const Identification* findResult(int row) const;
    /// The name or suggestion of a row; empty if it has none, or rejectRows has withdrawn it.
    [[nodiscard]] QString getProposedName(int row) const;
    /// Withdraws their names, also in later batches of the same faces.
    void rejectRows(const std::vector<int>& rows);
    /// A line for each of `rows`, with the photo's full path and the face's box.
    [[nodiscard]] QByteArray encodeCsv(const std::vector<int>& rows) const;

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

protected:
    [[nodiscard]] int getRowCount() const override;
    [[nodiscard]] Cell getCell(int row, int column) const override;

private:
    struct Row {
        int photoIndex = 0;
        int faceIndex = 0;
    };

    std::shared_ptr<const BatchIdentification> m_batch;
    std::vector<Row> m_rows;
    std::set<std::pair<FacePtr, QString>> m_rejections;
    mutable QCache<int, QPixmap> m_icons{200};

    [[nodiscard]] bool isRejected(const Identification& result) const;
};

} // namespace ef::ui
