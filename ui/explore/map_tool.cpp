#include "core/subspace/nearest_neighbours.h"
#include "ui/explore/scatter_view.h"
#include "ui/explore/tools.h"

#include <QSpinBox>

namespace ef::ui {
namespace {

/// The library as points on two eigenfaces, or on two axes of a method's own space.
class MapTool : public View {
    Q_OBJECT

public:
    explicit MapTool(Session& session) : View(session)
    {
        setUpLayout();
        connectSignals();
    }

protected:
    void cancelRequests() override
    {
        m_request.cancel();
        m_positionRequest.cancel();
    }

    void showSpace() override
    {
        cancelRequests();
        m_faceMap = nullptr;
        const Method method = findMethod(m_axesKind->currentData().toString());
        if (method != nullptr)
            m_request.submit(createFaceMapQuery(getSession().getSnapshot().models, method), this,
                             &MapTool::showFaceMap);
        updatePlot();
    }

    void showFace() override
    {
        m_positionRequest.cancel();
        m_markerImage->setImage(createThumbnail(*getSession().getFace()), getSession().getFaceCaption());
        const int faceIndex = getSession().getFaceIndex();
        if (!m_faceMap)
            showPosition(getSession().getProjectedFace().weights);
        else if (faceIndex >= 0)
            showPosition(m_faceMap->getCoordinates().row(faceIndex));
        else
            m_positionRequest.submit(createMapPositionQuery(m_faceMap, getSession().getFace()), this,
                                     &MapTool::showPosition);
    }

private:
    void showPosition(const RowVector& position) { placeMarker(position, getSession().getFaceIndex()); }

    void setUpLayout()
    {
        for (const Method method : getMethods()) {
            if (!method->axesName.isEmpty())
                m_axesKind->addItem(method->axesName, method->name);
        }
        for (int axis = 0; axis < 2; ++axis) {
            m_axes[axis]->setPrefix(m_axes[axis]->accessibleName() + ": ");
            m_axes[axis]->setMinimum(1);
            m_axes[axis]->setValue(axis + 1);
            connect(m_axes[axis], &QSpinBox::valueChanged, this, &MapTool::updatePlot);
        }
        m_neighbours->makeStrip();
        QWidget* side = createContainer(createColumn(
            {{m_markerImage, 1}, createLabel(tr("Nearest photos, on all axes"), TextStyle::Muted), m_neighbours},
            smallGap));
        QLabel* hint = createWrappedLabel(tr("Scroll to zoom. Click empty space to see who lives there."));
        QLayout* mapColumn = createColumn({{m_map, 1}, createRow({m_axesKind, m_axes[0], m_axes[1], {hint, 1}}, 8)}, 8);
        setLayout(markSidePanel(createRow({mapColumn, side}), 1, 226));
    }

    void connectSignals()
    {
        connect(m_axesKind, &QComboBox::currentIndexChanged, this, &MapTool::showSpace);
        connect(m_map, &ScatterView::pointClicked, &getSession(), &Session::selectFaceAt);
        connect(m_map, &ScatterView::spaceClicked, this, &MapTool::showFaceAt);
    }

    [[nodiscard]] const Matrix& getCoordinates() const
    {
        return m_faceMap ? m_faceMap->getCoordinates() : getSpace().weights;
    }
    [[nodiscard]] std::array<int, 2> getAxes() const { return {m_axes[0]->value() - 1, m_axes[1]->value() - 1}; }

    void showFaceMap(const std::shared_ptr<const FaceMap>& faceMap)
    {
        if (faceMap->getCoordinates().cols() == 0)
            return;
        m_faceMap = faceMap;
        updatePlot();
    }

    void updatePlot()
    {
        for (QSpinBox* axis : m_axes) {
            const QSignalBlocker blocker(axis);
            axis->setMaximum(getColumnCount(getCoordinates()));
        }
        const auto [xAxis, yAxis] = getAxes();
        QPolygonF points;
        for (int row = 0; row < getCoordinates().rows(); ++row)
            points << QPointF(getCoordinates()(row, xAxis), getCoordinates()(row, yAxis));
        m_map->setPoints(points, getSession().getLibrary().getGallery().labels,
                         getSession().getLibrary().getPersonNames());
        m_map->setAxisTitles(
            tr("%1, axis %2").arg(m_faceMap ? m_axesKind->currentText() : m_axesKind->itemText(0)).arg(xAxis + 1),
            tr("Axis %1").arg(yAxis + 1));
        m_map->setThumbnails(
            [library = getSession().getSnapshot().library](int row) { return createLibraryTile(*library, row).image; });
        showFace();
    }

    void placeMarker(const RowVector& position, int excludedIndex)
    {
        constexpr int neighbourCount = 3;
        std::vector<int> nearest = findNearestRows(
            getCoordinates(), position.head(std::min(150, getElementCount(position))), neighbourCount + 1);
        std::erase(nearest, excludedIndex);
        nearest.resize(std::min(neighbourCount, getElementCount(nearest)));
        m_map->setMarker({position[getAxes()[0]], position[getAxes()[1]]}, nearest);
        m_neighbours->showTiles(getElementCount(nearest),
                                [library = getSession().getSnapshot().library, nearest](int index) {
                                    return createLibraryTile(*library, nearest[index]);
                                });
    }

    void showFaceAt(QPointF point)
    {
        const std::array position{static_cast<float>(point.x()), static_cast<float>(point.y())};
        RowVector weights = RowVector::Zero(getSpace().getComponentCount());
        RowVector coordinates;
        if (m_faceMap) {
            const FaceMap::Estimate estimate = m_faceMap->estimateFaceAt(getAxes(), position);
            weights = estimate.weights;
            coordinates = estimate.coordinates;
        } else {
            weights[getAxes()[0]] = position[0];
            weights[getAxes()[1]] = position[1];
        }
        m_markerImage->setImage(renderFace(getSpace().reconstructPixels(weights)), tr("Nobody"));
        placeMarker(m_faceMap ? coordinates : weights, -1);
    }

    ScatterView* m_map = new ScatterView;
    QComboBox* m_axesKind = assignObjectName(createComboBox(tr("Kind of axes"), {tr("Eigenfaces")}), "axesKindBox");
    std::array<QSpinBox*, 2> m_axes{assignNames(new QSpinBox, "xAxisBox", tr("Across")),
                                    assignNames(new QSpinBox, "yAxisBox", tr("Up"))};
    ImageView* m_markerImage = assignObjectName(new ImageView(tr("The face at the ring"), 2), "markerImage");
    TileView* m_neighbours = new TileView(tr("Neighbours"), 64, 1);
    std::shared_ptr<const FaceMap> m_faceMap;
    Request m_request{getSession().getAnalysisService()};
    Request m_positionRequest{getSession().getAnalysisService()};
};

} // namespace

View* createMapTool(Session& session)
{
    return new MapTool(session);
}

} // namespace ef::ui

#include "map_tool.moc"
