#pragma once

#include "ui/session.h"
#include "ui/widgets/tiles.h"

namespace ef::ui {

/// Faces as tiles with multiple selection. Activating one opens its photo.
class FaceGrid : public TileView {
    Q_OBJECT
public:
    using Decorator = std::function<void(Tile&, const FaceRecord&)>;

    FaceGrid(Session& session, const QString& objectName, const QString& accessibleName);

    /// The selected faces stay selected if they remain. Several threads may call `decorate` at once.
    void showFaces(std::vector<FaceRecord> records, const Decorator& decorate = {});

    [[nodiscard]] const std::vector<FaceRecord>& getRecords() const { return *m_records; }
    [[nodiscard]] std::vector<FaceId> getSelectedIds() const;
    /// The selected faces, or all if none is selected.
    [[nodiscard]] std::vector<FaceId> getTargetIds() const;

signals:
    void selectionEdited();

private:
    void openPhoto(const QModelIndex& index);

    Session& m_session;
    std::shared_ptr<const std::vector<FaceRecord>> m_records = std::make_shared<std::vector<FaceRecord>>();
};

} // namespace ef::ui
