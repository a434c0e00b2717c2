#pragma once

#include "core/base/error.h"
#include "core/image/codecs/decoders.h"

#include <opencv2/core.hpp>

namespace ef {

/// A file in memory whose format is known.
struct EncodedImage {
    QByteArray bytes;
    const Decoder* decoder = nullptr;
    ImageHeader header;
};

/// Selects the decoder by the content, and reads the header.
Expected<EncodedImage> parseImage(const QByteArray& bytes);

/// The pixels before any EXIF orientation. A rotation that is part of the format, as in HEIC, has been applied.
struct StoredGeometry {
    QSize size;
    int orientation = 1; ///< As in EXIF, from 1 to 8.
};

Expected<StoredGeometry> readStoredGeometry(const QByteArray& bytes);

/// Upright 8-bit BGR pixels, with both sides divided by `reduction`, a power of 2. Waits while other threads' decoders
/// occupy the memory budget.
Expected<cv::Mat> decodeImage(const EncodedImage& encoded, int reduction);

/// 8-bit BGR pixels, each the mean of `reduction` x `reduction` pixels of `image`.
cv::Mat reduceImage(const QImage& image, int reduction);

} // namespace ef
