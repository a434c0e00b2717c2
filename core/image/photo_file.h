#pragma once

#include "core/image/decoding.h"
#include "core/image/memory_budget.h"
#include "core/image/photo.h"

namespace ef {

/// A photo that has been read once and can be decoded at several sizes. The bytes of open files share a memory budget,
/// so a thread must not open one while it holds another.
class PhotoFile {
public:
    /// The error message is the cause alone.
    static Expected<PhotoFile> open(const PhotoSource& source);
    /// Without a hash or a path.
    static Expected<PhotoFile> openBytes(const QByteArray& bytes);

    /// Before any EXIF rotation.
    [[nodiscard]] QSize getSize() const { return m_encoded.header.size; }
    [[nodiscard]] const QByteArray& getHash() const { return m_hash; }
    /// Whether a reduced photo is faster to decode.
    [[nodiscard]] bool supportsScaling() const { return m_encoded.header.supportsScaling; }

    /// Halved while its longer side stays at least `side`.
    [[nodiscard]] Expected<Photo> decode(int side) const;

private:
    MemoryBudget::Reservation m_reservation;
    EncodedImage m_encoded;
    QImage m_image; ///< In place of the encoded bytes, for pixels that come from no file.
    QByteArray m_hash;
    QString m_path;
};

/// The power of 2 by which a photo is reduced so that its longer side stays at least `side`.
int computeReduction(QSize size, int side);

} // namespace ef
