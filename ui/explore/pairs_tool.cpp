#include "core/base/text.h"
#include "core/recognition/weight_distance.h"
#include "ui/explore/tools.h"
#include "ui/widgets/chart.h"

#include <QSpinBox>

#include <ranges>

namespace ef::ui {
namespace {

/// The outline of a histogram with a bin between each two thresholds of `sweep`, as fractions of all pairs.
QList<QPointF> createHistogram(const std::vector<PairCounts>& sweep, int PairCounts::* cumulativeCount)
{
    const double total = std::max(1, sweep.back().*cumulativeCount);
    QList<QPointF> points;
    int previousCount = 0;
    for (const auto& [lower, upper] : std::views::pairwise(sweep)) {
        const double fraction = (upper.*cumulativeCount - std::exchange(previousCount, upper.*cumulativeCount)) / total;
        points << QPointF(lower.threshold, fraction) << QPointF(upper.threshold, fraction);
    }
    return points;
}

/// Verification by the mean squared difference of weights: one pair, and all pairs of the library.
class PairsTool : public View {
    Q_OBJECT

public:
    explicit PairsTool(Session& session) : View(session)
    {
        setUpLayout();
        connect(m_histogram, &Chart::picked, this, &PairsTool::setThreshold);
        connect(m_sweepChart, &Chart::picked, this, &PairsTool::setThreshold);
        connect(m_thresholdBox, &QSpinBox::valueChanged, this, &PairsTool::showThreshold);
    }

protected:
    void cancelRequests() override
    {
        m_request.cancel();
        m_requestedCount = -1;
        m_reference = nullptr;
    }

    void showFace() override
    {
        m_probeImage->setImage(createThumbnail(*getSession().getFace()), getSession().getFaceCaption());
        if (m_reference)
            return;
        const int index = getSession().getFaceIndex() == 0 ? 1 : 0;
        const FaceRecord& record = getSession().getLibrary().getRecords()[index];
        setReference(record.face, getSpace().weights.row(index), record.person);
    }

    void showComponents() override
    {
        const int componentCount = getSession().getComponentCount();
        if (std::exchange(m_requestedCount, componentCount) != componentCount)
            m_request.submit(createPairDistancesQuery(getSession().getSnapshot(), componentCount), this,
                             &PairsTool::showDistances);
        showPairVerdict();
    }

private:
    void setUpLayout()
    {
        m_thresholdBox->setRange(0, std::numeric_limits<int>::max());
        m_thresholdBox->setPrefix(tr("Threshold "));
        m_thresholdBox->setKeyboardTracking(false);
        m_thresholdBox->setGroupSeparatorShown(true);
        m_thresholdBox->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
        QPushButton* keepButton = assignObjectName(
            createButton(tr("Compare others with this face"), this, &PairsTool::keepReference), "keepReferenceButton");
        QWidget* side = createContainer(
            createColumn({createRow({m_probeImage, m_referenceImage}, 8), keepButton,
                          createColumn({m_verdict, m_distance}, 0), m_thresholdBox, m_counts, Stretch()},
                         smallGap));
        QLayout* charts =
            createColumn({{m_histogram, 1}, {createRow({{m_sweepChart, 3}, {m_rocChart, 2}}), 1}}, smallGap);
        setLayout(markSidePanel(createRow({charts, side}), 1, 256));
    }

    void keepReference()
    {
        setReference(getSession().getFace(), getSession().getProjectedFace().weights, getSession().getFaceCaption());
    }

    void setReference(const FacePtr& face, const RowVector& weights, const QString& caption)
    {
        m_reference = face;
        m_referenceWeights = weights;
        m_referenceImage->setImage(createThumbnail(*face), caption);
        showPairVerdict();
    }

