#include "ui/explore/tools.h"

#include <QSpinBox>

namespace ef::ui {
namespace {

/// Random faces, and each person's average and caricature.
class GenerateTool : public View {
    Q_OBJECT

public:
    explicit GenerateTool(Session& session) : View(session)
    {
        setUpLayout();
        connectSignals();
    }

protected:
    void showComponents() override
    {
        showRandomFaces();
        showAverageFaces();
    }

private:
    void showRandomFaces()
    {
        constexpr int randomFaceCount = 24;
        const EigenspaceSnapshot snapshot = getSession().getSnapshot();
        const int componentCount = getSession().getComponentCount();
        const Matrix randomWeights = sampleRandomWeights(getSpace(), randomFaceCount, componentCount,
                                                         m_seedBox->value(), m_spreadSlider->getFraction());
        m_randomTiles->showTiles(randomFaceCount, [snapshot, randomWeights](int index) {
            return Tile{renderFace(snapshot.space->reconstructPixels(randomWeights.row(index)))};
        });
    }

    void showAverageFaces()
    {
        const EigenspaceSnapshot snapshot = getSession().getSnapshot();
        const auto createCaricatureTile = [snapshot, componentCount = getSession().getComponentCount(),
                                           strength = m_strengthSlider->getFraction()](int index) {
            const auto& [library, space, models] = snapshot;
            const int person = library->getSortedLabels()[index];
            const RowVector weights =
                computeCaricature(space->weights, library->getFaceIndices(person), componentCount, strength);
            return Tile{renderFace(space->reconstructPixels(weights)), library->getPersonNames()[person]};
        };
        m_averageTiles->showTiles(snapshot.library->getGallery().personCount, createCaricatureTile);
    }

    void setUpLayout()
    {
        m_seedBox->setPrefix(tr("Seed "));
        m_seedBox->setRange(0, 9999);
        QLabel* randomHeading = createLabel(tr("Nobody: weights drawn at random"), TextStyle::Heading);
        QLabel* averageHeading = createLabel(tr("Everybody: each person's average"), TextStyle::Heading);
        QLayout* randomColumn =
            createColumn({randomHeading, {m_randomTiles, 1}, createRow({{m_spreadSlider, 1}, m_seedBox})}, 8);
        QLayout* averageColumn = createColumn({averageHeading, {m_averageTiles, 1}, m_strengthSlider}, 8);
        setLayout(createRow({{randomColumn, 1}, {averageColumn, 1}}, 2 * standardGap));
    }

    void connectSignals()
    {
        connect(m_seedBox, &QSpinBox::valueChanged, this, &GenerateTool::showRandomFaces);
        connect(m_spreadSlider, &ValueSlider::moved, this, &GenerateTool::showRandomFaces);
        connect(m_strengthSlider, &ValueSlider::moved, this, &GenerateTool::showAverageFaces);
    }

    TileView* m_randomTiles = assignObjectName(new TileView(tr("Random faces"), 108, 0), "randomFaceTiles");
    TileView* m_averageTiles = assignObjectName(new TileView(tr("Average faces"), 108, 1), "averageFaceTiles");
    QSpinBox* m_seedBox = assignNames(new QSpinBox, "randomSeedBox", tr("Random seed"));
    ValueSlider* m_spreadSlider = assignObjectName(
        new ValueSlider(tr("From the mean"), 0, 250, 100, makeDecimalFormatter(tr(" σ"))), "spreadSlider");
    ValueSlider* m_strengthSlider = assignObjectName(
        new ValueSlider(tr("Caricature"), 0, 300, 100, makeDecimalFormatter(tr(" ×"))), "caricatureSlider");
};

} // namespace

View* createGenerateTool(Session& session)
{
    return new GenerateTool(session);
}

} // namespace ef::ui

#include "generate_tool.moc"
