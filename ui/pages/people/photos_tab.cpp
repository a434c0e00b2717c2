#include "ui/pages/people/photos_tab.h"

#include "core/base/text.h"
#include "ui/pages/people/photo_viewer.h"
#include "ui/widgets/dialogs.h"

#include <QFileInfo>

namespace ef::ui {

PhotosTab::PhotosTab(Session& session) : m_session(session), m_request(session.getAnalysisService())
{
    m_grid->setSelectionMode(QAbstractItemView::ExtendedSelection);
    QPushButton* showButton =
        createButton(tr("Show in folder"), this, [this] { showInFileManager(getTargetPhotos().front().path); });
    m_buttons = createContainer(createRow(
        {showButton,
         assignObjectName(createButton(tr("Export copies…"), this, &PhotosTab::exportCopies), "exportCopiesButton"),
         assignObjectName(createButton(tr("Write sidecars…"), this, &PhotosTab::exportSidecars),
                          "exportSidecarsButton")},
        8));
    setLayout(createColumn({{m_grid, 1}, createRow({{m_summary, 1}, m_buttons})}));
    connect(m_grid, &TileView::tilesExposed, this, &PhotosTab::requestThumbnails);
    connect(m_grid, &TileView::activated, this,
            [this](const QModelIndex& index) { showPhotoViewer(this, m_session, *m_photos, index.row()); });
}

void PhotosTab::showPhotos(const LibraryPtr& library, const QStringList& names)
{
    std::vector<AlbumPhoto> photos = names.isEmpty() ? std::vector<AlbumPhoto>() : findPhotosShowing(*library, names);
    if (!std::ranges::equal(photos, *m_photos, {}, &AlbumPhoto::path, &AlbumPhoto::path))
        m_grid->select(-1);
    m_names = names;
    m_photos = std::make_shared<std::vector<AlbumPhoto>>(std::move(photos));
    m_grid->setEmptyText(names.size() > 1 ? tr("No photo shows them together.") : tr("There are no photo files."));
    const QString count = formatCount(getElementCount(*m_photos), Noun::Photo);
    m_summary->setText(names.size() > 1 ? tr("%1 of them together").arg(count)
                                        : tr("%1. Ctrl+click another person to see them together.").arg(count));
    m_buttons->setEnabled(!m_photos->empty());
    updateTiles();
}

void PhotosTab::updateTiles()
{
    m_grid->showTiles(getElementCount(*m_photos), [photos = m_photos, thumbnails = m_thumbnails](int index) {
        const AlbumPhoto& photo = (*photos)[index];
        const QImage image = thumbnails.value(photo.path);
        const bool isUnreadable = image.isNull() && thumbnails.contains(photo.path);
        return Tile{image,
                    QFileInfo(photo.path).fileName(),
                    {},
                    isUnreadable ? tr("The file is missing or unreadable.") : photo.listPersonNames().join(", "),
                    isUnreadable};
    });
}

void PhotosTab::requestThumbnails(const std::vector<int>& indices)
{
    // Each reply repaints the grid, which requests the next few of whatever is visible by then.
    constexpr int batchSize = 4;
    QStringList paths;
    for (const int index : indices) {
        if (const QString& path = (*m_photos)[index].path; paths.size() < batchSize && !m_thumbnails.contains(path))
            paths << path;
    }
    if (!paths.isEmpty() && !std::exchange(m_isLoading, true))
        m_request.submit(createThumbnailQuery(paths, qRound(photoTileSide * devicePixelRatioF())), this,
                         &PhotosTab::addThumbnails);
}

void PhotosTab::addThumbnails(const Thumbnails& thumbnails)
{
    constexpr int maxThumbnailCount = 1000;
    m_isLoading = false;
    if (m_thumbnails.size() > maxThumbnailCount)
        m_thumbnails.clear();
    m_thumbnails.insert(thumbnails);
    updateTiles();
}

std::vector<AlbumPhoto> PhotosTab::getTargetPhotos() const
{
    const std::vector<int> indices = m_grid->getSelectedIndices();
    return indices.empty() ? *m_photos : gatherElements(*m_photos, indices);
}

void PhotosTab::exportCopies()
{
    promptForDirectory(this, tr("Choose where to put the copies"),
                       [this, photos = getTargetPhotos(), name = m_names.join(" and ")](const QString& parent) {
                           const QString directory = findUnusedDirectory(parent, sanitiseFileName(name));
                           m_session.getAnalysisService().enqueuePhotoExport([=](const TaskContext& task) {
                               return exportPhotoCopies(photos, directory, true, task);
                           });
                       });
}

void PhotosTab::exportSidecars()
{
    promptSidecarExport(this, m_session, getTargetPhotos());
}

void promptSidecarExport(QWidget* parent, Session& session, const std::vector<AlbumPhoto>& photos)
{
    promptForConfirmation(parent,
                          QObject::tr("Write the names and face regions into an .xmp file beside each photo? Programs "
                                      "such as digiKam read those. The photos and existing sidecars stay as they are."),
                          QObject::tr("Write sidecars"), [&session, photos] {
                              session.getAnalysisService().enqueuePhotoExport(
                                  std::bind_front(ef::exportSidecars, photos));
                          });
}

} // namespace ef::ui
