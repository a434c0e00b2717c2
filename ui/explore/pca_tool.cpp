#include "core/base/text.h"
#include "ui/explore/point_plane.h"
#include "ui/explore/tools.h"

#include <QGridLayout>

#include <ranges>

namespace ef::ui {
namespace {

/// The steps of PCA on points that can be dragged, and on the library beside them.
class PcaTool : public View {
    Q_OBJECT

public:
    explicit PcaTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(m_plane, &PointPlane::pcaChanged, this, &PcaTool::showPlaneValues);
        showPlaneValues();
    }

protected:
    void showComponents() override
    {
        const int faceCount = getSession().getLibrary().getFaceCount();
        const int pixelCount = getElementCount(getSpace().mean);
        const int componentCount = getSession().getComponentCount();
        const std::array<QString, StepCount> texts{
            tr("X is %L1 faces × %L2 pixels. μ is the mean face.").arg(faceCount).arg(pixelCount),
            tr("C is %L1 × %L1. The Gram matrix AAᵀ is %L2 × %L2, and has the same non-zero eigenvalues, times n − 1.")
                .arg(pixelCount)
                .arg(faceCount),
            tr("The uₖ are the eigenfaces: λ₁ = %L1. If AAᵀv = σ²v, then u = Aᵀv / σ.")
                .arg(getSpace().variances[0], 0, 'f', 0),
            tr("V is %L1 × r, Σ is r × r and U is %L2 × r, for a rank r of at most %L3.")
                .arg(faceCount)
                .arg(pixelCount)
                .arg(getSpace().estimateRank()),
            tr("K = %1 weights replace %L2 pixels, and keep %3 of the variance.")
                .arg(componentCount)
                .arg(pixelCount)
                .arg(formatPercent(getSpace().getCumulativeVarianceRatio(componentCount)))};
        for (const auto& [label, text] : std::views::zip(m_libraryValues, texts))
            label->setText(text);
    }

private:
    enum Step { Centre, Covariance, Axes, Svd, Project, StepCount };

    void setUpLayout()
    {
        const std::array<std::array<QString, 2>, StepCount> steps{{
            {tr("1. Centre"), tr("A = X − μ")},
            {tr("2. Covariance"), tr("C = AᵀA / (n − 1)")},
            {tr("3. Eigenvectors"), tr("C uₖ = λₖ uₖ")},
            {tr("4. Or by SVD"), tr("A = V Σ Uᵀ\nλₖ = σₖ² / (n − 1)")},
            {tr("5. Project"), tr("wₖ = uₖ · (x − μ)\ny = μ + Σ wₖuₖ")},
        }};
        auto* grid = new QGridLayout;
        grid->setHorizontalSpacing(standardGap);
        grid->addWidget(createLabel(tr("These points"), TextStyle::Muted), 0, 1);
        grid->addWidget(createLabel(tr("This library"), TextStyle::Muted), 0, 2);
        for (int step = 0; step < StepCount; ++step) {
            m_planeValues[step] =
                assignObjectName(createWrappedLabel({}, TextStyle::Body), QString("planeStep%1Label").arg(step + 1));
            m_libraryValues[step] =
                assignObjectName(createWrappedLabel({}, TextStyle::Body), QString("libraryStep%1Label").arg(step + 1));
            grid->addLayout(
                createColumn({createLabel(steps[step][0], TextStyle::Heading), createLabel(steps[step][1]), Stretch()},
                             0),
                step + 1, 0);
            grid->addWidget(isolateLabel(m_planeValues[step], 3), step + 1, 1);
            grid->addWidget(isolateLabel(m_libraryValues[step], 3), step + 1, 2);
            grid->setRowStretch(step + 1, 1);
        }
        grid->setColumnStretch(1, 2);
        grid->setColumnStretch(2, 3);
        QLayout* hint = createRow(
            {{createWrappedLabel(tr("Drag a point. A face is such a point, with one axis for each pixel.")), 1},
             createButton(tr("Reset"), m_plane, &PointPlane::resetPoints)});
        setLayout(createRow({{createColumn({{m_plane, 1}, hint}, smallGap), 2}, {grid, 3}}, 2 * standardGap));
    }

    void showPlaneValues()
    {
        const PlanarPca& pca = m_plane->getPca();
        const auto formatPair = [](const RowVector& pair) {
            return QString("(%L1, %L2)").arg(pair[0], 0, 'f', 2).arg(pair[1], 0, 'f', 2);
        };
        const std::array<QString, StepCount> texts{
            tr("X is %1 × 2.\nμ = %2").arg(pca.projections.rows()).arg(formatPair(pca.mean)),
            tr("C has the rows\n%1\n%2").arg(formatPair(pca.covariance.row(0)), formatPair(pca.covariance.row(1))),
            tr("u₁ = %1\nu₂ = %2\nλ = %3")
                .arg(formatPair(pca.axes.row(0)), formatPair(pca.axes.row(1)), formatPair(pca.variances)),
            tr("σ = %1").arg(formatPair(pca.singularValues)),
            tr("The dots on u₁ keep %1 of the variance.").arg(formatPercent(pca.getExplainedRatio()))};
        for (const auto& [label, text] : std::views::zip(m_planeValues, texts))
            label->setText(text);
    }

    PointPlane* m_plane = new PointPlane;
    std::array<QLabel*, StepCount> m_planeValues{};
    std::array<QLabel*, StepCount> m_libraryValues{};
};

} // namespace

View* createPcaTool(Session& session)
{
    return new PcaTool(session);
}

} // namespace ef::ui

#include "pca_tool.moc"
