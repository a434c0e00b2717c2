#include "ui/pages/rebuild_page.h"

#include "core/base/text.h"
#include "core/subspace/rendering.h"
#include "ui/widgets/dialogs.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QShortcut>

namespace ef::ui {

namespace {

/// The difference, in grey levels, that gets the strongest colour.
constexpr float differenceRange = 96;

} // namespace

RebuildPage::RebuildPage(Session& session) : Page(session)
{
    setUpLayout();
    setUpAnimation();
    setUpShortcuts();
    connectSignals();
}

void RebuildPage::setUpLayout()
{
    m_play->setMinimumWidth(72);
    QWidget* faces = createCard(createColumn({{createRow({m_original, m_reconstructionImage, m_difference}), 1},
                                              createRow({m_play, {createComponentSlider(getSession()), 1}}),
                                              m_steps}));
    QWidget* variance = createCard(createColumn({m_chartKind, {m_chart, 1}, m_libraryError}, smallGap));
    QPushButton* open = createOpenPhotoButton();
    buildPageLayout(tr("Rebuild"), tr("Drag K, or press the arrow keys or Space. Pick a face below, or drop one in."),
                    createRow({open, createFigureButton(),
                               assignObjectName(createButton(tr("Export frames…"), this, &RebuildPage::exportSweep),
                                                "exportFramesButton")},
                              8),
                    createColumn({{createRow({{faces, 13}, {variance, 7}}), 1}, createFaceStrip(getSession())}));
}

void RebuildPage::setUpAnimation()
{
    m_animation.setDuration(6000);
    m_animation.setEasingCurve(QEasingCurve::InCubic);
    m_animation.setStartValue(0);
    connect(&m_animation, &QVariantAnimation::valueChanged, this, &RebuildPage::advanceAnimation);
    connect(&m_animation, &QVariantAnimation::stateChanged, this, &RebuildPage::updatePlayButton);
}

void RebuildPage::connectSignals()
{
    connect(m_chartKind, &QComboBox::currentIndexChanged, this, &RebuildPage::updateChart);
    connect(m_chart, &Chart::picked, this, &RebuildPage::pickComponentCount);
    connect(m_steps, &TileView::tileSelected, this, &RebuildPage::selectStep);
}

void RebuildPage::showSpace()
{
    m_animation.stop();
    m_stepComponents = makeRoundComponentSchedule(getSpace().getComponentCount(), 9);
    updateChart();
}

void RebuildPage::updateChart()
{
    m_chart->setAccessibleName(m_chartKind->currentText());
    if (m_chartKind->currentIndex() > 0) {
        Plot plot{.xTitle = tr("Eigenface"),
                  .series = {{tr("Eigenvalue"), {}}},
                  .yAxis = YAxis::Logarithmic,
                  .yTitle = tr("Grey levels squared")};
        for (const float variance : getSpace().variances)
            plot.series[0].points << QPointF(getElementCount(plot.series[0].points) + 1, std::log10(variance));
        m_chart->setPlot(plot);
        return;
    }
    Plot plot{tr("K, on a square-root scale"), {{tr("Together"), {{0, 0}}}, {tr("Each"), {}, Series::Shape::Bars}}};
    plot.rootX = true;
    plot.yTitle = tr("Share of the variance");
    for (int count = 1; count <= getSpace().getComponentCount(); ++count) {
        plot.series[0].points << QPointF(count, getSpace().getCumulativeVarianceRatio(count));
        plot.series[1].points << QPointF(count, getSpace().getVarianceRatio(count - 1));
    }
    for (const float fraction : {0.99F, 0.95F, 0.9F}) {
        if (const int count = getSpace().findComponentCount(fraction); count > 0)
            plot.marks.emplace_back(QPointF(count, getSpace().getCumulativeVarianceRatio(count)),
                                    tr("%1 at %2").arg(formatPercent(fraction, 0)).arg(count));
    }
    m_chart->setPlot(plot);
}

void RebuildPage::showFace()
{
    const ProjectedFace& face = getSession().getProjectedFace();
    m_original->setImage(renderFace(face.pixels), getSession().getFaceIndex() >= 0
                                                      ? getSession().getFaceCaption()
                                                      : tr("Unseen: %1").arg(getSession().getFaceCaption()));
    m_steps->showTiles(getElementCount(m_stepComponents), [space = getSession().getSnapshot().space, face,
                                                           steps = m_stepComponents](int step) {
        return Tile{renderFace(reconstruct(*space, face, steps[step]).pixels), QString::number(steps[step])};
    });
}

void RebuildPage::showComponents()
{
    const int count = getSession().getComponentCount();
    const Reconstruction reconstruction = reconstruct(getSpace(), getSession().getProjectedFace(), count);
    m_reconstructionImage->setImage(
        renderFace(reconstruction.pixels),
        count == 0 ? tr("K = 0: the mean face")
                   : tr("K = %1, compression %L2 : 1")
                         .arg(count)
                         .arg(reconstruction.compression, 0, 'f', reconstruction.compression < 20 ? 1 : 0));
    m_difference->setImage(
        renderSignedValues(reconstruction.difference, ColourMap::Diverging, differenceRange),
        tr("MSE %L1, PSNR %L2 dB").arg(reconstruction.error.mse, 0, 'f', 0).arg(reconstruction.error.psnr, 0, 'f', 1));
    m_chart->setCursorX(count);
    m_libraryError->setText(tr("At K = %1, the whole library's error is %2 of its error at K = 0.")
                                .arg(count)
                                .arg(formatPercent(1 - getSpace().getCumulativeVarianceRatio(count))));
    const auto step = std::ranges::find(m_stepComponents, count);
    m_steps->select(step == m_stepComponents.end() ? -1 : static_cast<int>(step - m_stepComponents.begin()));
}

void RebuildPage::hideEvent(QHideEvent* /*event*/)
{
    m_animation.stop();
}

void RebuildPage::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Space)
        togglePlay();
    else
        Page::keyPressEvent(event);
}

