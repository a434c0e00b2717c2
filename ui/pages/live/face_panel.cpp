#include "ui/pages/live/face_panel.h"

namespace ef::ui {

FacePanel::FacePanel(Session& session) : View(session)
{
    for (const auto& [index, method] : std::views::enumerate(getMethods())) {
        m_methodBox->addItem(method->name);
        m_methodBox->setItemData(static_cast<int>(index), method->description, Qt::ToolTipRole);
    }
    m_methodBox->setToolTip(tr("The library's method, which Identify uses too."));
    // They shrink only in a window that is too low for the rest.
    for (ImageView* image : {m_aligned, m_reconstruction})
        image->setMaximumHeight(136 + fontMetrics().height());
    QWidget* card = createCard(createColumn({createRow({m_aligned, m_reconstruction}),
                                             {m_coefficients, 1},
                                             createComponentSlider(session),
                                             createRow({createLabel(tr("Method"), TextStyle::Muted), {m_methodBox, 1}}),
                                             {m_candidates, 1}},
                                            smallGap));
    setLayout(createColumn({card}));
    connect(m_methodBox, &QComboBox::activated, this, &FacePanel::applyMethod);
    connect(&session.getEngine(), &Engine::documentChanged, this, &FacePanel::showMethod);
    connect(&session.getEngine(), &Engine::failed, this, &FacePanel::showMethod);
}

void FacePanel::setFace(const TrackedFace* face)
{
    m_face = face != nullptr ? face->face : nullptr;
    m_candidates->setCandidates(face != nullptr ? face->candidates : std::vector<Candidate>());
    m_aligned->setImage(m_face ? toImage(m_face->getCrop()) : QImage());
    if (m_face)
        redraw();
    else
        cancelRequests();
}

void FacePanel::showComponents()
{
    if (m_face)
        m_projectionRequest.submit(
            createLiveProjectionQuery(getSession().getSnapshot().space, m_face, getSession().getComponentCount()), this,
            &FacePanel::showProjection);
}

void FacePanel::cancelRequests()
{
    m_projectionRequest.cancel();
    showProjection({});
}

void FacePanel::showProjection(const LiveProjection& projection)
{
    m_reconstruction->setImage(projection.reconstruction);
    m_coefficients->setDeviations(projection.deviations, getSession().getComponentCount());
}

void FacePanel::showMethod()
{
    m_methodBox->setCurrentText(getSession().getEngine().getState().library->getSettings().method->name);
}

void FacePanel::applyMethod()
{
    getSession().getEngine().createEditor().changeSettings(
        [method = findMethod(m_methodBox->currentText())](Settings& settings) { settings.method = method; });
}

} // namespace ef::ui
