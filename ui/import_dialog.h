#pragma once

#include "core/engine/album_queries.h"
#include "ui/page.h"

#include <QButtonGroup>
#include <QDialog>

namespace ef::ui {

/// Shows what a directory seems to be before it is read, and lets the user change that.
class ImportDialog : public QDialog {
    Q_OBJECT
public:
    enum class Target { ThisLibrary, NewLibrary };

    /// It deletes itself.
    ImportDialog(QWidget* parent, Engine& engine, ImportPreview preview, Target target);

    void accept() override;

signals:
    void albumScanStarted();

private:
    void setUpLayout();
    void showLayout();
    [[nodiscard]] PhotoLayout getLayout() const { return static_cast<PhotoLayout>(m_layouts->checkedId()); }

    Engine& m_engine;
    Editor m_editor;
    ImportPreview m_preview;
    QButtonGroup* m_layouts = new QButtonGroup(this);
    QButtonGroup* m_targets = new QButtonGroup(this);
    TileView* m_samples = assignObjectName(new TileView(tr("Sample photos"), 100, 1), "importSampleTiles");
    QLabel* m_summary = assignObjectName(createWrappedLabel({}, TextStyle::Body), "importSummaryLabel");
    QPushButton* m_importButton = nullptr;
};

} // namespace ef::ui