    void showDistances(const std::shared_ptr<const PairDistances>& distances)
    {
        m_distances = distances;
        const QString xTitle = tr("Mean squared difference of the weights, K = %1").arg(distances->componentCount);
        const std::vector<PairCounts> bins = distances->sweepThresholds(60);
        m_histogram->setPlot(
            {.xTitle = xTitle,
             .series = {{tr("Same person"), createHistogram(bins, &PairCounts::truePositives), Series::Shape::Area},
                        {tr("Different people"), createHistogram(bins, &PairCounts::falsePositives),
                         Series::Shape::Area}},
             .yAxis = YAxis::Fraction,
             .yTitle = tr("Pairs")});
        Plot sweep{.xTitle = tr("Threshold"),
                   .series = {{tr("True +"), {}}, {tr("False +"), {}}, {tr("True −"), {}}, {tr("False −"), {}}},
                   .yTitle = tr("Rate")};
        Plot roc{.xTitle = tr("False positives"),
                 .series = {{tr("ROC"), {}}},
                 .yTitle = tr("True positives"),
                 .percentX = true};
        for (const PairCounts& counts : distances->sweepThresholds(300)) {
            const std::array rates{1 - counts.getFalseNonMatchRate(), counts.getFalseMatchRate(),
                                   1 - counts.getFalseMatchRate(), counts.getFalseNonMatchRate()};
            for (const auto& [series, rate] : std::views::zip(sweep.series, rates))
                series.points << QPointF(counts.threshold, rate);
            roc.series[0].points << QPointF(rates[1], rates[0]);
        }
        m_sweepChart->setPlot(sweep);
        // Distances scale with K, so a threshold of another K means nothing here.
        const PairCounts equalPoint = distances->findEqualErrorPoint();
        if (!distances->samePerson.empty() && !distances->differentPeople.empty())
            roc.marks.emplace_back(QPointF(equalPoint.getFalseMatchRate(), 1 - equalPoint.getFalseNonMatchRate()),
                                   tr("Equal error rate %1").arg(formatPercent(distances->computeEqualErrorRate())));
        m_rocChart->setPlot(roc);
        setThreshold(equalPoint.threshold);
        showThreshold();
    }

    void setThreshold(double threshold) { m_thresholdBox->setValue(qRound(threshold)); }

    void showThreshold()
    {
        if (!m_distances)
            return;
        const PairCounts counts = m_distances->countPairs(static_cast<float>(m_thresholdBox->value()));
        m_histogram->setCursorX(counts.threshold);
        m_sweepChart->setCursorX(counts.threshold);
        m_rocChart->setCursorX(counts.getFalseMatchRate());
        m_counts->setText(tr("True positives: %L1\nFalse negatives: %L2\nFalse positives: %L3\nTrue negatives: %L4")
                              .arg(counts.truePositives)
                              .arg(counts.falseNegatives)
                              .arg(counts.falsePositives)
                              .arg(counts.trueNegatives));
        showPairVerdict();
    }

    void showPairVerdict()
    {
        if (!m_reference)
            return;
        const int componentCount = getSession().getComponentCount();
        const float distance =
            computeWeightDistances(getSession().getWeights(), m_referenceWeights.head(componentCount))[0];
        m_verdict->setText(distance <= static_cast<float>(m_thresholdBox->value()) ? tr("Same person")
                                                                                   : tr("Different people"));
        m_distance->setText(tr("Distance %L1 at K = %2").arg(distance, 0, 'f', 0).arg(componentCount));
    }

    Chart* m_histogram = assignObjectName(new Chart(tr("Distances between pairs of faces")), "pairHistogram");
    Chart* m_sweepChart = new Chart(tr("Outcomes against the threshold"));
    Chart* m_rocChart = assignObjectName(new Chart(tr("ROC curve of verification")), "pairRocChart");
    ImageView* m_probeImage = new ImageView(tr("This face"), 2, 108);
    ImageView* m_referenceImage = new ImageView(tr("Compared with"), 2, 108);
    QLabel* m_verdict = assignNames(createLabel({}, TextStyle::Heading), "pairVerdictLabel", tr("Verdict"));
    QLabel* m_distance = assignObjectName(createWrappedLabel({}, TextStyle::Body), "pairDistanceLabel");
    QSpinBox* m_thresholdBox = assignNames(new QSpinBox, "pairThresholdBox", tr("Threshold"));
    QLabel* m_counts = assignObjectName(createWrappedLabel(), "pairCountsLabel");
    FacePtr m_reference;
    RowVector m_referenceWeights;
    std::shared_ptr<const PairDistances> m_distances;
    int m_requestedCount = -1;
    Request m_request{getSession().getAnalysisService()};
};

} // namespace

View* createPairsTool(Session& session)
{
    return new PairsTool(session);
}

} // namespace ef::ui

#include "pairs_tool.moc"
