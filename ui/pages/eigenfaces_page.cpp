#include "ui/pages/eigenfaces_page.h"

#include "core/base/text.h"
#include "core/subspace/subspace_operations.h"
#include "ui/widgets/figure.h"

namespace ef::ui {
namespace {

constexpr std::array displacements{-3.0F, -1.5F, 0.0F, 1.5F, 3.0F};

/// Tile 0 is the mean face.
Tile createEigenfaceTile(const FaceSpace& space, int index, ColourMap map)
{
    if (index == 0)
        return {renderFace(space.mean), QObject::tr("Mean")};
    const float fraction = space.getVarianceRatio(index - 1);
    return {renderSignedValues(space.basis.row(index - 1), map), QString::number(index),
            formatPercent(fraction, fraction < 0.001F  ? 3
                                    : fraction < 0.01F ? 2
                                                       : 1)};
}

} // namespace

EigenfacesPage::EigenfacesPage(Session& session, QWidget* demoProbeList) : Page(session)
{
    setUpLayout(demoProbeList);
    connectSignals();
}

void EigenfacesPage::setUpLayout(QWidget* demoProbeList)
{
    m_effects = createEffectsPanel();

    auto* zoom =
        assignObjectName(new ValueSlider(tr("Zoom"), 48, 220, 88, [](int) { return QString(); }), "zoomSlider");
    zoom->setFixedWidth(140);
    connect(zoom, &ValueSlider::moved, m_gallery, &TileView::setTileSide);
    m_colours->setCurrentIndex(static_cast<int>(ColourMap::Diverging));
    QWidget* details =
        createCard(createColumn({createColumn({m_name, m_varianceLabel}, 0), {m_selectedImage, 1}, m_effects}));
    buildPageLayout(
        tr("Eigenfaces"), tr("How these faces differ, strongest first. Click one."),
        createRow(
            {zoom, m_galleryKind, m_colours,
             assignObjectName(createButton(tr("Figure…"), this, &EigenfacesPage::exportFigure), "exportFigureButton")},
            8),
        markSidePanel(createRow({createColumn({{createCard(createColumn({m_gallery})), 1}, demoProbeList}), details}),
                      1, 332));
}

void EigenfacesPage::connectSignals()
{
    connect(&getSession().getEngine(), &Engine::spacePreviewed, this, &EigenfacesPage::showPreview);
    connect(m_colours, &QComboBox::currentIndexChanged, this, &EigenfacesPage::showSpace);
    connect(m_galleryKind, &QComboBox::currentIndexChanged, this, &EigenfacesPage::showSpace);
    connect(m_gallery, &TileView::tileSelected, this, &EigenfacesPage::showSelected);
}

QWidget* EigenfacesPage::createEffectsPanel()
{
    QBoxLayout* displacedRow = createRow({}, 4);
    for (size_t index = 0; index < displacements.size(); ++index) {
        const QString caption =
            displacements[index] == 0
                ? tr("Mean")
                : tr("%1%L2σ").arg(displacements[index] > 0 ? "+" : "−").arg(std::abs(displacements[index]));
        displacedRow->addWidget(m_displacedImages[index] = new ImageView(caption, 1, 58));
    }
    QBoxLayout* extremesRow = createRow({}, 4);
    for (size_t index = 0; index < m_extremes.size(); ++index) {
        if (index == m_extremes.size() / 2)
            extremesRow->addStretch();
        extremesRow->addWidget(m_extremes[index] = new ImageView({}, 1, 68));
    }
    return createContainer(
        createColumn({createLabel(tr("The mean face pushed along it"), TextStyle::Muted), displacedRow,
                      createRow({createLabel(tr("Lowest photos"), TextStyle::Muted), Stretch(),
                                 createLabel(tr("Highest photos"), TextStyle::Muted)}),
                      extremesRow},
                     smallGap));
}

int EigenfacesPage::getTileCount() const
{
    return 1 + (m_axisImages ? getRowCount(*m_axisImages) : getSpace().getComponentCount());
}

TileModel::TileFactory EigenfacesPage::getTileFactory() const
{
    return [space = getSession().getSnapshot().space, images = m_axisImages, map = getColourMap()](int index) {
        return images && index > 0 ? Tile{renderSignedValues(images->row(index - 1), map), QString::number(index)}
                                   : createEigenfaceTile(*space, index, map);
    };
}

void EigenfacesPage::showPreview(const std::shared_ptr<const FaceSpace>& space)
{
    m_gallery->showTiles(1 + space->getComponentCount(),
                         [space, map = getColourMap()](int index) { return createEigenfaceTile(*space, index, map); });
    m_name->setText(tr("Opening the library…"));
    m_effects->hide();
}

void EigenfacesPage::showSpace()
{
    m_request.cancel();
    if (m_galleryKind->currentIndex() == 0) {
        showAxisImages(nullptr);
        return;
    }
    showAxisImages(std::make_shared<Matrix>());
    m_request.submit(
        createAxisImagesQuery(getSession().getSnapshot().models,
                              *std::ranges::find(getMethods(), MethodInput::AllWeights, &MethodDescriptor::input)),
        this, &EigenfacesPage::showAxisImages);
}

void EigenfacesPage::showAxisImages(const std::shared_ptr<const Matrix>& images)
{
    const bool keepsSelection = m_gallery->getSelectedIndex() >= 0 && !m_axisImages;
    m_axisImages = images;
    const int selected = std::min(keepsSelection ? m_gallery->getSelectedIndex() : 1, getTileCount() - 1);
    m_gallery->showTiles(getTileCount(), getTileFactory());
    m_gallery->select(selected);
    showSelected();
}

void EigenfacesPage::exportFigure()
{
    constexpr int columnCount = 4;
    const std::vector tiles(std::from_range, makeIndices(std::min(columnCount * columnCount, getTileCount())) |
                                                 std::views::transform(getTileFactory()));
    const QString title = (m_axisImages ? tr("The mean face and the first %1 Fisherfaces")
                                        : tr("The mean face and the first %1 eigenfaces, with their variance"))
                              .arg(tiles.size() - 1);
    promptFigureExport(this, createImageFigure(title, tiles, columnCount,
                                               {{tr("Mean: grey level")},
                                                {tr("Others: fraction of the largest"), getColourMap(), "−1", "+1"}}));
}

void EigenfacesPage::showSelected()
{
    const int component = std::max(0, m_gallery->getSelectedIndex()) - 1;
    const Tile tile = getTileFactory()(component + 1);
    m_selectedImage->setImage(tile.image);
    m_effects->setVisible(component >= 0 && !m_axisImages);
    if (component >= 0 && m_axisImages) {
        m_name->setText(tr("Fisherface %1").arg(component + 1));
        m_varianceLabel->setText(
            tr("A blend of eigenfaces along which people differ much, and one person's photos little."));
        return;
    }
    if (component < 0) {
        m_name->setText(tr("The mean face"));
        m_varianceLabel->setText(tr("The average of %1. Each eigenface is a way of differing from it.")
                                     .arg(formatCount(getSession().getLibrary().getFaceCount(), Noun::Face)));
        return;
    }
    m_name->setText(tr("Eigenface %1").arg(component + 1));
    m_varianceLabel->setText(
        tr("%1 of the variance; %2 up to here")
            .arg(tile.detail, formatPercent(getSpace().getCumulativeVarianceRatio(component + 1))));
    for (size_t index = 0; index < displacements.size(); ++index)
        m_displacedImages[index]->setImage(renderFace(displaceMeanFace(getSpace(), component, displacements[index])));
    const auto [lowest, highest] = findExtremeFaces(getSpace().weights, component, 2);
    const std::array rows{lowest.front(), lowest.back(), highest.back(), highest.front()};
    for (size_t index = 0; index < rows.size(); ++index) {
        const Tile photo = createLibraryTile(getSession().getLibrary(), rows[index]);
        m_extremes[index]->setImage(photo.image);
        m_extremes[index]->setCaption(photo.caption);
        m_extremes[index]->setToolTip(createPlainTooltip(photo.caption + '\n' + photo.detail));
    }
}

} // namespace ef::ui
