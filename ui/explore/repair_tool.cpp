#include "core/subspace/inpainting.h"
#include "ui/explore/tools.h"
#include "ui/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace ef::ui {
namespace {

/// An image view that reports strokes in its image's pixels.
class MaskEditor : public ImageView {
    Q_OBJECT

public:
    using ImageView::ImageView;

signals:
    void stroked(const QLineF&);

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        m_lastPosition = getImageTransform().inverted().map(event->position());
        mouseMoveEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        const QPointF position = getImageTransform().inverted().map(event->position());
        if (event->buttons().testFlag(Qt::LeftButton))
            emit stroked({std::exchange(m_lastPosition, position), position});
    }

private:
    QPointF m_lastPosition;
};

/// Fills in what the user paints over, from the rest of the face.
class RepairTool : public View {
    Q_OBJECT

public:
    explicit RepairTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(m_maskEditor, &MaskEditor::stroked, this, &RepairTool::paintStroke);
    }

protected:
    void showSpace() override
    {
        m_mask = QImage(getSpace().getSideLength(), getSpace().getSideLength(), QImage::Format_Grayscale8);
        m_mask.fill(0);
    }

    void showComponents() override
    {
        constexpr int maxComponentCount = 200; // More would not keep up with the brush.
        const RowVector& pixels = getSession().getProjectedFace().pixels;
        QImage painted = renderFace(pixels).convertToFormat(QImage::Format_RGB32);
        const RowVector occlusionMask = extractPixels(m_mask);
        for (int pixel = 0; pixel < occlusionMask.size(); ++pixel) {
            if (occlusionMask[pixel] > 0)
                painted.setPixelColor(pixel % m_mask.width(), pixel / m_mask.width(), getSeriesColour(0));
        }
        m_maskEditor->setImage(painted, getSession().getFaceCaption());
        const auto showResult = [&](ImageView* view, const RowVector& filled) {
            view->setImage(renderFace(filled),
                           tr("MSE %L1").arg(computeReconstructionError(pixels, filled).mse, 0, 'f', 0));
        };
        showResult(m_inpaintedImage, inpaintFace(getSpace(), pixels, occlusionMask,
                                                 std::min(maxComponentCount, getSession().getComponentCount())));
        showResult(m_meanFilledImage, fillWithMean(getSpace(), pixels, occlusionMask));
    }

private:
    void setUpLayout()
    {
        m_maskEditor->setCursor(Qt::CrossCursor);
        const auto createMaskButton = [this](const QString& objectName, const QString& text, QRectF region) {
            return assignObjectName(createButton(text, this, [this, region] { setMask(region); }), objectName);
        };
        setLayout(createColumn(
            {{createRow({m_maskEditor, m_inpaintedImage, m_meanFilledImage}), 1},
             createRow({{m_brush, 1},
                        createMaskButton("maskEyesButton", tr("Hide the eyes"), {0.12, 0.27, 0.76, 0.22}),
                        createMaskButton("maskMouthButton", tr("Hide the mouth"), {0.22, 0.68, 0.56, 0.24}),
                        createMaskButton("maskHalfButton", tr("Hide one half"), {0.5, 0, 0.5, 1}),
                        createMaskButton("clearMaskButton", tr("Clear"), {})},
                       8)}));
    }

    void setMask(QRectF relativeRegion)
    {
        m_mask.fill(0);
        QPainter(&m_mask).fillRect(
            QTransform::fromScale(m_mask.width(), m_mask.height()).mapRect(relativeRegion).toRect(), Qt::white);
        redraw();
    }

    void paintStroke(const QLineF& stroke)
    {
        QPainter painter(&m_mask);
        painter.setPen(QPen(Qt::white, m_brush->getValue() * m_mask.width() / 100.0, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(stroke.p1(), stroke.p2() + QPointF(0.01, 0));
        painter.end();
        redraw();
    }

    MaskEditor* m_maskEditor = assignObjectName(new MaskEditor(tr("Paint over this face"), 2), "maskEditor");
    ImageView* m_inpaintedImage = assignObjectName(new ImageView(tr("Repaired"), 2), "inpaintedImage");
    ImageView* m_meanFilledImage =
        assignObjectName(new ImageView(tr("Filled with the mean face"), 2), "meanFilledImage");
    ValueSlider* m_brush = new ValueSlider(tr("Brush"), 4, 30, 14);
    QImage m_mask;
};

} // namespace

View* createRepairTool(Session& session)
{
    return new RepairTool(session);
}

} // namespace ef::ui

#include "repair_tool.moc"
