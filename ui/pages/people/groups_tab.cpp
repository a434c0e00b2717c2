#include "ui/pages/people/groups_tab.h"

#include "core/base/text.h"
#include "core/library/labelling.h"
#include "core/workflows/album/grouping.h"
#include "ui/widgets/dialogs.h"

#include <QKeyEvent>
#include <QSet>
#include <QStringListModel>

namespace ef::ui {
namespace {

/// The keys of the other rows are their groups' ids.
constexpr QLatin1StringView ungroupedKey("0");
constexpr QLatin1StringView ignoredKey("-1");

} // namespace

GroupsTab::GroupsTab(Session& session) : m_session(session)
{
    setUpLayout();
    m_nameEdit->setCompleter(createNameCompleter({}, m_nameEdit));
    m_nameEdit->installEventFilter(this);
    setFocusProxy(m_nameEdit);
    // Queued, because the completer sets the text once more after Return.
    connect(m_nameEdit, &QLineEdit::returnPressed, this, &GroupsTab::nameFaces, Qt::QueuedConnection);
    connect(m_nameEdit, &QLineEdit::textChanged, this, &GroupsTab::updateControls);
    connect(m_groups, &FaceListView::selectionEdited, this, &GroupsTab::handleGroupSelection);
    connect(m_faces, &FaceGrid::selectionEdited, this, &GroupsTab::updateControls);
    connect(&session.getEngine(), &Engine::failed, this, [this] {
        m_pendingIds.clear();
        showState(m_state);
    });
}

void GroupsTab::setUpLayout()
{
    m_faces->setEmptyText(tr("Every face has a name."));
    m_nameButton = markPrimary(assignObjectName(createButton({}, this, &GroupsTab::nameFaces), "nameGroupButton"));
    m_nameButton->setMinimumWidth(140);
    m_mergeButton = createShortcutButton("mergeGroupsButton", tr("Merge groups"), Qt::CTRL | Qt::Key_G, this, [this] {
        m_faces->select(-1);
        createEditor().regroupFaces(m_faces->getTargetIds(), m_groups->getSelectedKeys().front().toInt());
    });
    m_splitButton = createShortcutButton("splitGroupButton", tr("New group"), Qt::CTRL | Qt::Key_T, this,
                                         [this] { createEditor().regroupFaces(takeTargetIds(), std::nullopt); });
    m_moveButton =
        createShortcutButton("moveToGroupButton", tr("Move to…"), Qt::CTRL | Qt::Key_M, this, [this] { moveFaces(); });
    m_ungroupButton = createShortcutButton("ungroupButton", tr("Not this person"), Qt::CTRL | Qt::Key_R, this, [this] {
        createEditor().regroupFaces(takeTargetIds(), ClusterAssignment::none);
    });
    m_ignoreButton = createShortcutButton("ignoreFacesButton", tr("Ignore"), Qt::CTRL | Qt::Key_J, this,
                                          [this] { createEditor().ignoreFaces(takeTargetIds()); });
    m_restoreButton =
        createShortcutButton("restoreFacesButton", tr("Stop ignoring"), Qt::CTRL | Qt::SHIFT | Qt::Key_J, this,
                             [this] { createEditor().regroupFaces(takeTargetIds(), ClusterAssignment::none); });
    QWidget* card = createCard(createColumn({createRow({{m_nameEdit, 1}, m_nameButton}, 8),
                                             {m_faces, 1},
                                             createRow({{m_hint, 1},
                                                        m_mergeButton,
                                                        m_splitButton,
                                                        m_moveButton,
                                                        m_ungroupButton,
                                                        m_ignoreButton,
                                                        m_restoreButton},
                                                       8)}));
    setLayout(markSidePanel(createRow({createCard(createColumn({m_groups})), card}), 0, 250));
}

void GroupsTab::showState(const ReviewState& state)
{
    // A pending face has arrived once its label has changed.
    m_pendingIds.removeIf([&](FaceId id) {
        const FaceRecord* before = m_state.library->findRecord(id);
        const FaceRecord* after = state.library->findRecord(id);
        return before == nullptr || after == nullptr || before->getLabel() != after->getLabel();
    });
    const int previousFaceCount = m_state.library->getTotalFaceCount();
    m_state = state;
    auto* names = qobject_cast<QStringListModel*>(m_nameEdit->completer()->model());
    if (names->stringList() != m_session.getSortedNames())
        names->setStringList(m_session.getSortedNames());
    // While a scan reorders the groups, the largest stays selected until the user starts on one.
    const bool followsFirstRow = m_groups->currentIndex().row() == 0 && m_groups->getSelectedKeys().size() == 1 &&
                                 m_nameEdit->text().isEmpty() && !m_faces->selectionModel()->hasSelection() &&
                                 m_state.library->getTotalFaceCount() > previousFaceCount;
    showGroups(followsFirstRow ? QStringList() : m_groups->getSelectedKeys());
}

void GroupsTab::showGroups(const QStringList& selectedKeys)
{
    m_recordsByGroup.clear();
    for (const FaceRecord& record : m_state.library->getUnconfirmedRecords()) {
        if (!m_pendingIds.contains(record.id))
            m_recordsByGroup[record.state == FaceState::Ignored ? ignoredKey.toInt() : record.getClusterId()].push_back(
                &record);
    }
    std::vector<FaceListModel::Row> rows;
    const auto addRow = [&](const QString& key, const QString& title) {
        if (const auto found = m_recordsByGroup.find(key.toInt()); found != m_recordsByGroup.end()) {
            const QString person = key.toInt() > 0 ? findProbablePerson(found->second) : QString();
            const QString count = formatCount(getElementCount(found->second), Noun::Face);
            rows.push_back({key, (person.isEmpty() ? title : tr("Probably %1").arg(person)) + '\n' + count,
                            found->second.front()->face});
        }
    };
    for (const FaceGroup& group : listGroups(*m_state.library))
        addRow(QString::number(group.id), formatGroupName(group.id));
    addRow(ungroupedKey, tr("In no group"));
    addRow(ignoredKey, tr("Ignored"));
    m_groups->showRows(std::move(rows), selectedKeys);
    showFaces();
}

void GroupsTab::handleGroupSelection()
{
    m_faces->select(-1);
    m_faces->scrollToTop();
    showFaces();
}

std::vector<const FaceRecord*> GroupsTab::getSelectedGroupRecords() const
{
    std::vector<const FaceRecord*> records;
    for (const QString& key : m_groups->getSelectedKeys())
        records.append_range(m_recordsByGroup.at(key.toInt()));
    return records;
}

void GroupsTab::showFaces()
{
    m_faces->showFaces({std::from_range, getSelectedGroupRecords() |
                                             std::views::transform([](const FaceRecord* record) { return *record; })});
    updateControls();
}

QString GroupsTab::findProbablePerson(const std::vector<const FaceRecord*>& records) const
{
    QHash<QString, int> counts;
    for (const FaceRecord* record : records) {
        const Suggestion* suggestion = m_state.findSuggestion(*record);
        if (suggestion != nullptr && 2 * ++counts[suggestion->person] >= getElementCount(records))
            return m_state.library->findPersonIndex(suggestion->person) >= 0 ? suggestion->person : QString();
    }
    return {};
}

void GroupsTab::updateControls()
{
    const QStringList keys = m_groups->getSelectedKeys();
    const bool hasSelection = m_faces->selectionModel()->hasSelection();
    const bool isIgnored = keys.contains(ignoredKey);
    const bool areGroups = !keys.isEmpty() && !isIgnored && !keys.contains(ungroupedKey);
    // The faces in no group are of many people, so they are never named all at once.
    const bool canName = hasSelection || areGroups;
    const QString person = areGroups ? findProbablePerson(getSelectedGroupRecords()) : QString();
    m_nameEdit->setPlaceholderText(!canName ? tr("Select the faces to name")
                                   : person.isEmpty()
                                       ? tr("Who is this? Type a name and press Enter")
                                       : tr("Probably %1. Press Enter, or type another name").arg(person));
    m_nameButton->setText(canName ? tr("Name %1").arg(formatCount(getElementCount(m_faces->getTargetIds()), Noun::Face))
                                  : tr("Name"));
    m_nameButton->setEnabled(canName && !(person + normaliseName(m_nameEdit->text())).isEmpty());
    m_hint->setText(hasSelection || !areGroups ? QString()
                                               : tr("Down skips a group. Select faces to treat them apart."));
    m_mergeButton->setVisible(areGroups && keys.size() > 1 && !hasSelection);
    m_splitButton->setVisible(hasSelection);
    m_moveButton->setVisible(hasSelection);
    m_ungroupButton->setVisible(hasSelection && areGroups);
    m_ignoreButton->setVisible(!isIgnored && !keys.isEmpty());
    m_restoreButton->setVisible(isIgnored);
}

std::vector<FaceId> GroupsTab::takeTargetIds()
{
    std::vector<FaceId> ids = m_faces->getTargetIds();
    m_pendingIds.unite(ids | std::ranges::to<QSet<FaceId>>());
    m_faces->select(-1);
    showGroups(m_groups->getSelectedKeys());
    return ids;
}

void GroupsTab::nameFaces()
{
    if (!m_nameButton->isEnabled())
        return;
    const QString typedName = resolveName(m_nameEdit->text(), m_session.getSortedNames());
    const QString name = typedName.isEmpty() ? findProbablePerson(getSelectedGroupRecords()) : typedName;
    createEditor().nameFaces(takeTargetIds(), name);
    m_nameEdit->clear();
    m_nameEdit->setFocus();
}

void GroupsTab::moveFaces()
{
    QStringList targets = m_session.getSortedNames();
    QHash<QString, int> idsByName;
    for (const FaceGroup& group : listGroups(*m_state.library))
        targets << idsByName.insert(formatGroupName(group.id), group.id).key();
    promptForName(this, tr("Move the selected faces to which person or group?"), targets, {},
                  [editor = createEditor(), ids = m_faces->getSelectedIds(), idsByName](const QString& name) {
                      if (idsByName.contains(name))
                          editor.regroupFaces(ids, idsByName[name]);
                      else
                          editor.nameFaces(ids, name);
                  });
}

bool GroupsTab::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key == nullptr)
        return false;
    // An empty field has nothing to undo, so these keys go to the library's history.
    if (event->type() == QEvent::ShortcutOverride)
        return m_nameEdit->text().isEmpty() && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
    const bool choosesGroup =
        event->type() == QEvent::KeyPress && (key->key() == Qt::Key_Up || key->key() == Qt::Key_Down);
    if (choosesGroup)
        QCoreApplication::sendEvent(m_groups, event);
    return choosesGroup;
}

} // namespace ef::ui
