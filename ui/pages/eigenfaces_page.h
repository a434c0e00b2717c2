#pragma once

#include "core/subspace/rendering.h"
#include "ui/page.h"
#include "ui/widgets/image_view.h"

namespace ef::ui {

/// The mean face and every eigenface, and what the selected one does to a face.
class EigenfacesPage : public Page {
    Q_OBJECT

public:
    explicit EigenfacesPage(Session& session, QWidget* demoProbeList);

protected:
    void showSpace() override;
    void cancelRequests() override { m_request.cancel(); }

private:
    void setUpLayout(QWidget* demoProbeList);
    void connectSignals();
    QWidget* createEffectsPanel();
    void showPreview(const std::shared_ptr<const FaceSpace>& space);
    void showSelected();
    void showAxisImages(const std::shared_ptr<const Matrix>& images);
    void exportFigure();
    [[nodiscard]] TileModel::TileFactory getTileFactory() const;
    [[nodiscard]] int getTileCount() const;
    [[nodiscard]] ColourMap getColourMap() const { return static_cast<ColourMap>(m_colours->currentIndex()); }

    TileView* m_gallery = assignObjectName(new TileView(tr("Eigenfaces"), 88, 2), "eigenfaceTiles");
    QComboBox* m_colours = createComboBox(tr("Colours"), {tr("Grey"), tr("Blue to orange")});
    QComboBox* m_galleryKind =
        assignObjectName(createComboBox(tr("Gallery"), {tr("Eigenfaces"), tr("Fisherfaces")}), "galleryKindBox");
    QLabel* m_name = createLabel({}, TextStyle::Heading);
    QLabel* m_varianceLabel = createWrappedLabel();
    ImageView* m_selectedImage = new ImageView(tr("Selected eigenface"), 0);
    std::array<ImageView*, 5> m_displacedImages{};
    std::array<ImageView*, 4> m_extremes{};
    QWidget* m_effects = nullptr;
    std::shared_ptr<const Matrix> m_axisImages; ///< Null while the eigenfaces are shown.
    Request m_request{getSession().getAnalysisService()};
};

} // namespace ef::ui
