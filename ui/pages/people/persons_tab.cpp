#include "ui/pages/people/persons_tab.h"

#include "core/base/text.h"
#include "ui/library_dialog.h"
#include "ui/widgets/dialogs.h"

#include <QShortcut>
#include <QTabBar>

namespace ef::ui {

PersonsTab::PersonsTab(Session& session) : m_session(session)
{
    setUpLayout();
    connect(m_searchEdit, &QLineEdit::textChanged, this, &PersonsTab::showPersons);
    connect(m_searchEdit, &QLineEdit::returnPressed, m_persons, qOverload<>(&QWidget::setFocus));
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, m_searchEdit,
            qOverload<>(&QWidget::setFocus));
    connect(m_persons, &FaceListView::selectionEdited, this, &PersonsTab::handlePersonSelection);
    connect(m_details, &QTabWidget::currentChanged, this, &PersonsTab::showDetails);
    connect(m_faces, &FaceGrid::selectionEdited, this, &PersonsTab::updateFaceControls);
}

void PersonsTab::setUpLayout()
{
    m_searchEdit->setPlaceholderText(tr("Search"));
    m_searchEdit->setClearButtonEnabled(true);
    m_addPhotosButton =
        assignObjectName(createButton(tr("Add photos…"), this, &PersonsTab::addPhotos), "addPhotosButton");
    m_renameButton = createShortcutButton("renamePersonButton", {}, Qt::Key_F2, this, [this] { renamePersons(); });
    m_removeButton =
        createShortcutButton("removePersonButton", {}, QKeySequence::Delete, m_persons, [this] { removePersons(); });
    m_details->addTab(createFacesTab(), tr("Faces"));
    m_details->addTab(m_suggestions, tr("Suggestions"));
    m_details->addTab(m_photos, tr("Photos"));
    m_mergeBanner = createMergeBanner();
    QWidget* card = createCard(createColumn(
        {createRow({{isolateLabel(m_heading, 1), 1}, m_addPhotosButton, m_renameButton, m_removeButton}, 8),
         m_mergeBanner,
         {m_details, 1}},
        smallGap));
    setLayout(markSidePanel(createRow({createCard(createColumn({m_searchEdit, {m_persons, 1}}, 8)), card}), 0, 250));
    m_heading->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    setFocusProxy(m_persons);
}

QWidget* PersonsTab::createFacesTab()
{
    m_rejectButton =
        createShortcutButton("rejectFacesButton", tr("Not this person"), Qt::CTRL | Qt::Key_R, m_faces,
                             [this] { createEditor().rejectFaces(m_faces->getSelectedIds(), getCurrentPerson()); });
    m_faceButtons = createContainer(
        createRow({createShortcutButton("moveFacesButton", tr("Move to…"), Qt::CTRL | Qt::Key_M, m_faces,
                                        [this] { moveFaces(); }),
                   m_rejectButton,
                   createShortcutButton("removeFacesButton", tr("Remove photos"), QKeySequence::Delete, m_faces,
                                        [this] { createEditor().removeFaces(m_faces->getSelectedIds()); })},
                  8));
    return createContainer(createColumn({{m_faces, 1}, createRow({{m_advice, 1}, m_faceButtons})}));
}

QWidget* PersonsTab::createMergeBanner()
{
    QPushButton* decline = createButton(tr("No"), this, [this] {
        m_declinedMerges << m_mergeCandidates;
        showMergeSuggestion();
    });
    QPushButton* accept = createButton(tr("Merge"), this, [this] {
        createEditor().renamePersons({m_mergeCandidates.back()}, m_pendingSelection = m_mergeCandidates.front());
    });
    QWidget* banner =
        createContainer(createRow({{m_mergeQuestion, 1}, decline, assignObjectName(accept, "acceptMergeButton")}, 8));
    banner->layout()->setContentsMargins(standardGap, smallGap, smallGap, smallGap);
    banner->setProperty("role", "notice");
    return banner;
}

