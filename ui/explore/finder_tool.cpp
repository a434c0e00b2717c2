#include "core/base/text.h"
#include "core/workflows/detection_export.h"
#include "ui/explore/tools.h"
#include "ui/widgets/dialogs.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QFormLayout>

namespace ef::ui {
namespace {

/// The sliding-window finder on the last photo, beside the detector's boxes.
class FinderTool : public View {
    Q_OBJECT

public:
    explicit FinderTool(Session& session) : View(session)
    {
        setUpLayout();
        connectSignals();
    }

protected:
    void cancelRequests() override { m_searchedCount = -1; }

    void showComponents() override
    {
        const bool isSamePhoto = getSession().getPhoto().image.cacheKey() == m_view->getImage().cacheKey();
        if (isSamePhoto && (!getErrorKind() || m_searchedCount == getSession().getComponentCount()))
            return;
        m_view->setImage(getSession().getPhoto().image);
        requestSearch();
    }

private:
    /// Nothing for the fitted finder.
    [[nodiscard]] std::optional<WindowError> getErrorKind() const
    {
        return m_finderBox->currentIndex() == 0
                   ? std::nullopt
                   : std::optional(static_cast<WindowError>(m_finderBox->currentIndex() - 1));
    }

    void setUpLayout()
    {
        auto* form = new QFormLayout;
        form->addRow(m_finderBox);

        const FinderOptions defaults;
        m_minScale = addOption(form, tr("Minimum scale"), FinderOptions::minScaleLimit, FinderOptions::maxScaleLimit,
                               defaults.minScale, 0.05);
        m_maxScale = addOption(form, tr("Maximum scale"), FinderOptions::minScaleLimit, FinderOptions::maxScaleLimit,
                               defaults.maxScale, 0.1);
        m_step = addOption(form, tr("Step"), FinderOptions::minStep, FinderOptions::maxStep, defaults.step, 0.01);
        m_faceCount = addOption(form, tr("Faces"), 0, 999, 0, 1);
        m_faceCount->setObjectName("faceCountBox");
        m_faceCount->setDecimals(0);
        m_faceCount->setSpecialValueText(tr("All"));
        m_compareBox->setChecked(true);
        m_exportButton->setEnabled(false);
        m_saveButton->setEnabled(false);
        QWidget* side = createContainer(
            createColumn({form, assignNames(m_heatMapBox, "heatMapBox", m_heatMapBox->text()), m_compareBox, m_summary,
                          Stretch(), createRow({m_saveButton, m_exportButton}, 8)},
                         8));
        setLayout(markSidePanel(createRow({m_view, side}), 1, 256));
    }

    void connectSignals()
    {
        connect(m_finderBox, &QComboBox::currentIndexChanged, this, &FinderTool::requestSearch);
        connect(m_heatMapBox, &QCheckBox::toggled, this, &FinderTool::showComparison);
        connect(m_compareBox, &QCheckBox::toggled, this, &FinderTool::showComparison);
    }

    QDoubleSpinBox* addOption(QFormLayout* form, const QString& name, double minimum, double maximum,
                              double initialValue, double step)
    {
        auto* box = assignAccessibleName(new QDoubleSpinBox, name);
        box->setRange(minimum, maximum);
        box->setValue(initialValue);
        box->setSingleStep(step);
        box->setKeyboardTracking(false);
        QLabel* caption = createLabel(name);
        caption->setMinimumHeight(box->sizeHint().height());
        form->addRow(caption, box);
        connect(box, &QDoubleSpinBox::valueChanged, this, &FinderTool::requestSearch);
        return box;
    }

    void requestSearch()
    {
        // The library's eigenfaces have no threshold, so they give one face unless asked for more.
        m_faceCount->setSpecialValueText(getErrorKind() ? tr("The best") : tr("All"));
        if (m_view->getImage().isNull())
            return;
        setComparison({});
        m_summary->setText(tr("Searching…"));
        const FinderOptions options{m_minScale->value(), std::max(m_minScale->value(), m_maxScale->value()),
                                    m_step->value(), qRound(m_faceCount->value())};
        m_searchedCount = getSession().getComponentCount();
        m_request.submit(createFinderQuery(m_view->getImage(), options, getErrorKind(),
                                           getSession().getSnapshot().space, m_searchedCount),
                         this, &FinderTool::setComparison);
    }

