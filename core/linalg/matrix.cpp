#include "core/linalg/matrix.h"

#include "core/base/containers.h"
#include "core/base/error.h"

#include <QDataStream>
#include <QIODevice>
#include <QtEndian>

namespace ef {

static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN, "Matrices are stored as they lie in memory");

Matrix gatherRows(const MatrixView& matrix, const std::vector<int>& rows)
{
    Matrix gathered(getElementCount(rows), matrix.cols());
    for (const auto [index, row] : std::views::enumerate(rows))
        gathered.row(index) = matrix.row(row);
    return gathered;
}

void appendRows(Matrix& matrix, const MatrixView& rows)
{
    matrix.conservativeResize(matrix.rows() + rows.rows(), rows.cols());
    matrix.bottomRows(rows.rows()) = rows;
}

Matrix normaliseRows(Matrix rows)
{
    for (int index = 0; index < rows.rows(); ++index)
        rows.row(index).normalize();
    return rows;
}

std::vector<int> findTopKIndices(const RowVector& values, int maxCount)
{
    std::vector<int> order = makeIndices(getElementCount(values));
    const auto end = order.begin() + std::min(maxCount, getElementCount(order));
    std::partial_sort(order.begin(), end, order.end(),
                      [&](int a, int b) { return values[a] > values[b] || (values[a] == values[b] && a < b); });
    order.erase(end, order.end());
    return order;
}

void writeMatrix(QDataStream& stream, const MatrixView& matrix)
{
    stream << qint32{getRowCount(matrix)} << qint32{getColumnCount(matrix)};
    for (int index = 0; index < matrix.rows(); ++index)
        stream.writeRawData(reinterpret_cast<const char*>(matrix.row(index).data()), getColumnCount(matrix) * 4);
}

Matrix readMatrix(QDataStream& stream, int rows, int columns)
{
    qint32 height = -1;
    qint32 width = -1;
    stream >> height >> width;
    constexpr int maxDimension = 1 << 24;
    const bool isValidShape = stream.status() == QDataStream::Ok && height >= 0 && width >= 0 &&
                              height < maxDimension && width < maxDimension &&
                              qint64{height} * width * 4 <= stream.device()->bytesAvailable();
    if (!isValidShape || (rows >= 0 && rows != height) || (columns >= 0 && columns != width))
        throw Error(ErrorCode::Damaged, QObject::tr("A stored model has the wrong size."));
    Matrix matrix(height, width);
    stream.device()->read(reinterpret_cast<char*>(matrix.data()), matrix.size() * 4);
    // Well above the largest variance that faces can have, yet low enough that products stay finite.
    constexpr float maxMagnitude = 1e10F;
    if (!std::isfinite(matrix.sum()) || (matrix.size() > 0 && matrix.cwiseAbs().maxCoeff() > maxMagnitude))
        throw Error(ErrorCode::Damaged, QObject::tr("A stored model holds impossible values."));
    return matrix;
}

} // namespace ef
