#pragma once

#include <Eigen/Core>

#include <vector>

class QDataStream;

namespace ef {

/// Row-major. Throughout the project each sample (a face, an eigenface or a centroid) is a row.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowVector = Eigen::RowVectorXf;
using MatrixView = Eigen::Ref<const Matrix>;
using MutableMatrixRef = Eigen::Ref<Matrix>;

inline int getRowCount(const MatrixView& matrix)
{
    return static_cast<int>(matrix.rows());
}

inline int getColumnCount(const MatrixView& matrix)
{
    return static_cast<int>(matrix.cols());
}

Matrix gatherRows(const MatrixView& matrix, const std::vector<int>& rows);
void appendRows(Matrix& matrix, const MatrixView& rows);

/// Rows scaled to length 1. Zero rows stay zero.
Matrix normaliseRows(Matrix rows);

/// The indices of the `maxCount` largest values in descending order of value; ties go to the lower index.
std::vector<int> findTopKIndices(const RowVector& values, int maxCount);

void writeMatrix(QDataStream& stream, const MatrixView& matrix);

/// Throws Error (Damaged) if the stored shape exceeds the data or differs from rows x columns (-1 accepts any).
Matrix readMatrix(QDataStream& stream, int rows = -1, int columns = -1);

} // namespace ef
