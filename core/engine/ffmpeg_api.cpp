#include "core/engine/ffmpeg_api.h"

#include "core/base/error.h"

#include <QLibrary>

namespace ef {

QFunctionPointer FfmpegApi::resolveSymbol(const char* name)
{
    // libavformat brings libavcodec and libavutil with it.
    if (const QFunctionPointer function = QLibrary::resolve("avformat", LIBAVFORMAT_VERSION_MAJOR, name))
        return function;
    if (const QFunctionPointer function = QLibrary::resolve("swscale", LIBSWSCALE_VERSION_MAJOR, name))
        return function;
    throw Error(ErrorCode::MissingAsset,
                QObject::tr("Videos need FFmpeg's libavformat %1 and libswscale %2, which are not installed.")
                    .arg(LIBAVFORMAT_VERSION_MAJOR)
                    .arg(LIBSWSCALE_VERSION_MAJOR));
}

const FfmpegApi& FfmpegApi::getInstance()
{
    static const FfmpegApi instance;
    return instance;
}

} // namespace ef
