#include "ui/models/batch_results_model.h"

#include "core/base/text.h"
#include "ui/widgets/tiles.h"

#include <QFileInfo>

namespace ef::ui {

BatchResultsModel::BatchResultsModel(QObject* parent)
    : TableModel({tr("Photo"), tr("Answer"), tr("Confidence"), tr("Nearest"), tr("From face space")}, parent)
{
}

void BatchResultsModel::setBatch(const std::shared_ptr<const BatchIdentification>& batch)
{
    beginResetModel();
    m_batch = batch;
    m_rows.clear();
    m_icons.clear();
    for (const int photoIndex : makeIndices(batch ? getElementCount(batch->photos) : 0)) {
        for (const int faceIndex : makeIndices(std::max(1, getElementCount(batch->photos[photoIndex].faces))))
            m_rows.push_back({photoIndex, faceIndex});
    }
    endResetModel();
}

const Identification* BatchResultsModel::findResult(int row) const
{
    return getPhoto(row).faces.empty() ? nullptr : &getPhoto(row).faces[getFaceIndex(row)];
}

bool BatchResultsModel::isRejected(const Identification& result) const
{
    return m_rejections.contains({result.face, result.getName() + result.getSuggestion()});
}

QString BatchResultsModel::getProposedName(int row) const
{
    const Identification* result = findResult(row);
    return result == nullptr || isRejected(*result) ? QString() : result->getName() + result->getSuggestion();
}

void BatchResultsModel::rejectRows(const std::vector<int>& rows)
{
    for (const int row : rows) {
        if (const QString name = getProposedName(row); !name.isEmpty()) {
            m_rejections.emplace(findResult(row)->face, name);
            emit dataChanged(index(row, LabelColumn), index(row, ConfidenceColumn));
        }
    }
}

QByteArray BatchResultsModel::encodeCsv(const std::vector<int>& rows) const
{
    QList<QStringList> lines{{"photo", "answer", "name", "confidence", "x", "y", "width", "height"}};
    for (const int row : rows) {
        const QString name = getProposedName(row);
        QStringList& line = lines.emplace_back(QStringList{
            escapeCsvField(getPhoto(row).path), escapeCsvField(getCell(row, LabelColumn).text), escapeCsvField(name)});
        if (const Identification* result = findResult(row)) {
            const cv::Rect box = result->face->detection.box;
            line << (name.isEmpty() ? QString() : QString::number(result->confidence, 'f', 3));
            for (const int number : {box.x, box.y, box.width, box.height})
                line << QString::number(number);
        }
        line.resize(lines.front().size());
    }
    return ef::encodeCsv(lines);
}

QVariant BatchResultsModel::data(const QModelIndex& index, int role) const
{
    if (role != Qt::DecorationRole || index.column() != PhotoColumn)
        return TableModel::data(index, role);
    if (const Identification* result = findResult(index.row()); !m_icons.contains(index.row()))
        m_icons.insert(index.row(), new QPixmap(createRoundedIcon(
                                        result != nullptr ? createThumbnail(*result->face) : QImage(), iconSide)));
    return *m_icons.object(index.row());
}

int BatchResultsModel::getRowCount() const
{
    return getElementCount(m_rows);
}

TableModel::Cell BatchResultsModel::getCell(int row, int column) const
{
    const PhotoResult& photo = getPhoto(row);
    if (column == PhotoColumn)
        return {QFileInfo(photo.path).fileName()};
    if (photo.faces.empty()) {
        if (column == LabelColumn)
            return {photo.error.isEmpty() ? tr("No face found") : tr("Unreadable: %1").arg(photo.error)};
        return column == NearestColumn ? Cell{} : Cell{.sortValue = -1};
    }
    const Identification& result = photo.faces[getFaceIndex(row)];
    switch (column) {
    case LabelColumn:
        return {isRejected(result) ? tr("Not %1").arg(result.candidates.front().name) : result.getDisplayLabel()};
    case ConfidenceColumn:
        // Beside "Unknown" it would read as being about the stranger.
        if (getProposedName(row).isEmpty())
            return {.sortValue = -1};
        return {result.enrolledName.isEmpty() ? formatConfidence(result.confidence) : tr("In the library"),
                result.confidence};
    case NearestColumn:
        return {result.candidates.empty() ? QString() : result.candidates.front().name};
    default:
        return {QString("%L1").arg(result.distanceFromSpace, 0, 'f', 1), result.distanceFromSpace};
    }
}

} // namespace ef::ui
