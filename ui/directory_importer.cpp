#include "ui/directory_importer.h"

#include "ui/import_dialog.h"
#include "ui/widgets/dialogs.h"

namespace ef::ui {

DirectoryImporter::DirectoryImporter(QWidget* window, Session& session)
    : m_window(window), m_engine(session.getEngine()), m_request(session.getAnalysisService(), Request::Kind::LongTask)
{
}

void DirectoryImporter::promptForDirectory()
{
    ui::promptForDirectory(m_window, tr("Choose a folder of photos"),
                           std::bind_front(&DirectoryImporter::previewDirectory, this));
}

void DirectoryImporter::previewDirectory(const QString& directory)
{
    m_request.submit(Query<ImportPreview>(std::bind_front(previewImport, directory)), this,
                     &DirectoryImporter::showDialog);
}

void DirectoryImporter::openUnlessAmbiguous(const QString& directory)
{
    m_request.submit(Query<ImportPreview>(std::bind_front(previewImport, directory)), this,
                     &DirectoryImporter::openOrShowDialog);
}

void DirectoryImporter::openOrShowDialog(const ImportPreview& preview)
{
    if (preview.guess.reason.isEmpty())
        m_engine.openDirectory(preview.directory);
    else
        showDialog(preview);
}

void DirectoryImporter::showDialog(const ImportPreview& preview)
{
    // The sample is never proposed: its people would stay among the user's.
    const DocumentState& state = m_engine.getState();
    const bool adds = !state.isSample() && (m_addsByDefault || state.library->getTotalFaceCount() == 0);
    auto* dialog = new ImportDialog(m_window, m_engine, preview,
                                    adds ? ImportDialog::Target::ThisLibrary : ImportDialog::Target::NewLibrary);
    connect(dialog, &ImportDialog::albumScanStarted, this, &DirectoryImporter::albumScanStarted);
    dialog->open();
}

} // namespace ef::ui
