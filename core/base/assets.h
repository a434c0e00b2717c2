#pragma once

#include <QString>

namespace ef {

/// The path of a bundled asset, in the build directory or an installation. The file may be absent.
QString getAssetPath(const QString& name);

} // namespace ef