void PersonsTab::showState(const ReviewState& state)
{
    m_state = state;
    m_suggestionCounts.clear();
    for (const FaceRecord& record : state.library->getUnconfirmedRecords()) {
        if (const Suggestion* suggestion = state.findSuggestion(record))
            ++m_suggestionCounts[suggestion->person];
    }
    showPersons();
}

void PersonsTab::showPersons()
{
    const Library& library = *m_state.library;
    const QString search = normaliseName(m_searchEdit->text());
    const std::map<int, QString>& notes = m_state.audit->notes;
    // The audit's row has the empty key, which is nobody's name.
    std::vector<FaceListModel::Row> rows;
    if (search.isEmpty() && !library.isEmpty())
        rows.push_back({{},
                        tr("Worth a second look") + '\n' + formatCount(getElementCount(notes), Noun::Face),
                        notes.empty() ? nullptr : library.getGallery().faces[notes.begin()->first]});
    const int firstPersonRow = getElementCount(rows);
    for (const int person : library.getSortedLabels()) {
        const QString& name = library.getPersonNames()[person];
        const std::vector<int>& indices = library.getFaceIndices(person);
        const QString count = formatCount(getElementCount(indices), Noun::Face);
        if (name.contains(search, Qt::CaseInsensitive))
            rows.push_back({name,
                            name + '\n' +
                                (m_suggestionCounts.contains(name)
                                     ? tr("%1, %L2 to confirm").arg(count).arg(m_suggestionCounts[name])
                                     : count),
                            library.getGallery().faces[indices.front()]});
    }
    const bool hasArrived = library.findPersonIndex(m_pendingSelection) >= 0;
    m_persons->showRows(std::move(rows),
                        hasArrived ? QStringList{std::exchange(m_pendingSelection, {})} : m_persons->getSelectedKeys(),
                        firstPersonRow);
    showDetails();
}

QStringList PersonsTab::getSelectedPersons() const
{
    QStringList names = m_persons->getSelectedKeys();
    names.removeAll(QString());
    return names;
}

QString PersonsTab::getCurrentPerson() const
{
    const QStringList names = getSelectedPersons();
    return names.size() == 1 ? names.front() : QString();
}

void PersonsTab::handlePersonSelection()
{
    m_faces->select(-1);
    m_faces->scrollToTop();
    showDetails();
}

void PersonsTab::showDetails()
{
    const QStringList names = getSelectedPersons();
    const bool isAudit = m_persons->getSelectedKeys() == QStringList{QString()};
    m_heading->setText(isAudit ? tr("Photos that look mislabelled, badly aligned or duplicated")
                               : formatList(names, 3));
    m_addPhotosButton->setVisible(names.size() == 1);
    m_renameButton->setVisible(!names.isEmpty());
    m_removeButton->setVisible(!names.isEmpty());
    m_renameButton->setText(names.size() > 1 ? tr("Merge…") : tr("Rename or merge…"));
    m_removeButton->setText(names.size() > 1 ? tr("Remove %1").arg(formatCount(getElementCount(names), Noun::Person))
                                             : tr("Remove person"));
    m_details->tabBar()->setVisible(!names.isEmpty());
    if (names.isEmpty())
        m_details->setCurrentIndex(0);
    const int suggestionCount = m_suggestionCounts.value(getCurrentPerson());
    const QString title = suggestionCount > 0 ? tr("Suggestions (%L1)").arg(suggestionCount) : tr("Suggestions");
    // setTabText lays out and repaints the whole widget, even for the same text.
    if (const int index = m_details->indexOf(m_suggestions); m_details->tabText(index) != title)
        m_details->setTabText(index, title);
    showMergeSuggestion();

    if (m_details->currentWidget() == m_suggestions)
        m_suggestions->showSuggestions(m_state, getCurrentPerson());
    else if (m_details->currentWidget() == m_photos)
        m_photos->showPhotos(m_state.library, names);
    else
        showFaces();
}