    void setComparison(const DetectorComparison& comparison)
    {
        m_comparison = comparison;
        showComparison();
    }

    void showComparison()
    {
        std::vector<PhotoView::Box> boxes;
        boxes.reserve(m_comparison.byEigenfaces.size() + m_comparison.byDetector.size());
        for (const Detection& face : m_comparison.byEigenfaces)
            boxes.push_back({toRect(face.box), {}, 0, false});
        for (const Detection& face : m_compareBox->isChecked() ? m_comparison.byDetector : std::vector<Detection>())
            boxes.push_back({toRect(face.box), {}, 1, true});
        m_view->setBoxes(boxes);
        m_view->setOverlay(m_heatMapBox->isChecked() ? m_comparison.heatMap : QImage());
        m_summary->setText(tr("Face space (solid): %1\nThe detector (dashed): %2")
                               .arg(formatCount(getElementCount(m_comparison.byEigenfaces), Noun::Face),
                                    formatCount(getElementCount(m_comparison.byDetector), Noun::Face)));
        m_exportButton->setEnabled(!m_comparison.byEigenfaces.empty());
        m_saveButton->setEnabled(!m_comparison.byEigenfaces.empty());
    }

    void exportPhoto()
    {
        promptForSavePath(this, tr("faces found"), {tr("PNG picture (*.png)")},
                          [photo = m_view->getImage(), faces = m_comparison.byEigenfaces](const QString& path) {
                              saveWithBoxes(toBgr(photo), faces, path);
                          });
    }

    void exportCrops()
    {
        promptForDirectory(
            this, tr("Choose where to put the faces"),
            [this, photo = m_view->getImage(), faces = m_comparison.byEigenfaces](const QString& parent) {
                const QString directory = findUnusedDirectory(parent, "faces");
                getSession().getAnalysisService().enqueueExport(
                    directory, [=](const TaskContext&) { saveCrops(toBgr(photo), faces, directory, {}); });
            });
    }

    PhotoView* m_view = assignObjectName(
        new PhotoView(tr("Searched photo"), tr("Drop in a photo of a group.\nA window slides over it at many "
                                               "scales, and keeps what lies near face space.")),
        "finderView");
    QComboBox* m_finderBox =
        assignObjectName(createComboBox(tr("Finder"), {tr("The fitted finder"), tr("This library: plain error"),
                                                       tr("This library: corrected error")}),
                         "finderKindBox");
    QPushButton* m_saveButton =
        assignObjectName(createButton(tr("Save photo…"), this, &FinderTool::exportPhoto), "exportBoxesButton");
    int m_searchedCount = -1;
    QDoubleSpinBox* m_minScale = nullptr;
    QDoubleSpinBox* m_maxScale = nullptr;
    QDoubleSpinBox* m_step = nullptr;
    QDoubleSpinBox* m_faceCount = nullptr;
    QCheckBox* m_heatMapBox = new QCheckBox(tr("Face-likeness map"));
    QCheckBox* m_compareBox =
        new QCheckBox(getDefaultDetector() == Detector::YuNet ? tr("Compare with YuNet") : tr("Compare with Haar"));
    QLabel* m_summary = assignNames(createWrappedLabel({}, TextStyle::Body), "finderSummary", tr("Faces found"));
    QPushButton* m_exportButton =
        assignObjectName(createButton(tr("Save crops…"), this, &FinderTool::exportCrops), "exportCropsButton");
    DetectorComparison m_comparison;
    Request m_request{getSession().getAnalysisService()};
};

} // namespace

View* createFinderTool(Session& session)
{
    return new FinderTool(session);
}

} // namespace ef::ui

#include "finder_tool.moc"
