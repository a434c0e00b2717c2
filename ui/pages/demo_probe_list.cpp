#include "ui/pages/demo_probe_list.h"

#include "core/workflows/sample.h"
#include "ui/widgets/tiles.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

QWidget* createDemoProbeList(Session& session, const std::function<void(const PhotoSource&)>& identifyPhoto)
{
    static const std::vector<DemoProbe> photos = listDemoProbes();
    TileView* strip =
        assignObjectName(new TileView(QObject::tr("Photos to try"), 56, 1), "demoProbeTiles")->makeStrip();
    QFont small = strip->font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    strip->setFont(small);
    strip->showTiles(getElementCount(photos), [](int index) {
        const QImage image(photos[index].path);
        const int side = std::min(image.width(), image.height());
        return Tile{image.copy((image.width() - side) / 2, (image.height() - side) / 2, side, side),
                    photos[index].person.isEmpty() ? QObject::tr("Stranger") : photos[index].person};
    });
    const auto identifyAt = [identifyPhoto](const QModelIndex& index) { identifyPhoto({photos[index.row()].path}); };
    QObject::connect(strip, &TileView::clicked, strip, identifyAt);
    QObject::connect(strip, &TileView::activated, strip, identifyAt);

    QWidget* container = createContainer(createColumn(
        {createLabel(QObject::tr("No photo at hand? Click one that the sample has never seen."), TextStyle::Muted),
         strip},
        2));
    container->hide();
    QObject::connect(&session.getEngine(), &Engine::documentChanged, container,
                     [container](const DocumentState& state) {
                         const auto enrolledCount = std::ranges::count_if(photos, [&](const DemoProbe& photo) {
                             return state.library->findPersonIndex(photo.person) >= 0;
                         });
                         container->setVisible(2 * enrolledCount > getElementCount(photos));
                     });
    return container;
}

} // namespace ef::ui
