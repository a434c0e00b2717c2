#include "core/subspace/codec.h"
#include "ui/explore/tools.h"

namespace ef::ui {
namespace {

/// A face as a few bytes of weights, beside a JPEG of the same size.
class CompressTool : public View {
    Q_OBJECT

public:
    explicit CompressTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(m_bitDepth, &ValueSlider::moved, this, &CompressTool::redraw);
    }

protected:
    void showComponents() override
    {
        const ProjectedFace& face = getSession().getProjectedFace();
        const CompressedFace encoded =
            compressByEigenfaces(getSpace(), face, getSession().getComponentCount(), m_bitDepth->getValue());
        const CompressedFace jpeg = compressByJpeg(face.pixels, encoded.byteCount);
        m_original->setImage(renderFace(face.pixels), tr("%L1 bytes").arg(face.pixels.size()));
        for (const auto& [view, result] : {std::pair(m_weights, &encoded), std::pair(m_jpeg, &jpeg)})
            view->setImage(renderFace(result->pixels),
                           tr("%L1 bytes, PSNR %L2 dB").arg(result->byteCount).arg(result->error.psnr, 0, 'f', 1));
        QStringList notes{
            tr("The catch: both ends must already hold the mean and the eigenfaces, which take %1.")
                .arg(locale().formattedDataSize(getCodebookSize(getSpace(), getSession().getComponentCount()), 1,
                                                QLocale::DataSizeSIFormat))};
        if (jpeg.byteCount > encoded.byteCount)
            notes << tr("No JPEG file is that small; this is the smallest.");
        if (getSession().getFaceIndex() >= 0)
            notes << tr("The eigenfaces were made from this face, so an unseen one is the fairer test.");
        m_note->setText(notes.join(' '));
    }

private:
    void setUpLayout()
    {
        m_note->setMinimumHeight(2 * fontMetrics().height());
        m_note->setAlignment(Qt::AlignTop);
        setLayout(createColumn({{createRow({m_original, m_weights, m_jpeg}), 1}, m_bitDepth, m_note}));
    }

    ImageView* m_original = new ImageView(tr("Uncompressed"), 2);
    ImageView* m_weights = assignObjectName(new ImageView(tr("As weights"), 2), "weightCodecImage");
    ImageView* m_jpeg = assignObjectName(new ImageView(tr("As a JPEG"), 2), "jpegImage");
    ValueSlider* m_bitDepth = assignObjectName(new ValueSlider(tr("Bits for each weight"), 1, 8, 6), "bitDepthSlider");
    QLabel* m_note = createWrappedLabel();
};

} // namespace

View* createCompressTool(Session& session)
{
    return new CompressTool(session);
}

} // namespace ef::ui

#include "compress_tool.moc"
