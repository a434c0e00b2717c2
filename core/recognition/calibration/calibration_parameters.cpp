#include "core/recognition/calibration/calibration_parameters.h"

#include "core/base/assets.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/face/face_embedding.h"
#include "core/recognition/texture_features.h"

#include <QDataStream>
#include <QIODevice>

namespace ef {
namespace {

using QuantisedMatrix = Eigen::Matrix<qint16, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

QByteArray getNeuralHeader()
{
    return "Eigenfaces neural calibration, format 1, embedding " + QByteArray::number(embeddingVersion) + '\n';
}

QByteArray getTextureHeader()
{
    return "Eigenfaces texture calibration, format 1, features " + QByteArray::number(getTextureFeatureCount()) + '\n';
}

void requireValid(bool isValid)
{
    if (!isValid)
        throw Error(ErrorCode::Damaged, QObject::tr("the calibration is damaged or from another version"));
}

/// 16-bit fixed point with one step size for each row, which halves the committed files.
void writeQuantisedMatrix(QDataStream& stream, const Matrix& matrix)
{
    const RowVector steps =
        matrix.cwiseAbs().rowwise().maxCoeff().cwiseMax(1e-20F) / std::numeric_limits<qint16>::max();
    const QuantisedMatrix values = (steps.cwiseInverse().asDiagonal() * matrix).array().round().cast<qint16>();
    writeMatrix(stream, steps);
    stream << QByteArray::fromRawData(reinterpret_cast<const char*>(values.data()), values.size() * 2);
}

/// A `rowCount` of -1 accepts any.
Matrix readQuantisedMatrix(QDataStream& stream, int rowCount = -1)
{
    const RowVector steps = readMatrix(stream, 1, rowCount);
    QByteArray bytes;
    stream >> bytes;
    requireValid(steps.size() > 0 && !bytes.isEmpty() && bytes.size() % (2 * steps.size()) == 0);
    const auto values = QuantisedMatrix::Map(reinterpret_cast<const qint16*>(bytes.constData()), steps.size(),
                                             bytes.size() / (2 * steps.size()));
    return steps.asDiagonal() * values.cast<float>();
}

void writeOpenSetModel(QDataStream& stream, const OpenSetModel& model)
{
    writeMatrix(stream, model.thresholdCoefficients);
    writeMatrix(stream, model.confidenceCoefficients);
    writeMatrix(stream, RowVector::Constant(1, model.photoCountSlope));
    stream << qint32{model.maxPersonCount};
}

OpenSetModel readOpenSetModel(QDataStream& stream)
{
    OpenSetModel model;
    model.thresholdCoefficients = readMatrix(stream, 1, OpenSetModel::ThresholdTerms::SizeAtCompileTime);
    model.confidenceCoefficients = readMatrix(stream, 1, OpenSetModel::ConfidenceTerms::SizeAtCompileTime);
    model.photoCountSlope = readMatrix(stream, 1, 1)(0, 0);
    stream >> model.maxPersonCount;
    requireValid(model.maxPersonCount > 0);
    return model;
}

template <typename Parameters>
Parameters readAsset(Parameters (*decode)(const QByteArray&))
{
    const QString path = getAssetPath(Parameters::fileName);
    try {
        return decode(readFile(path));
    } catch (const Error& error) {
        throw Error(error.getCode(), QObject::tr("Cannot read %1: %2.").arg(path, getErrorMessage(error)));
    }
}

} // namespace

QByteArray encodeParameters(const NeuralParameters& parameters)
{
    QByteArray bytes = getNeuralHeader();
    QDataStream stream(&bytes, QIODevice::WriteOnly | QIODevice::Append);
    writeOpenSetModel(stream, parameters.openSet);
    writeQuantisedMatrix(stream, parameters.cohort.means);
    writeQuantisedMatrix(stream, parameters.cohort.scaledCovariances);
    return bytes;
}

NeuralParameters decodeNeuralParameters(const QByteArray& bytes)
{
    requireValid(bytes.startsWith(getNeuralHeader()));
    QDataStream stream(bytes);
    stream.device()->seek(getNeuralHeader().size());
    NeuralParameters parameters{{}, readOpenSetModel(stream)};
    CohortModel& cohort = parameters.cohort;
    cohort.means = readQuantisedMatrix(stream);
    cohort.scaledCovariances = readQuantisedMatrix(stream, static_cast<int>(cohort.means.size()));
    requireValid(cohort.scaledCovariances.cols() == cohort.means.cols());
    return parameters;
}

QByteArray encodeParameters(const TextureParameters& parameters)
{
    QByteArray bytes = getTextureHeader();
    QDataStream stream(&bytes, QIODevice::WriteOnly | QIODevice::Append);
    writeOpenSetModel(stream, parameters.openSet);
    const SessionModel& session = parameters.session;
    writeMatrix(stream, RowVector{{session.variedSimilarity, session.sessionSimilarity, session.thresholdOffset}});
    const TextureCohort& cohort = parameters.cohort;
    for (const Matrix* matrix : {&cohort.basis, &cohort.means, &cohort.residualDeviations, &cohort.covarianceFactors})
        writeQuantisedMatrix(stream, *matrix);
    return bytes;
}

TextureParameters decodeTextureParameters(const QByteArray& bytes)
{
    requireValid(bytes.startsWith(getTextureHeader()));
    QDataStream stream(bytes);
    stream.device()->seek(getTextureHeader().size());
    TextureParameters parameters{{}, readOpenSetModel(stream), {}};
    const RowVector session = readMatrix(stream, 1, 3);
    parameters.session = {session[0], session[1], session[2]};
    TextureCohort& cohort = parameters.cohort;
    cohort.basis = readQuantisedMatrix(stream);
    cohort.means = readQuantisedMatrix(stream);
    cohort.residualDeviations = readQuantisedMatrix(stream, getRowCount(cohort.means));
    cohort.covarianceFactors = readQuantisedMatrix(stream, getRowCount(cohort.means) * getRowCount(cohort.basis));
    for (const Matrix* matrix : {&cohort.basis, &cohort.means, &cohort.residualDeviations})
        requireValid(matrix->cols() == getTextureFeatureCount());
    requireValid(cohort.covarianceFactors.cols() == cohort.basis.rows() && session[0] < session[1]);
    return parameters;
}

const NeuralParameters& getNeuralParameters()
{
    static const NeuralParameters parameters = readAsset(&decodeNeuralParameters);
    return parameters;
}

const TextureParameters& getTextureParameters()
{
    static const TextureParameters parameters = readAsset(&decodeTextureParameters);
    return parameters;
}

} // namespace ef
