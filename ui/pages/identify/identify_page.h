#pragma once

#include "ui/page.h"
#include "ui/pages/identify/batch_panel.h"
#include "ui/pages/identify/result_panel.h"

namespace ef::ui {

/// Names the faces in one photo, or in many as a table.
class IdentifyPage : public Page {
    Q_OBJECT

public:
    IdentifyPage(Session& session, QWidget* demoProbeList);

    [[nodiscard]] bool needsSpace() const override { return false; }
    bool handlePhotos(const std::vector<PhotoSource>& photos) override;

signals:
    void identificationShown();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setUpLayout(QWidget* demoProbeList);
    void connectSignals();
    void openPhotos();
    void loadPhoto(const QString& path, int faceIndex);
    void showPhoto();
    void requestIdentification();
    void showIdentifications(const std::vector<Identification>& results);
    void selectFace(int faceIndex);
    void rejectSuggestion();

    PhotoView* m_photo = assignObjectName(
        new PhotoView(tr("Photo"), tr("Drop a photo here, or paste one.\nMany photos, or a folder, give a table.")),
        "photoView");
    ResultPanel* m_resultPanel = new ResultPanel(getSession());
    BatchPanel* m_batchPanel = new BatchPanel(getSession());
    std::vector<Identification> m_results;
    int m_selectedFace = 0;
    int m_pendingSelection = 0; ///< The face to select when the next photo arrives.
    bool m_isOutdated = false;  ///< The photo or the library changed while the page was hidden.
    Request m_request{getSession().getAnalysisService()};
};

} // namespace ef::ui
