#include "ui/pages/people/face_grid.h"

#include "ui/pages/people/photo_viewer.h"
#include "ui/widgets/widget_factory.h"

#include <QFileInfo>
#include <QSet>

namespace ef::ui {

FaceGrid::FaceGrid(Session& session, const QString& objectName, const QString& accessibleName)
    : TileView(accessibleName, 112, 1), m_session(session)
{
    setObjectName(objectName);
    setSelectionMode(ExtendedSelection);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &FaceGrid::selectionEdited);
    connect(this, &TileView::tileSelected, this, [this](int index) { m_session.selectFace(getRecords()[index].face); });
    connect(this, &TileView::activated, this, &FaceGrid::openPhoto);
}

void FaceGrid::showFaces(std::vector<FaceRecord> records, const Decorator& decorate)
{
    const bool hasSameFaces = std::ranges::equal(records, getRecords(), {}, &FaceRecord::id, &FaceRecord::id);
    if (!decorate && std::ranges::equal(records, getRecords(), {}, &FaceRecord::face, &FaceRecord::face) &&
        hasSameFaces)
        return;
    const QSet<FaceId> selectedIds = getSelectedIds() | std::ranges::to<QSet<FaceId>>();
    if (!hasSameFaces)
        select(-1);
    m_records = std::make_shared<std::vector<FaceRecord>>(std::move(records));
    showTiles(getElementCount(getRecords()), [shown = m_records, decorate](int index) {
        const FaceRecord& record = (*shown)[index];
        Tile tile{createThumbnail(*record.face), QFileInfo(record.face->source).fileName()};
        if (decorate)
            decorate(tile, record);
        return tile;
    });
    if (!hasSameFaces && !selectedIds.isEmpty())
        selectMany(findIndices(getElementCount(getRecords()),
                               [&](int index) { return selectedIds.contains(getRecords()[index].id); }));
}

std::vector<FaceId> FaceGrid::getSelectedIds() const
{
    return {std::from_range,
            getSelectedIndices() | std::views::transform([this](int index) { return getRecords()[index].id; })};
}

std::vector<FaceId> FaceGrid::getTargetIds() const
{
    return selectionModel()->hasSelection()
               ? getSelectedIds()
               : std::vector(std::from_range, getRecords() | std::views::transform(&FaceRecord::id));
}

void FaceGrid::openPhoto(const QModelIndex& index)
{
    showPhotoViewer(this, m_session,
                    {createAlbumPhoto(*m_session.getEngine().getState().library, *getRecords()[index.row()].face)}, 0);
}

} // namespace ef::ui
