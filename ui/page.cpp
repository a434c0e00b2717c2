#include "ui/page.h"

#include "core/subspace/subspace_operations.h"
#include "core/workflows/export.h"
#include "ui/widgets/dialogs.h"

#include <QFileInfo>

namespace ef::ui {

View::View(Session& session) : m_session(session)
{
    connect(&session, &Session::spaceChanged, this, [this] { invalidate(Stale::Space); });
    connect(&session, &Session::faceChanged, this, [this] { invalidate(Stale::Face); });
    connect(&session, &Session::componentsChanged, this, &View::redraw);
}

void View::invalidate(Stale stale)
{
    if (stale == Stale::Space)
        cancelRequests();
    m_stale = std::max(m_stale, stale);
    if (!isVisible() || !m_session.hasSpace())
        return;
    const Stale pending = std::exchange(m_stale, Stale::Nothing);
    if (pending >= Stale::Space)
        showSpace();
    if (pending >= Stale::Face)
        showFace();
    if (pending >= Stale::Components)
        showComponents();
}

void View::showEvent(QShowEvent* /*event*/)
{
    invalidate(Stale::Nothing);
}

void Page::buildPageLayout(const QString& title, const QString& hint, QLayout* controls, QLayout* body)
{
    setAccessibleName(title);
    setLayout(createColumn(
        {createRow({{createColumn({createLabel(title, TextStyle::Title), createWrappedLabel(hint)}, 0), 1}, controls}),
         {body, 1}}));
}

QPushButton* Page::createOpenPhotoButton()
{
    return createButton(tr("Open a photo…"), this, [this] {
        promptForPhotos(this, [this](const auto& photos) { handlePhotos({photos.front()}); });
    });
}

bool Page::selectFaceFromPhoto(const std::vector<PhotoSource>& photos)
{
    if (photos.size() != 1 || QFileInfo(photos.front().path).isDir() || !getSession().hasSpace())
        return false;
    getSession().loadPhoto(photos.front());
    return true;
}

ValueSlider* createComponentSlider(Session& session)
{
    auto* slider = assignObjectName(new ValueSlider(QObject::tr("K"), 0, 999, 0), "componentSlider");
    slider->setToolTip(QObject::tr("How many eigenfaces the pictures use. Recognition has its own K, in Settings."));
    const auto synchronise = [slider, &session] {
        slider->setSilently(session.getComponentCount(),
                            session.hasSpace() ? session.getSpace().getComponentCount() : 0);
        slider->setTypingLimit(session.getMaxComponentCount());
    };
    synchronise();
    QObject::connect(slider, &ValueSlider::moved, &session, &Session::setComponentCount);
    QObject::connect(&session, &Session::componentsChanged, slider, synchronise);
    QObject::connect(&session, &Session::spaceChanged, slider, synchronise);
    return slider;
}

TileView* createFaceStrip(Session& session)
{
    TileView* strip =
        assignObjectName(new TileView(QObject::tr("Library faces"), 48, 0), "libraryFaceTiles")->makeStrip();
    const auto populate = [strip, &session] {
        strip->showTiles(session.getLibrary().getFaceCount(), [library = session.getSnapshot().library](int row) {
            return createLibraryTile(*library, row);
        });
        strip->select(session.getFaceIndex());
    };
    populate();
    QObject::connect(strip, &TileView::tileSelected, &session, &Session::selectFaceAt);
    QObject::connect(&session, &Session::faceChanged, strip,
                     [strip, &session] { strip->select(session.getFaceIndex()); });
    QObject::connect(&session, &Session::spaceChanged, strip, populate);
    return strip;
}

void promptFrameExport(QWidget* parent, Session& session, const std::vector<RowVector>& frames, const QString& name)
{
    promptForDirectory(parent, QObject::tr("Choose where to put the frames"),
                       [&session, frames, name, space = session.getSnapshot().space](const QString& parentDirectory) {
                           const QString directory = findUnusedDirectory(parentDirectory, name);
                           session.getAnalysisService().enqueueExport(directory, [=](const TaskContext& task) {
                               exportFrames(*space, frames, directory, name, task);
                           });
                       });
}

Tile createLibraryTile(const Library& library, int row)
{
    const FaceRecord& record = library.getRecords()[row];
    return {createThumbnail(*record.face), record.person, QFileInfo(record.face->source).fileName()};
}

QRectF toRect(const cv::Rect2f& box, float scale)
{
    return {box.x / scale, box.y / scale, box.width / scale, box.height / scale};
}

QList<QPointF> createWeightPoints(const FaceSpace& space, const RowVector& weights, int maximum)
{
    QList<QPointF> points;
    for (const float weight : standardiseWeights(space, weights.head(std::min(maximum, getElementCount(weights)))))
        points << QPointF(getElementCount(points) + 1, weight);
    return points;
}

} // namespace ef::ui
