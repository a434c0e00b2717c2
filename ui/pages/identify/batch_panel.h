#pragma once

#include "ui/models/batch_results_model.h"
#include "ui/session.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

/// The results for many photos, as a table that follows the library. It is hidden while there are none.
class BatchPanel : public QWidget {
    Q_OBJECT

public:
    explicit BatchPanel(Session& session);

    /// `paths` may hold files and directories.
    void identifyPaths(const QStringList& paths);

signals:
    void openChanged(bool isOpen);
    void faceSelected(const QString& path, int faceIndex);

private:
    void showBatch(const std::shared_ptr<const BatchIdentification>& batch);
    void requestUpdate();
    void setUpLayout();
    void closeTable();
    void updateButtons();
    void confirmRows();
    void exportCsv();
    void selectFace(int row);

    Session& m_session;
    Engine& m_engine;
    std::shared_ptr<const BatchIdentification> m_batch; ///< Outlives its rows, which are removed during an update.
    int m_rowToRestore = 0;
    BatchResultsModel* m_model = new BatchResultsModel(this);
    TableView* m_table = assignObjectName(new TableView(tr("Results table"), m_model), "resultsTable");
    QPushButton* m_confirmButton = nullptr;
    QPushButton* m_rejectButton = nullptr;
    Request m_batchRequest;
    Request m_updateRequest;
};

} // namespace ef::ui
