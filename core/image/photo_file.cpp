#include "core/image/photo_file.h"

#include "core/base/files.h"

#include <QFileInfo>

namespace ef {
namespace {

Expected<void> checkPhotoSize(QSize size)
{
    if (qint64{size.width()} * size.height() <= qint64{maxPhotoMegapixels} * 1'000'000)
        return {};
    return makeFailure(ErrorCode::LimitExceeded,
                       QObject::tr("at %1 x %2 pixels it is larger than the limit of %3 megapixels")
                           .arg(size.width())
                           .arg(size.height())
                           .arg(maxPhotoMegapixels));
}

} // namespace

int computeReduction(QSize size, int side)
{
    int reduction = 1;
    while (std::max(size.width(), size.height()) / reduction / 2 >= side &&
           std::min(size.width(), size.height()) / reduction >= 2)
        reduction *= 2;
    return reduction;
}

Expected<PhotoFile> PhotoFile::open(const PhotoSource& source)
{
    if (!source.image.isNull()) {
        return checkPhotoSize(source.image.size()).transform([&] {
            PhotoFile file;
            file.m_image = source.image;
            file.m_encoded.header.size = source.image.size();
            file.m_path = source.path;
            const cv::Mat pixels = reduceImage(source.image, computeReduction(source.image.size(), workingSide));
            file.m_hash = computeContentHash({pixels.datastart, pixels.dataend});
            return file;
        });
    }
    static MemoryBudget budget(512);
    MemoryBudget::Reservation reservation = budget.reserve(QFileInfo(source.path).size());
    Expected<PhotoFile> file = tryReadFile(source.path).and_then(openBytes);
    if (file) {
        file->m_reservation = std::move(reservation);
        file->m_hash = computeContentHash(file->m_encoded.bytes);
        file->m_path = source.path;
    }
    return file;
}

Expected<PhotoFile> PhotoFile::openBytes(const QByteArray& bytes)
{
    return parseImage(bytes).and_then([](const EncodedImage& encoded) {
        return checkPhotoSize(encoded.header.size).transform([&] {
            PhotoFile file;
            file.m_encoded = encoded;
            return file;
        });
    });
}

Expected<Photo> PhotoFile::decode(int side) const
{
    const int reduction = computeReduction(getSize(), side);
    const Expected<cv::Mat> pixels =
        m_image.isNull() ? decodeImage(m_encoded, reduction) : reduceImage(m_image, reduction);
    return pixels.transform(
        [&](const cv::Mat& decoded) { return Photo{decoded, static_cast<float>(reduction), m_hash, m_path}; });
}

} // namespace ef
