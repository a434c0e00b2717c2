#include "ui/session.h"

#include <QFileInfo>

namespace ef::ui {

Session::Session(Engine& engine) : m_engine(engine)
{
    connect(&engine, &Engine::spaceReady, this, &Session::setSnapshot);
}

void Session::loadPhoto(const PhotoSource& source)
{
    m_photoRequest.submit(createPhotoQuery(source, m_engine.getState().library->getHeader()), this, &Session::setPhoto);
}

void Session::setSnapshot(const EigenspaceSnapshot& snapshot)
{
    m_largerSpaceRequest.cancel();
    const bool wasLibraryFace = getFaceIndex() >= 0;
    const bool hasNewFraming = snapshot.library->getFraming().landmarks != getLibrary().getFraming().landmarks;
    m_snapshot = snapshot;
    if (!m_face || hasNewFraming || (wasLibraryFace && getFaceIndex() < 0))
        m_face = getLibrary().isEmpty() ? nullptr : getLibrary().getGallery().faces.front();
    if (hasSpace())
        m_projected = projectFace(getSpace(), getSpace().computePixels(*m_face));
    emit spaceChanged();
    if (hasNewFraming && !m_photo.image.isNull())
        loadPhoto(m_photo.source);
}

void Session::setPhoto(const AnalysedPhoto& photo)
{
    m_photo = photo;
    selectFace(photo.faces.empty() ? photo.precroppedFace : photo.faces.front());
    emit photoChanged();
}

QString Session::getFaceCaption() const
{
    const int row = getFaceIndex();
    return row >= 0 ? getLibrary().getRecords()[row].person : QFileInfo(m_face->source).fileName();
}

QStringList Session::getSortedNames() const
{
    const Library& newest = *m_engine.getState().library;
    QStringList sorted;
    for (const int person : newest.getSortedLabels())
        sorted << newest.getPersonNames()[person];
    return sorted;
}

void Session::selectFace(const FacePtr& face)
{
    const int row = getLibrary().findFaceIndex(*face);
    const FacePtr selectedFace = row >= 0 ? getLibrary().getGallery().faces[row] : face;
    if (std::exchange(m_face, selectedFace) == selectedFace)
        return;
    if (hasSpace())
        m_projected = projectFace(getSpace(), getSpace().computePixels(*m_face));
    emit faceChanged();
}

void Session::selectFaceAt(int row)
{
    if (row >= 0 && row < getLibrary().getFaceCount())
        selectFace(getLibrary().getGallery().faces[row]);
}

void Session::setComponentCount(int componentCount)
{
    if (std::exchange(m_componentCount, std::max(0, componentCount)) != componentCount)
        emit componentsChanged();
    if (hasSpace() && std::min(componentCount, getMaxComponentCount()) > getSpace().getComponentCount())
        m_largerSpaceRequest.submit(createLargerSpaceQuery(m_snapshot, componentCount), this, &Session::setSnapshot);
}

int Session::getMaxComponentCount() const
{
    return hasSpace() ? getSpace().estimateRank() : 0;
}

void Session::setIdentifyOptions(const IdentifyOptions& options)
{
    m_identifyOptions = options;
    emit identifyOptionsChanged();
}

} // namespace ef::ui
