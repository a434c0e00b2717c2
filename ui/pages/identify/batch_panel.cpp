#include "ui/pages/identify/batch_panel.h"

#include "core/base/files.h"
#include "ui/widgets/dialogs.h"

#include <QHeaderView>
#include <QLineEdit>

namespace ef::ui {

BatchPanel::BatchPanel(Session& session)
    : m_session(session), m_engine(session.getEngine()),
      m_batchRequest(session.getAnalysisService(), Request::Kind::LongTask),
      m_updateRequest(session.getAnalysisService())
{
    setUpLayout();
    hide();
    connect(&m_engine, &Engine::documentChanged, this, &BatchPanel::requestUpdate);
    connect(&session, &Session::identifyOptionsChanged, this, &BatchPanel::requestUpdate);
    connect(m_table, &TableView::rowSelected, this, &BatchPanel::selectFace);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &BatchPanel::updateButtons);
    connect(m_model, &BatchResultsModel::modelReset, this, &BatchPanel::updateButtons);
}

void BatchPanel::setUpLayout()
{
    auto* filter = assignNames(new QLineEdit, "resultsFilterEdit", tr("Filter"));
    filter->setPlaceholderText(tr("Filter"));
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, m_table, &TableView::setFilterText);
    m_confirmButton = createShortcutButton("confirmRowsButton", tr("Confirm"), Qt::CTRL | Qt::Key_Return, this,
                                           [this] { confirmRows(); });
    m_rejectButton = createShortcutButton("rejectRowsButton", tr("Reject"), Qt::CTRL | Qt::Key_R, this, [this] {
        m_model->rejectRows(m_table->getSelectedRows());
        updateButtons();
    });
    QLayout* controls = createRow(
        {{filter, 1},
         m_confirmButton,
         m_rejectButton,
         assignObjectName(createButton(tr("Copy"), this, [this] { m_table->copySelection(); }), "copyRowsButton"),
         assignObjectName(createButton(tr("CSV…"), this, &BatchPanel::exportCsv), "exportRowsButton"),
         assignObjectName(createButton(tr("Close"), this, &BatchPanel::closeTable), "closeTableButton")},
        smallGap);
    setLayout(createColumn({createCard(createColumn({controls, {m_table, 1}}, smallGap))}));
    m_table->setSortingEnabled(true);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setIconSize({BatchResultsModel::iconSide, BatchResultsModel::iconSide});
    m_table->verticalHeader()->setDefaultSectionSize(BatchResultsModel::iconSide + 4);
}

void BatchPanel::updateButtons()
{
    const bool hasProposal = std::ranges::any_of(m_table->getSelectedRows(),
                                                 [this](int row) { return !m_model->getProposedName(row).isEmpty(); });
    m_confirmButton->setEnabled(hasProposal);
    m_rejectButton->setEnabled(hasProposal);
}

void BatchPanel::confirmRows()
{
    std::vector<FaceRecord> records;
    for (const int row : m_table->getSelectedRows()) {
        if (const QString name = m_model->getProposedName(row); !name.isEmpty())
            records.push_back({0, name, m_model->findResult(row)->face});
    }
    m_engine.createEditor().addRecords(records);
}

void BatchPanel::exportCsv()
{
    promptForSavePath(this, tr("Identified faces"), {tr("CSV file (*.csv)")},
                      [bytes = m_model->encodeCsv(m_table->getDisplayedRows())](const QString& path) {
                          writeOutputFile(path, OutputFormat::Csv, bytes);
                      });
}

void BatchPanel::identifyPaths(const QStringList& paths)
{
    m_batchRequest.submit(createBatchQuery(m_engine.getModels(), paths, m_session.getIdentifyOptions()), this,
                          &BatchPanel::showBatch);
}

void BatchPanel::showBatch(const std::shared_ptr<const BatchIdentification>& batch)
{
    m_updateRequest.cancel();
    m_batch = batch;
    // An edit does not cancel m_batchRequest, because its detections are still valid.
    if (batch->library != m_engine.getState().library) {
        requestUpdate();
        return;
    }
    m_model->setBatch(batch);
    emit openChanged(true);
    show();
    m_table->setCurrentIndex(m_table->model()->index(std::exchange(m_rowToRestore, 0), 0));
}

void BatchPanel::requestUpdate()
{
    if (!m_batch)
        return;
    m_rowToRestore = std::max(m_rowToRestore, m_table->currentIndex().row());
    m_model->setBatch(nullptr);
    m_updateRequest.submit(createBatchUpdateQuery(m_engine.getModels(), m_batch, m_session.getIdentifyOptions()), this,
                           &BatchPanel::showBatch);
}

void BatchPanel::closeTable()
{
    m_updateRequest.cancel();
    m_batch = nullptr;
    m_rowToRestore = 0;
    m_model->setBatch(nullptr);
    hide();
    emit openChanged(false);
}

void BatchPanel::selectFace(int row)
{
    if (isVisible())
        emit faceSelected(m_model->getPhoto(row).path, m_model->getFaceIndex(row));
}

} // namespace ef::ui
