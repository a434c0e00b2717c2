#pragma once

#include "core/workflows/album/photo_search.h"
#include "ui/session.h"

namespace ef::ui {

/// A dialog with one of `photos` large and its faces labelled, starting at `index`.
void showPhotoViewer(QWidget* parent, Session& session, std::vector<AlbumPhoto> photos, int index);

/// Opens the directory of `path` in the desktop's file manager.
void showInFileManager(const QString& path);

} // namespace ef::ui
