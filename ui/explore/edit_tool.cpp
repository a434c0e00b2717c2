#include "core/subspace/nearest_neighbours.h"
#include "ui/explore/tools.h"
#include "ui/explore/weight_list.h"

#include <QKeyEvent>

namespace ef::ui {
namespace {

/// A face whose weights are on sliders.
class EditTool : public View {
    Q_OBJECT

public:
    explicit EditTool(Session& session) : View(session)
    {
        setUpLayout();
        connectSignals();
    }

protected:
    void showFace() override
    {
        m_deviations = standardiseWeights(getSpace(), getSession().getProjectedFace().weights);
        m_history.clear();
    }

    void showComponents() override
    {
        const RowVector deviations = m_deviations.head(getSession().getComponentCount());
        const RowVector weights = unstandardiseWeights(getSpace(), deviations);
        m_list->showWeights(getSession().getSnapshot().space, deviations);
        m_face->setImage(renderFace(getSpace().reconstructPixels(weights)));
        const Tile nearest =
            createLibraryTile(getSession().getLibrary(), findNearestRows(getSpace().weights, weights, 1).front());
        m_nearest->setImage(nearest.image, nearest.caption);
        m_undo->setEnabled(!m_history.empty());

        m_terms[0]->setImage(renderFace(getSpace().mean));
        const std::vector<int> strongest = findLargestTerms(weights, getElementCount(m_terms) - 1);
        for (int term = 1; term < getElementCount(m_terms); ++term) {
            const int component = term <= getElementCount(strongest) ? strongest[term - 1] : -1;
            m_terms[term]->setCaption(component < 0 ? QString() : tr("%L1 ×").arg(weights[component], 0, 'f', 0));
            m_terms[term]->setImage(
                component < 0 ? QImage() : renderSignedValues(getSpace().basis.row(component), ColourMap::Diverging),
                component < 0 ? QString() : tr("no. %1").arg(component + 1));
        }
    }

    /// While the sliders have focus, Undo is theirs and not the library's.
    bool event(QEvent* event) override
    {
        const auto* key = dynamic_cast<QKeyEvent*>(event);
        if (key == nullptr || !key->matches(QKeySequence::Undo))
            return View::event(event);
        if (event->type() == QEvent::KeyPress)
            undo();
        event->accept();
        return true;
    }

private:
    void setUpLayout()
    {
        QBoxLayout* sum = createRow({Stretch()}, 4);
        constexpr int termSide = 64;
        const auto addSign = [sum](const QString& text) {
            QLabel* sign = createLabel(text, TextStyle::Heading);
            sign->setFixedHeight(termSide);
            sum->addWidget(sign, 0, Qt::AlignTop);
        };
        for (size_t term = 0; term < m_terms.size(); ++term) {
            addSign(term == 0 ? "=" : "+");
            sum->addWidget(m_terms[term] = new ImageView(tr("Mean"), 2, termSide));
        }
        addSign("+ …");
        sum->addStretch();
        QPushButton* reset = createButton(tr("Back to the face"), this, &EditTool::resetToFace);
        QPushButton* mean = assignObjectName(createButton(tr("Start from the mean"), this, &EditTool::resetToMean),
                                             "resetToMeanButton");
        setLayout(createRow({{createColumn({{m_list, 1}, createRow({reset, mean, m_undo}, smallGap)}), 2},
                             {createColumn({{createRow({{m_face, 1}, m_nearest}), 1}, sum}), 3}},
                            20));
    }

    void connectSignals()
    {
        connect(m_list, &WeightList::grabbed, this, &EditTool::pushUndoState);
        connect(m_list, &WeightList::moved, this, &EditTool::setWeight);
    }

    void setWeight(int component, float deviations)
    {
        m_deviations[component] = deviations;
        redraw();
    }

    void pushUndoState() { m_history.push_back(m_deviations); }

    void resetToMean() { restartFrom(RowVector::Zero(m_deviations.size())); }

    void resetToFace() { restartFrom(standardiseWeights(getSpace(), getSession().getProjectedFace().weights)); }

    void restartFrom(const RowVector& deviations)
    {
        m_history.push_back(std::exchange(m_deviations, deviations));
        redraw();
    }

    void undo()
    {
        if (m_history.empty())
            return;
        m_deviations = m_history.back();
        m_history.pop_back();
        redraw();
    }

    WeightList* m_list = new WeightList;
    ImageView* m_face = assignObjectName(new ImageView(tr("Edited face"), 0), "editedImage");
    ImageView* m_nearest = new ImageView(tr("Nearest photo"), 2, 112);
    QPushButton* m_undo = assignObjectName(createButton(tr("Undo"), this, &EditTool::undo), "undoWeightsButton");
    std::array<ImageView*, 6> m_terms{};
    RowVector m_deviations;
    std::vector<RowVector> m_history;
};

} // namespace

View* createEditTool(Session& session)
{
    return new EditTool(session);
}

} // namespace ef::ui

#include "edit_tool.moc"
