#include "ui/pages/identify/verify_tab.h"

#include "ui/widgets/dialogs.h"

namespace ef::ui {

VerifyTab::VerifyTab(Session& session) : ResultTab(session)
{
    QPushButton* compareButton =
        createButton(tr("Or compare with another photo…"), this, &VerifyTab::promptForReferencePhoto);
    QLabel* note = createWrappedLabel(
        tr("Cannot tell means that the likeness is too weak to be sure, and too strong to rule out."));
    setLayout(createColumn({createRow({createLabel(tr("Is this")), {m_claimedPerson, 1}}), compareButton,
                            createRow({m_probeImage, m_referenceImage}), createColumn({m_verdict, m_margin}, 0),
                            Stretch(), note}));
    connect(m_claimedPerson, &QComboBox::activated, this, &VerifyTab::requestDetails);
}

void VerifyTab::showIdentification(const Identification& result)
{
    clearVerification();
    m_face = result.face;
    m_probeImage->setImage(createThumbnail(*m_face));
    m_claimedPerson->clear();
    m_claimedPerson->addItems(getSession().getSortedNames());
    if (!result.candidates.empty())
        m_claimedPerson->setCurrentText(result.candidates.front().name);
}

void VerifyTab::clearResult()
{
    clearVerification();
    m_face = nullptr;
    m_probeImage->setImage({});
}

void VerifyTab::clearVerification()
{
    m_request.cancel();
    m_referenceImage->setImage({});
    m_verdict->clear();
    m_margin->clear();
}

void VerifyTab::requestDetails()
{
    clearVerification();
    if (m_face && m_claimedPerson->count() > 0)
        m_request.submit(
            createVerifyQuery(getSession().getEngine().getModels(), m_claimedPerson->currentText(), m_face), this,
            &VerifyTab::showVerification);
}

void VerifyTab::promptForReferencePhoto()
{
    promptForPhotos(this, [this, face = m_face](const std::vector<PhotoSource>& photos) {
        // The face may have changed while the dialog was open.
        if (!face || face != m_face)
            return;
        clearVerification();

        m_request.submit(createPairQuery(getSession().getEngine().getModels(), face, photos.front()), this,
                         &VerifyTab::showVerification);
    });
}

void VerifyTab::showVerification(const Verification& result)
{
    const std::array verdicts{tr("No"), tr("Cannot tell"), tr("Yes")};
    m_referenceImage->setImage(createThumbnail(*result.reference));
    m_verdict->setText(verdicts[std::to_underlying(result.decision)]);
    if (const auto& measured = result.weightDistance) {
        m_margin->setText(tr("By %1, the distance at K = %2 is %L3, and the threshold is %L4.")
                              .arg(result.method->name)
                              .arg(measured->componentCount)
                              .arg(measured->distance, 0, 'f', 0)
                              .arg(measured->threshold, 0, 'f', 0));
    } else {
        const QString text = result.isMatch() ? tr("By %1, the likeness clears the threshold by %L2.")
                                              : tr("By %1, the likeness falls short of the threshold by %L2.");
        m_margin->setText(text.arg(result.method->name).arg(std::abs(result.margin), 0, 'f', 2));
    }
}

} // namespace ef::ui
