#pragma once

#include "ui/page.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/image_view.h"

#include <QVariantAnimation>

namespace ef::ui {

/// One face reconstructed from its first K eigenfaces, beside the variance that K explains.
class RebuildPage : public Page {
    Q_OBJECT

public:
    explicit RebuildPage(Session& session);

    bool handlePhotos(const std::vector<PhotoSource>& photos) override { return selectFaceFromPhoto(photos); }

protected:
    void showSpace() override;
    void showFace() override;
    void showComponents() override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setUpLayout();
    void setUpAnimation();
    void connectSignals();
    void setUpShortcuts();
    QPushButton* createFigureButton();
    void updateChart();
    void exportComparisonFigure();
    void exportStripFigure();
    void togglePlay();
    void exportSweep();
    void advanceAnimation(const QVariant& componentCount);
    void updatePlayButton(QAbstractAnimation::State state);
    void pickComponentCount(double x);
    void selectStep(int step);

    ImageView* m_original = assignObjectName(new ImageView(tr("Original"), 2), "originalImage");
    ImageView* m_reconstructionImage = assignObjectName(new ImageView(tr("Rebuilt"), 2), "reconstructionImage");
    ImageView* m_difference = new ImageView(tr("Difference"), 2);
    QPushButton* m_play =
        markPrimary(assignObjectName(createButton(tr("Play"), this, &RebuildPage::togglePlay), "playButton"));
    TileView* m_steps = (new TileView(tr("Growing K"), 56, 1))->makeStrip();
    Chart* m_chart = assignObjectName(new Chart(tr("Explained variance")), "varianceChart");
    QComboBox* m_chartKind = assignObjectName(
        createComboBox(tr("Chart"), {tr("Explained variance"), tr("Eigenvalues, log scale")}), "varianceChartKindBox");
    QLabel* m_libraryError = assignNames(createWrappedLabel(), "libraryErrorLabel", tr("Library error"));
    std::vector<int> m_stepComponents;
    QVariantAnimation m_animation;
};

} // namespace ef::ui
