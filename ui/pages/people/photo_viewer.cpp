#include "ui/pages/people/photo_viewer.h"

#include "core/engine/album_queries.h"
#include "ui/page.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/image_view.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

namespace ef::ui {
namespace {

class PhotoViewer : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PhotoViewer)
public:
    PhotoViewer(Session& session, std::vector<AlbumPhoto> photos, int index)
        : m_photos(std::move(photos)), m_request(session.getAnalysisService())
    {
        m_previousButton = createShortcutButton("previousPhotoButton", tr("Previous"), Qt::Key_Left, this,
                                                [this] { requestPhoto(m_index - 1); });
        m_nextButton = createShortcutButton("nextPhotoButton", tr("Next"), Qt::Key_Right, this,
                                            [this] { requestPhoto(m_index + 1); });
        QPushButton* showButton =
            createButton(tr("Show in folder"), this, [this] { showInFileManager(m_photos[m_index].path); });
        setLayout(
            createColumn({{m_view, 1}, createRow({{m_caption, 1}, m_previousButton, m_nextButton, showButton}, 8)}));
        m_previousButton->setVisible(m_photos.size() > 1);
        m_nextButton->setVisible(m_photos.size() > 1);
        requestPhoto(index);
    }

private:
    void requestPhoto(int index)
    {
        m_index = index;
        m_previousButton->setEnabled(index > 0);
        m_nextButton->setEnabled(index + 1 < getElementCount(m_photos));
        m_request.submit(createDisplayedPhotoQuery(m_photos[index]), this, &PhotoViewer::showPhoto);
    }

    void showPhoto(const DisplayedPhoto& displayed)
    {
        std::vector<PhotoView::Box> boxes;
        for (const FaceRecord& record : displayed.photo.records) {
            const bool isNamed = record.state == FaceState::Confirmed;
            if (record.state != FaceState::Ignored)
                boxes.push_back(
                    {toRect(record.face->detection.box, displayed.scale), record.person, isNamed ? 0 : 1, !isNamed});
        }
        m_view->setEmptyText(displayed.error);
        m_view->setImage(displayed.image);
        m_view->setBoxes(boxes);
        m_caption->setText(displayed.photo.path);
    }

    std::vector<AlbumPhoto> m_photos;
    int m_index = 0;
    PhotoView* m_view = assignObjectName(new PhotoView(tr("Photo"), {}), "albumPhotoView");
    QLabel* m_caption = createWrappedLabel();
    QPushButton* m_previousButton = nullptr;
    QPushButton* m_nextButton = nullptr;
    Request m_request;
};

} // namespace

void showPhotoViewer(QWidget* parent, Session& session, std::vector<AlbumPhoto> photos, int index)
{
    QDialog* dialog =
        createDialog(parent, QObject::tr("Photo"), createColumn({new PhotoViewer(session, std::move(photos), index)}),
                     QDialogButtonBox::NoButton);
    dialog->resize(parent->window()->size() * 0.9);
    dialog->open();
}

void showInFileManager(const QString& path)
{
    QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(path).absolutePath()));
}

} // namespace ef::ui
