#include "core/base/files.h"
#include "ui/explore/tools.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/dialogs.h"

#include <QClipboard>
#include <QGuiApplication>

namespace ef::ui {
namespace {

/// Any picture's weights, and whether its distance from face space makes it a face.
class ProjectTool : public View {
    Q_OBJECT

public:
    explicit ProjectTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(m_thresholdSlider, &ValueSlider::moved, this, &ProjectTool::overrideThreshold);
    }

protected:
    void cancelRequests() override { m_request.cancel(); }

    void showFace() override { m_picture->setImage(renderFace(getSession().getProjectedFace().pixels)); }

    void showComponents() override
    {
        const ProjectedFace& face = getSession().getProjectedFace();
        const int componentCount = getSession().getComponentCount();
        const Reconstruction result = reconstruct(getSpace(), face, componentCount);
        m_projection.path = getSession().getFace()->source;
        m_projection.weights = getSession().getWeights();
        m_projection.distanceFromSpace = computeRmsDistance(getSpace(), face.pixels, result.pixels);

        m_reconstruction->setImage(renderFace(result.pixels));
        m_residual->setImage(renderSignedValues(result.difference, ColourMap::Diverging, 96));
        m_chart->setPlot({.xTitle = tr("Eigenface"),
                          .series = {{tr("Weight"), createWeightPoints(getSpace(), m_projection.weights, maxBarCount),
                                      Series::Shape::Bars}},
                          .yAxis = YAxis::Symmetric,
                          .yTitle = tr("Deviations")});
        if (!m_isOverridden)
            m_request.submit(createBaselineQuery(getSession().getSnapshot(), getSession().getFace(), componentCount),
                             this, &ProjectTool::showCalibratedThreshold);
        showVerdict();
    }

private:
    static constexpr int maxBarCount = 150;

    void setUpLayout()
    {
        QPushButton* calibrateButton = createButton(tr("Calibrate"), this, &ProjectTool::useCalibratedThreshold);
        calibrateButton->setToolTip(tr("Sets the threshold from faces that were left out of the fit."));
        QLabel* note = createWrappedLabel(
            tr("Drop in a blank wall: it often passes too. A few smooth eigenfaces rebuild a flat picture "
               "almost exactly, so it lies near face space without being a face."));
        QLayout* buttons = createRow(
            {assignObjectName(createButton(tr("Copy weights"), this, &ProjectTool::copyWeights), "copyWeightsButton"),
             assignObjectName(createButton(tr("Export…"), this, &ProjectTool::exportWeights), "exportWeightsButton")},
            8);
        QWidget* side = createContainer(createColumn({createColumn({m_verdict, isolateLabel(m_distance, 2)}, 0),
                                                      m_thresholdSlider, calibrateButton, note, Stretch(), buttons},
                                                     8));
        QLayout* figures = createColumn({{createRow({m_picture, m_reconstruction, m_residual}), 1}, {m_chart, 1}}, 8);
        setLayout(markSidePanel(createRow({figures, side}), 1, 290));
    }

    void showCalibratedThreshold(const BaselineDecision& decision)
    {
        m_thresholdSlider->setSilently(qCeil(decision.faceThreshold));
        showVerdict();
    }

    void overrideThreshold()
    {
        m_isOverridden = true;
        m_request.cancel();
        showVerdict();
    }

    void useCalibratedThreshold()
    {
        m_isOverridden = false;
        redraw();
    }

    void showVerdict()
    {
        m_projection.faceThreshold = static_cast<float>(m_thresholdSlider->getValue());
        m_verdict->setText(m_projection.isFace() ? tr("A face") : tr("Not a face"));
        m_distance->setText(tr("%L1 grey levels from face space at K = %2")
                                .arg(m_projection.distanceFromSpace, 0, 'f', 1)
                                .arg(m_projection.weights.size()));
    }

    void copyWeights() { QGuiApplication::clipboard()->setText(formatWeights(m_projection.weights, ", ")); }

    void exportWeights()
    {
        promptForSavePath(this, tr("weights"), {tr("CSV table (*.csv)")},
                          [projection = m_projection](const QString& path) {
                              writeOutputFile(path, OutputFormat::Csv, encodeProjectionsCsv({projection}));
                          });
    }

    ImageView* m_picture = new ImageView(tr("Picture"));
    ImageView* m_reconstruction = new ImageView(tr("In face space"));
    ImageView* m_residual = new ImageView(tr("What is left"));
    Chart* m_chart = new Chart(tr("Weights on the first eigenfaces"));
    QLabel* m_verdict = assignNames(createLabel({}, TextStyle::Title), "isFaceLabel", tr("Is it a face"));
    QLabel* m_distance = assignObjectName(createWrappedLabel({}, TextStyle::Body), "faceSpaceDistanceLabel");
    ValueSlider* m_thresholdSlider =
        assignObjectName(new ValueSlider(tr("Threshold"), 0, 128, 128), "faceThresholdSlider");
    PhotoProjection m_projection;
    bool m_isOverridden = false;
    Request m_request{getSession().getAnalysisService()};
};

} // namespace

View* createProjectTool(Session& session)
{
    return new ProjectTool(session);
}

} // namespace ef::ui

#include "project_tool.moc"