void PersonsTab::showMergeSuggestion()
{
    const Library& library = *m_state.library;
    m_mergeCandidates.clear();
    for (const auto& [first, second] : m_state.advice->merges) {
        const QString person = getCurrentPerson();
        const QStringList pair = person == first ? QStringList{first, second} : QStringList{second, first};
        if (m_mergeCandidates.isEmpty() && pair.front() == person && library.findPersonIndex(pair.back()) >= 0 &&
            !m_declinedMerges.contains(pair))
            m_mergeCandidates = pair;
    }
    m_mergeBanner->setVisible(!m_mergeCandidates.isEmpty());
    if (!m_mergeCandidates.isEmpty())
        m_mergeQuestion->setText(tr("%2 looks like the same person. Merge them into %1?")
                                     .arg(m_mergeCandidates.front(), m_mergeCandidates.back()));
}

void PersonsTab::showFaces()
{
    const LibraryPtr& library = m_state.library;
    std::vector<int> indices;
    for (const QString& key : m_persons->getSelectedKeys()) {
        if (!key.isEmpty())
            indices.append_range(library->getFaceIndices(library->findPersonIndex(key)));
        else if (getSelectedPersons().isEmpty())
            indices.append_range(m_state.audit->notes | std::views::keys);
    }
    m_faces->setEmptyText(library->isEmpty() ? tr("Nobody has a name yet.\nName a group on the Unnamed tab.")
                          : m_persons->model()->rowCount() == 0 ? tr("No name contains that.")
                          : m_persons->getSelectedKeys().isEmpty()
                              ? tr("Select a person.")
                              : tr("No photo looks mislabelled, badly aligned or duplicated."));
    m_faces->showFaces(
        library->gatherRecords(indices), [library, audit = m_state.audit, showsNames = getCurrentPerson().isEmpty()](
                                             Tile& tile, const FaceRecord& record) {
            if (showsNames)
                tile.detail = std::exchange(tile.caption, record.person);
            if (const auto note = audit->notes.find(library->findIndexById(record.id)); note != audit->notes.end()) {
                tile.flagged = true;
                tile.tooltip = note->second;
            }
        });
    updateFaceControls();
}

void PersonsTab::updateFaceControls()
{
    const std::vector<FaceId> ids = m_faces->getSelectedIds();
    const bool isPerson = !getCurrentPerson().isEmpty();
    m_faceButtons->setEnabled(!ids.empty());
    m_rejectButton->setVisible(isPerson);
    const std::map<int, QString>& notes = m_state.audit->notes;
    const auto note = notes.find(ids.empty() ? -1 : m_state.library->findIndexById(ids.back()));
    const int photoCount = getElementCount(m_faces->getRecords());
    if (note != notes.end())
        m_advice->setText(note->second);
    else if (isPerson && photoCount < LabelAudit::getSufficientPhotoCount(m_state.library->getSettings().method))
        m_advice->setText(tr("With only %1, they will sometimes be missed. Varied ones help most.")
                              .arg(formatCount(photoCount, Noun::Photo)));
    else
        m_advice->setText({}); // Unlike clear, it does not lay the page out again if the label is empty.
}

void PersonsTab::addPhotos()
{
    promptForPhotos(this, [editor = createEditor(), name = getCurrentPerson()](const auto& photos) {
        editor.addPhotos(name, photos);
    });
}

void PersonsTab::renamePersons()
{
    const QStringList oldNames = getSelectedPersons();
    const QString question = oldNames.size() > 1 ? tr("Merge %1 under which name?")
                                                 : tr("Type a new name for %1, or choose someone to merge them with.");
    promptForName(this, question.arg(formatList(oldNames, 3)), m_session.getSortedNames(), oldNames.front(),
                  [this, editor = createEditor(), oldNames](const QString& name) {
                      editor.renamePersons(oldNames, m_pendingSelection = name);
                  });
}

void PersonsTab::removePersons()
{
    createEditor().removePersons(getSelectedPersons(), listKnownLibraries());
}

void PersonsTab::moveFaces()
{
    promptForName(this, tr("Whose photos are these?"), m_session.getSortedNames(), {},
                  [editor = createEditor(), ids = m_faces->getSelectedIds()](const QString& name) {
                      editor.nameFaces(ids, name);
                  });
}

} // namespace ef::ui
