#include "ui/explore/tools.h"
#include "ui/widgets/chart.h"

namespace ef::ui {
namespace {

/// The straight line between the selected face and a second one.
class MorphTool : public View {
    Q_OBJECT

public:
    explicit MorphTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(m_positionSlider, &ValueSlider::moved, this, &MorphTool::showBlend);
    }

protected:
    void showSpace() override { m_targetFace = getSession().getLibrary().getGallery().faces.back(); }
    void showFace() override
    {
        m_targetWeights = projectFace(getSpace(), getSpace().computePixels(*m_targetFace)).weights;
    }

    void showComponents() override
    {
        constexpr int plottedWeightCount = 30;
        const int row = getSession().getLibrary().findFaceIndex(*m_targetFace);
        m_from->setImage(renderFace(getSpace().reconstructPixels(getSession().getWeights())),
                         getSession().getFaceCaption());
        m_to->setImage(renderFace(getSpace().reconstructPixels(getTargetWeights())),
                       row >= 0 ? getSession().getLibrary().getRecords()[row].person : tr("Unseen"));
        Plot plot{
            tr("Eigenface"),
            {{tr("From"), createWeightPoints(getSpace(), getSession().getWeights(), plottedWeightCount),
              Series::Shape::Bars},
             {tr("To"), createWeightPoints(getSpace(), getTargetWeights(), plottedWeightCount), Series::Shape::Bars}}};
        plot.yAxis = YAxis::Symmetric;
        plot.yTitle = tr("Deviations");
        m_weights->setPlot(plot);
        showBlend();
    }

private:
    void setUpLayout()
    {
        QPushButton* swap = createButton(tr("Swap"), this, &MorphTool::swapFaces);
        swap->setToolTip(tr("The strip below chooses the face on the left. Swap to choose the other."));
        setLayout(
            createColumn({{createRow({m_from, m_blend, m_to}), 3},
                          createRow({{m_positionSlider, 1},
                                     swap,
                                     assignObjectName(createButton(tr("Export frames…"), this, &MorphTool::exportMorph),
                                                      "exportFramesButton")}),
                          {m_weights, 2}},
                         8));
    }

    void swapFaces() { getSession().selectFace(std::exchange(m_targetFace, getSession().getFace())); }

    [[nodiscard]] RowVector getTargetWeights() const { return m_targetWeights.head(getSession().getComponentCount()); }

    void showBlend()
    {
        m_blend->setImage(
            renderFace(getSpace().reconstructPixels(
                interpolateWeights(getSession().getWeights(), getTargetWeights(), m_positionSlider->getFraction()))),
            tr("The two are %L1 grey levels apart")
                .arg(computeRmsDistance(getSpace(), getSession().getWeights(), getTargetWeights()), 0, 'f', 1));
    }

    void exportMorph()
    {
        constexpr int stepCount = 30;
        std::vector<RowVector> frames;
        for (int step = 0; step <= stepCount; ++step)
            frames.push_back(interpolateWeights(getSession().getWeights(), getTargetWeights(),
                                                static_cast<float>(step) / stepCount));
        promptFrameExport(this, getSession(), frames, "morph");
    }

    ImageView* m_from = new ImageView(tr("From"), 2);
    ImageView* m_blend = assignObjectName(new ImageView(tr("Morph"), 2), "morphImage");
    ImageView* m_to = new ImageView(tr("To"), 2);
    ValueSlider* m_positionSlider =
        assignObjectName(new ValueSlider(tr("Position"), -50, 150, 50, makeDecimalFormatter()), "morphSlider");
    Chart* m_weights = new Chart(tr("Weights of both faces"));
    FacePtr m_targetFace;
    RowVector m_targetWeights;
};

} // namespace

View* createMorphTool(Session& session)
{
    return new MorphTool(session);
}

} // namespace ef::ui

#include "morph_tool.moc"