void RebuildPage::setUpShortcuts()
{
    const auto stepComponentCount = [this](int step) {
        getSession().setComponentCount(
            std::min(getSession().getComponentCount() + step, getSpace().getComponentCount()));
    };
    const std::array shortcuts{new QShortcut(Qt::Key_Left, this, std::bind_front(stepComponentCount, -1)),
                               new QShortcut(Qt::Key_Right, this, std::bind_front(stepComponentCount, 1)),
                               new QShortcut(Qt::Key_Space, this, this, &RebuildPage::togglePlay)};
    // On arrival the sidebar has the focus. The page's own controls keep these keys for themselves.
    connect(qApp, &QApplication::focusChanged, this, [this, shortcuts](QWidget*, QWidget* focused) {
        for (QShortcut* shortcut : shortcuts)
            shortcut->setEnabled(!isAncestorOf(focused));
    });
}

QPushButton* RebuildPage::createFigureButton()
{
    auto* menu = new QMenu(this);
    menu->addAction(tr("Original, rebuilt and difference…"), this, &RebuildPage::exportComparisonFigure);
    menu->addAction(tr("Growing K…"), this, &RebuildPage::exportStripFigure);
    menu->addAction(tr("The chart…"), this, [this] { promptFigureExport(this, m_chart->createFigure()); });
    QPushButton* button = createButton(tr("Figure…"), this, [] {});
    connect(button, &QPushButton::clicked, menu,
            [menu, button] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return assignObjectName(button, "figureMenuButton");
}

void RebuildPage::exportComparisonFigure()
{
    std::vector<Tile> tiles;
    for (const ImageView* view : {m_original, m_reconstructionImage, m_difference})
        tiles.push_back({view->getImage(), view->accessibleName(), view->accessibleDescription()});
    const ColourScale differenceScale{tr("Original minus rebuilt"), ColourMap::Diverging,
                                      QString("−%1").arg(differenceRange), QString("+%1").arg(differenceRange)};
    promptFigureExport(this,
                       createImageFigure(tr("A face rebuilt from %1 eigenfaces").arg(getSession().getComponentCount()),
                                         tiles, 3, {{tr("Grey level")}, differenceScale}));
}

void RebuildPage::exportStripFigure()
{
    std::vector<Tile> tiles;
    for (const int count : m_stepComponents) {
        const Reconstruction result = reconstruct(getSpace(), getSession().getProjectedFace(), count);
        tiles.push_back(
            {renderFace(result.pixels), tr("K = %1").arg(count), tr("MSE %L1").arg(result.error.mse, 0, 'f', 0)});
    }
    tiles.push_back({m_original->getImage(), tr("Original")});
    promptFigureExport(
        this, createImageFigure(tr("A face rebuilt from more and more eigenfaces"), tiles, 5, {{tr("Grey level")}}));
}

void RebuildPage::togglePlay()
{
    if (m_animation.state() == QAbstractAnimation::Running) {
        m_animation.stop();
        return;
    }
    m_animation.setEndValue(getSpace().getComponentCount());
    getSession().setComponentCount(0);
    m_animation.start();
}

void RebuildPage::exportSweep()
{
    std::vector<RowVector> frames;
    for (const int count : makeComponentSchedule(getSpace().getComponentCount(), 60))
        frames.emplace_back(getSession().getProjectedFace().weights.head(count));
    promptFrameExport(this, getSession(), frames, "k-sweep");
}

void RebuildPage::advanceAnimation(const QVariant& componentCount)
{
    if (m_animation.state() == QAbstractAnimation::Running)
        getSession().setComponentCount(componentCount.toInt());
}

void RebuildPage::updatePlayButton(QAbstractAnimation::State state)
{
    m_play->setText(state == QAbstractAnimation::Running ? tr("Stop") : tr("Play"));
}

void RebuildPage::pickComponentCount(double x)
{
    getSession().setComponentCount(qRound(x));
}

void RebuildPage::selectStep(int step)
{
    getSession().setComponentCount(m_stepComponents[step]);
}

} // namespace ef::ui
