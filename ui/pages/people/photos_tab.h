#pragma once

#include "core/engine/album_queries.h"
#include "ui/page.h"

namespace ef::ui {

/// The whole photos that show some people together, and their export.
class PhotosTab : public QWidget {
    Q_OBJECT
public:
    explicit PhotosTab(Session& session);

    void showPhotos(const LibraryPtr& library, const QStringList& names);

private:
    static constexpr int photoTileSide = 168;

    void updateTiles();
    void requestThumbnails(const std::vector<int>& indices);
    void addThumbnails(const Thumbnails& thumbnails);
    void exportCopies();
    void exportSidecars();
    /// The selected photos, or all if none is selected.
    [[nodiscard]] std::vector<AlbumPhoto> getTargetPhotos() const;

    Session& m_session;
    QStringList m_names;
    std::shared_ptr<const std::vector<AlbumPhoto>> m_photos = std::make_shared<std::vector<AlbumPhoto>>();
    Thumbnails m_thumbnails;
    bool m_isLoading = false;
    TileView* m_grid = assignObjectName(new TileView(tr("Photos"), photoTileSide, 1), "photoTiles");
    QLabel* m_summary = assignObjectName(createWrappedLabel(), "photoCountLabel");
    QWidget* m_buttons = nullptr;
    Request m_request;
};

/// Asks first, since it writes beside the user's photos.
void promptSidecarExport(QWidget* parent, Session& session, const std::vector<AlbumPhoto>& photos);

} // namespace ef::ui
