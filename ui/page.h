#pragma once

#include "ui/session.h"
#include "ui/widgets/tiles.h"
#include "ui/widgets/value_slider.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

/// A part of the window that follows the session, but does no work while it is hidden.
class View : public QWidget {
    Q_OBJECT

public:
    explicit View(Session& session);

    /// A view takes the available size. Otherwise each new text in one would wrap the texts of all, many times over.
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }

protected:
    [[nodiscard]] Session& getSession() const { return m_session; }
    [[nodiscard]] const Eigenspace& getSpace() const { return m_session.getSpace(); }

    /// Called only while visible and while there is a space. Each is followed by those below it.
    virtual void showSpace() {}
    virtual void showFace() {}
    virtual void showComponents() {}
    /// Called when the space changes, even while hidden and before showSpace: pending replies are then out of date.
    virtual void cancelRequests() {}
    /// For the view's own controls: calls showComponents if that is allowed.
    void redraw() { invalidate(Stale::Components); }

    void showEvent(QShowEvent* event) override;

private:
    enum class Stale { Nothing, Components, Face, Space };
    void invalidate(Stale stale);

    Session& m_session;
    Stale m_stale = Stale::Space;
};

/// One entry of the sidebar.
class Page : public View {
    Q_OBJECT

public:
    using View::View;

    /// Whether it has nothing to show until there are eigenfaces.
    [[nodiscard]] virtual bool needsSpace() const { return true; }
    /// For photos that were dropped, pasted or opened here. False passes them on to Identify.
    virtual bool handlePhotos(const std::vector<PhotoSource>& /*photos*/) { return false; }

protected:
    /// Lays out the title, a line on what to do here, the page's controls beside those, and the body below.
    void buildPageLayout(const QString& title, const QString& hint, QLayout* controls, QLayout* body);
    /// A button that passes one photo of the user's choice to handlePhotos.
    QPushButton* createOpenPhotoButton();
    /// A handlePhotos for pages that work on the selected face.
    bool selectFaceFromPhoto(const std::vector<PhotoSource>& photos);
};

/// A slider for the K being viewed, tied to the session's.
ValueSlider* createComponentSlider(Session& session);
/// A strip of the library's faces, tied to the session's selected face.
TileView* createFaceStrip(Session& session);
/// Prompts for a directory, then saves the reconstructions of `frames` as numbered images in a new directory.
void promptFrameExport(QWidget* parent, Session& session, const std::vector<RowVector>& frames, const QString& name);
Tile createLibraryTile(const Library& library, int row);
QRectF toRect(const cv::Rect2f& box, float scale = 1);
/// Weights in standard deviations, as points for a chart.
QList<QPointF> createWeightPoints(const FaceSpace& space, const RowVector& weights, int maximum);

} // namespace ef::ui
