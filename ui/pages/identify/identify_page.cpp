#include "ui/pages/identify/identify_page.h"

#include "ui/pages/identify/decision_controls.h"
#include "ui/widgets/dialogs.h"

#include <QFileInfo>

namespace ef::ui {

IdentifyPage::IdentifyPage(Session& session, QWidget* demoProbeList) : Page(session)
{
    setUpLayout(demoProbeList);
    connectSignals();
}

void IdentifyPage::setUpLayout(QWidget* demoProbeList)
{
    // The list controls its own visibility, so the table hides a container.
    QWidget* demoProbes = createContainer(createColumn({demoProbeList}));
    connect(m_batchPanel, &BatchPanel::openChanged, demoProbes, &QWidget::setHidden);
    QLayout* photoColumn =
        createColumn({{m_photo, 3}, new DecisionControls(getSession()), {m_batchPanel, 3}, demoProbes});
    buildPageLayout(tr("Identify"), tr("Every face gets a name, or an honest \"unknown\"."),
                    createRow({markPrimary(createButton(tr("Open photos…"), this, &IdentifyPage::openPhotos))}),
                    markSidePanel(createRow({photoColumn, createCard(createColumn({m_resultPanel}))}), 1, 350));
}

void IdentifyPage::connectSignals()
{
    connect(&getSession(), &Session::photoChanged, this, &IdentifyPage::showPhoto);
    connect(&getSession().getEngine(), &Engine::documentChanged, this, &IdentifyPage::requestIdentification);
    connect(&getSession(), &Session::identifyOptionsChanged, this, &IdentifyPage::requestIdentification);
    connect(m_resultPanel, &ResultPanel::suggestionRejected, this, &IdentifyPage::rejectSuggestion);
    connect(m_photo, &PhotoView::boxSelected, this, &IdentifyPage::selectFace);
    connect(m_batchPanel, &BatchPanel::faceSelected, this, &IdentifyPage::loadPhoto);
}

void IdentifyPage::openPhotos()
{
    promptForPhotos(this, [this](const std::vector<PhotoSource>& photos) { handlePhotos(photos); });
}

bool IdentifyPage::handlePhotos(const std::vector<PhotoSource>& photos)
{
    m_pendingSelection = 0;
    if (photos.size() == 1 && !QFileInfo(photos.front().path).isDir()) {
        getSession().loadPhoto(photos.front());
        return true;
    }
    QStringList paths;
    for (const PhotoSource& photo : photos)
        paths << photo.path;
    m_batchPanel->identifyPaths(paths);
    return true;
}

void IdentifyPage::loadPhoto(const QString& path, int faceIndex)
{
    m_pendingSelection = faceIndex;
    getSession().loadPhoto({path});
}

void IdentifyPage::showPhoto()
{
    m_selectedFace = std::exchange(m_pendingSelection, 0);
    m_photo->setImage(getSession().getPhoto().image);
    if (getSession().getPhoto().faces.empty())
        m_resultPanel->showPlaceholder(tr("No face found"),
                                       tr("Try a sharper photo, or one in which the face is larger."));
    requestIdentification();
}

void IdentifyPage::requestIdentification()
{
    m_request.cancel();
    m_results.clear();
    m_photo->setBoxes({});
    m_isOutdated = !isVisible();
    const Faces& faces = getSession().getPhoto().faces;
    if (faces.empty())
        return;
    m_resultPanel->showPending();
    const ModelCachePtr& models = getSession().getEngine().getModels();
    if (isVisible())
        m_request.submit(createIdentifyQuery(models, faces, models->getLibrary().getSettings().method,
                                             getSession().getIdentifyOptions()),
                         this, &IdentifyPage::showIdentifications);
}

void IdentifyPage::showEvent(QShowEvent* /*event*/)
{
    if (m_isOutdated)
        requestIdentification();
}

void IdentifyPage::showIdentifications(const std::vector<Identification>& results)
{
    m_results = results;
    selectFace(std::min(m_selectedFace, getElementCount(results) - 1));
    emit identificationShown();
}

void IdentifyPage::rejectSuggestion()
{
    m_results[m_selectedFace].isProbable = false;
    selectFace(m_selectedFace);
}

void IdentifyPage::selectFace(int faceIndex)
{
    m_selectedFace = faceIndex;
    std::vector<PhotoView::Box> boxes;
    for (const Identification& result : m_results) {
        const bool isKnown = result.verdict == Verdict::Known;
        boxes.push_back({toRect(result.face->detection.box, getSession().getPhoto().scale), result.getDisplayLabel(),
                         isKnown ? 0 : 1, !isKnown});
    }
    m_photo->setBoxes(boxes, faceIndex);
    m_resultPanel->showIdentification(m_results[faceIndex]);
    getSession().selectFace(m_results[faceIndex].face);
}

} // namespace ef::ui
