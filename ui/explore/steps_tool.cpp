#include "ui/explore/tools.h"
#include "ui/theme.h"

#include <QGridLayout>
#include <QPainter>

namespace ef::ui {
namespace {

QImage renderLandmarks(const Face& face)
{
    const auto [pixels, toRegion] = decodeRegion(face);
    QImage image = toImage(pixels).scaledToHeight(240, Qt::SmoothTransformation);
    const float scale = static_cast<float>(image.height()) / static_cast<float>(pixels.rows);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 2));
    painter.setBrush(getSeriesColour(4));
    for (const cv::Point2f& point : applyTransform(face.detection.landmarks, toRegion))
        painter.drawEllipse(QPointF(point.x, point.y) * scale, 6, 6);
    return image;
}

/// The first weights as bars, scaled to the largest.
QImage renderWeights(const RowVector& allWeights)
{
    const RowVector weights = allWeights.head(std::min(40, getElementCount(allWeights)));
    QImage image(240, 240, QImage::Format_RGB32);
    image.fill(0xF6F5F2);
    QPainter painter(&image);
    const double step = 224.0 / std::max(1, getElementCount(weights));
    for (int index = 0; index < weights.size(); ++index) {
        const double height = 112 * weights[index] / std::max(1.0F, weights.cwiseAbs().maxCoeff());
        painter.fillRect(QRectF(8 + index * step, 120, 0.8 * step, -height).normalized(),
                         getSeriesColour(height > 0 ? 1 : 0));
    }
    return image;
}

/// The whole pipeline as images, each with a sentence and its formula.
class StepsTool : public View {
    Q_OBJECT

public:
    explicit StepsTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(&session.getEngine(), &Engine::documentChanged, this, &StepsTool::clearVerdict);
    }

protected:
    void cancelRequests() override { clearVerdict(); }

    void showFace() override
    {
        const Face& face = *getSession().getFace();
        const RowVector& pixels = getSession().getProjectedFace().pixels;
        m_images[Original]->setImage(createThumbnail(face));
        m_images[Landmarks]->setImage(face.detector ? renderLandmarks(face) : createThumbnail(face));
        m_formulas[Landmarks]->setText(face.detector ? tr("p₁ … p₅") : tr("None: taken whole"));
        PixelSettings unequalised = getSpace().settings;
        unequalised.equalise = false;
        m_images[Aligned]->setImage(toImage(computeFacePixels(face, unequalised, getSpace().framing)));
        const std::array alignmentFormulas{tr("Off: the whole photo"), tr("Off: the detector's box"),
                                           tr("sRpᵢ + t = qᵢ for the eyes"), tr("min Σ ‖sRpᵢ + t − qᵢ‖²")};
        m_formulas[Aligned]->setText(alignmentFormulas[std::to_underlying(unequalised.alignment)]);
        m_formulas[Equalised]->setText(getSpace().settings.equalise ? tr("x = 255 · cdf(I)") : tr("Off: x = I"));
        m_images[Equalised]->setImage(renderFace(pixels));
        m_images[Centred]->setImage(renderSignedValues(
            reconstruct(getSpace(), getSession().getProjectedFace(), 0).difference, ColourMap::Diverging, 160));
    }

    void showComponents() override
    {
        const Reconstruction reconstruction =
            reconstruct(getSpace(), getSession().getProjectedFace(), getSession().getComponentCount());
        m_images[Weights]->setImage(renderWeights(getSession().getWeights()));
        m_images[Reconstructed]->setImage(renderFace(reconstruction.pixels));
        m_images[Residual]->setImage(renderSignedValues(reconstruction.difference, ColourMap::Diverging, 160));
        m_formulas[Residual]->setText(
            tr("ε = ‖x − y‖ / √d = %L1 at K = %2")
                .arg(computeRmsDistance(getSpace(), getSession().getProjectedFace().pixels, reconstruction.pixels), 0,
                     'f', 1)
                .arg(reconstruction.componentCount));
        clearVerdict();
        m_request.submit(
            createBaselineQuery(getSession().getSnapshot(), getSession().getFace(), reconstruction.componentCount),
            this, &StepsTool::showVerdict);
    }

