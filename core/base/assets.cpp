#include "core/base/assets.h"

#include <QCoreApplication>
#include <QDir>

namespace ef {

QString getAssetPath(const QString& name)
{
    const QDir programs(QCoreApplication::applicationDirPath());
    const QString directory = programs.exists("eigenfaces-assets") ? "eigenfaces-assets" : EIGENFACES_INSTALLED_ASSETS;
    return QDir::cleanPath(programs.filePath(directory + '/' + name));
}

} // namespace ef
