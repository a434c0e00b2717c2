#include "core/image/codecs/decoders.h"

#include <array>

namespace ef {

const Decoder* const* getModuleDecoders()
{
    // An AVIF file is also a HEIF file, and LibRaw recognises some files by their size alone.
    static const std::array<const Decoder*, 6> decoders{&avifFormatDecoder, &heifDecoder, &jpegXlDecoder,
                                                        &targaDecoder,      &rawDecoder,  nullptr};
    return decoders.data();
}

} // namespace ef