private:
    enum Step {
        Original,
        Landmarks,
        Aligned,
        Equalised,
        Centred,
        Weights,
        Reconstructed,
        Residual,
        Decision,
        StepCount
    };

    void setUpLayout()
    {
        const std::array<std::array<QString, 3>, StepCount> texts{{
            {tr("Photo"), tr("Where it starts. Drop in a wall or a cat to see what becomes of no face."),
             tr("I(x, y), from 0 to 255")},
            {tr("Landmarks"), tr("The detector marks the eyes, the nose and the mouth."), tr("p₁ … p₅")},
            {tr("Aligned"), tr("Turned and scaled to put those in fixed places."), tr("min Σ ‖sRpᵢ + t − qᵢ‖²")},
            {tr("Equalised"), tr("Grey levels are spread out, so exposure matters less."), tr("x = 255 · cdf(I)")},
            {tr("Minus the mean"), tr("What sets this face apart from the average."), tr("φ = x − μ")},
            {tr("Weights"), tr("How much of each eigenface that holds."), tr("wₖ = uₖ · φ")},
            {tr("Rebuilt"), tr("The mean, plus K weighted eigenfaces."), tr("y = μ + Σ wₖuₖ")},
            {tr("Residual"), tr("What is left: its distance from face space."), tr("ε = ‖x − y‖ / √d")},
            {tr("Verdict"), tr("The photo with the nearest weights, if both distances are small enough."), {}},
        }};
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setSpacing(standardGap);
        for (int step = 0; step < StepCount; ++step) {
            const auto& [title, sentence, formula] = texts[step];
            m_images[step] = assignObjectName(new ImageView(title, 0), QString("step%1Image").arg(step + 1));
            m_titles[step] = assignNames(createWrappedLabel(tr("%1. %2").arg(step + 1).arg(title), TextStyle::Heading),
                                         QString("step%1Title").arg(step + 1), tr("Step %1").arg(step + 1));
            m_formulas[step] = createWrappedLabel(formula, TextStyle::Body);
            grid->addLayout(
                createRow(
                    {{m_images[step], 2},
                     {createColumn({Stretch(), step == Decision ? isolateLabel(m_titles[step], 2) : m_titles[step],
                                    createWrappedLabel(sentence),
                                    isolateLabel(m_formulas[step], step == Decision ? 3 : 2), Stretch()},
                                   2),
                      3}},
                    10),
                step / 3, step % 3);
            grid->setRowStretch(step / 3, 1);
            grid->setColumnStretch(step % 3, 1);
        }
    }

    void clearVerdict()
    {
        m_request.cancel();
        m_titles[Decision]->setText(tr("9. Verdict"));
        m_formulas[Decision]->setText(tr("D = Σ (wₖ − w′ₖ)² / K"));
        m_images[Decision]->setImage({});
    }

    void showVerdict(const BaselineDecision& decision)
    {
        QString title = decision.distance <= decision.distanceThreshold
                            ? decision.nearest.person
                            : tr("Unknown (nearest: %1)").arg(decision.nearest.person);
        QString comparison =
            tr("D = %L1, limit %L2").arg(decision.distance, 0, 'f', 0).arg(decision.distanceThreshold, 0, 'f', 0);
        if (decision.distanceFromSpace > decision.faceThreshold) {
            title = tr("Not a face");
            comparison = tr("ε is over its limit, %L1").arg(decision.faceThreshold, 0, 'f', 1);
        }
        m_titles[Decision]->setText(tr("9. %1").arg(title));
        m_formulas[Decision]->setText(tr("D = Σ (wₖ − w′ₖ)² / K") + '\n' + comparison);
        m_images[Decision]->setImage(createThumbnail(*decision.nearest.face));
    }

    std::array<ImageView*, StepCount> m_images{};
    std::array<QLabel*, StepCount> m_titles{};
    std::array<QLabel*, StepCount> m_formulas{};
    Request m_request{getSession().getAnalysisService()};
};

} // namespace

View* createStepsTool(Session& session)
{
    return new StepsTool(session);
}

} // namespace ef::ui

#include "steps_tool.moc"
