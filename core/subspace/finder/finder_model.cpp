#include "core/subspace/finder/finder_model.h"

#include "core/base/assets.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/subspace/finder/cells.h"

#include <QDataStream>
#include <QIODevice>
#include <QObject>

namespace ef {

RowVector FinderModel::computeLogLikelihoodRatios(const Matrix& windows) const
{
    const Matrix coordinates = windows * basis.transpose();
    // The prefilter is discriminative and the mixtures generative, so their errors differ and combining them helps.
    constexpr float prefilterVoteWeight = 40;
    const RowVector prefilterScores = (prefilterWeights * windows.transpose()).array() + prefilterBias;
    return computeLogLikelihoods(faceMixture, coordinates) - computeLogLikelihoods(nonFaceMixture, coordinates) +
           prefilterVoteWeight * prefilterScores;
}

QByteArray FinderModel::toBytes() const
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    writeMatrix(stream, prefilterWeights);
    writeMatrix(stream, Matrix::Constant(1, 1, prefilterBias));
    writeMatrix(stream, basis);
    writeMixture(stream, faceMixture);
    writeMixture(stream, nonFaceMixture);
    return bytes;
}

FinderModel FinderModel::fromBytes(const QByteArray& bytes)
{
    QDataStream stream(bytes);
    FinderModel model;
    model.prefilterWeights = readMatrix(stream, 1, windowValues);
    model.prefilterBias = readMatrix(stream, 1, 1)(0, 0);
    model.basis = readMatrix(stream, -1, windowValues);
    model.faceMixture = readMixture(stream, getRowCount(model.basis));
    model.nonFaceMixture = readMixture(stream, getRowCount(model.basis));
    return model;
}

QString getFinderModelPath()
{
    return getAssetPath("finder.model");
}

const FinderModel& getFinderModel()
{
    static const FinderModel model = [] {
        try {
            return FinderModel::fromBytes(readFile(getFinderModelPath()));
        } catch (const Error& error) {
            throw Error(ErrorCode::MissingAsset,
                        QObject::tr("Cannot read %1: %2").arg(getFinderModelPath(), getErrorMessage(error)));
        }
    }();
    return model;
}

} // namespace ef
