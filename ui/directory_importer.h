#pragma once

#include "core/engine/album_queries.h"
#include "ui/session.h"

namespace ef::ui {

/// Takes a directory from the user's choice or drop, through its preview, to the engine.
class DirectoryImporter : public QObject {
    Q_OBJECT
public:
    DirectoryImporter(QWidget* window, Session& session);

    /// Whether the preview proposes the open library, and not a new one.
    void setAddsByDefault(bool adds) { m_addsByDefault = adds; }

    void promptForDirectory();
    void previewDirectory(const QString& directory);
    /// For a directory on the command line, which needs a preview only if its paths mislead.
    void openUnlessAmbiguous(const QString& directory);

signals:
    void albumScanStarted();

private:
    void showDialog(const ImportPreview& preview);
    void openOrShowDialog(const ImportPreview& preview);

    QWidget* m_window;
    Engine& m_engine;
    bool m_addsByDefault = false;
    Request m_request;
};

} // namespace ef::ui
