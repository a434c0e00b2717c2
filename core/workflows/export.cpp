#include "core/workflows/export.h"

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/subspace/rendering.h"

#include <QDir>
#include <QtEndian>

namespace ef {
namespace {

/// NumPy's format 1.0: a magic string, a padded Python dictionary, then the values.
template <typename Values>
QByteArray encodeNpy(const Values& values, const QString& shape)
{
    constexpr int prefixBytes = 10;
    using Scalar = Values::Scalar;
    const QString type = std::same_as<Scalar, float> ? "<f4" : "|u1";
    QByteArray header = QString("{'descr': '%1', 'fortran_order': False, 'shape': (%2), }").arg(type, shape).toLatin1();
    header += QByteArray(63 - (prefixBytes + header.size()) % 64, ' ') + '\n';
    QByteArray file("\x93NUMPY\x01\x00..", prefixBytes);
    qToLittleEndian(static_cast<quint16>(header.size()), file.data() + prefixBytes - 2);
    return file + header +
           QByteArray(reinterpret_cast<const char*>(values.data()), values.size() * qsizetype{sizeof(Scalar)});
}

QByteArray encodeWeightsCsv(const Library& library, const Eigenspace& space, int componentCount,
                            const TaskContext& task)
{
    QStringList header{"person", "photo"};
    for (int component = 1; component <= componentCount; ++component)
        header << QString("w%1").arg(component);
    QByteArrayList lines(library.getFaceCount());
    parallelFor(
        library.getFaceCount(),
        [&, first = lines.data()](int row) {
            const FaceRecord& record = library.getRecords()[row];
            QByteArray line = (escapeCsvField(record.person) + ',' + escapeCsvField(record.face->source)).toUtf8();
            for (const float weight : space.weights.row(row).head(componentCount))
                line += ',' + QByteArray::number(weight, 'g', 7);
            first[row] = line + "\r\n";
        },
        task, QObject::tr("Exporting"));
    return encodeCsv({header}) + lines.join();
}

} // namespace

void exportSpace(const Library& library, const Eigenspace& space, int componentCount, const QString& directory,
                 const TaskContext& task)
{
    const int count = std::min(componentCount, space.getComponentCount());
    const QString imageShape = QString("%1, %1").arg(space.getSideLength());
    const QDir out(directory);
    // Checked first, so that a refusal leaves no mixture of two exports.
    checkImageOutputPath(out.filePath("eigenfaces.png"));
    checkOutputPath(out.filePath("weights.csv"), OutputFormat::Csv);
    for (const char* name : {"mean.npy", "eigenfaces.npy", "eigenvalues.npy", "total_variance.npy", "pixels.npy"})
        checkOutputPath(out.filePath(name), OutputFormat::NumPy);
    createDirectory(directory);
    writeFile(out.filePath("weights.csv"), encodeWeightsCsv(library, space, count, task));
    writeFile(out.filePath("mean.npy"), encodeNpy(space.mean, imageShape));
    writeFile(out.filePath("eigenfaces.npy"),
              encodeNpy(space.basis.topRows(count), QString("%1, ").arg(count) + imageShape));
    writeFile(out.filePath("eigenvalues.npy"), encodeNpy(space.variances.head(count), QString("%1,").arg(count)));
    writeFile(out.filePath("total_variance.npy"), encodeNpy(RowVector{{space.totalVariance}}, {}));
    writeFile(out.filePath("pixels.npy"),
              encodeNpy(computePixelRows(library.getGallery().faces, space.settings, space.framing, task),
                        QString("%1, ").arg(library.getFaceCount()) + imageShape));
    saveImage(renderEigenfaceSheet(space, count, ColourMap::Grey), out.filePath("eigenfaces.png"));
}

void exportFrames(const FaceSpace& space, const std::vector<RowVector>& frames, const QString& directory,
                  const QString& name, const TaskContext& task)
{
    createDirectory(directory);
    parallelFor(
        getElementCount(frames),
        [&](int frame) {
            const QString file = sanitiseFileName(name) + QString("-%1.png").arg(frame + 1, 3, 10, QChar('0'));
            saveImage(renderFace(space.reconstructPixels(frames[frame])), QDir(directory).filePath(file));
        },
        task, QObject::tr("Exporting"));
}

} // namespace ef
