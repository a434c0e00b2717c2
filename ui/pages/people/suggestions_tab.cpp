#include "ui/pages/people/suggestions_tab.h"

namespace ef::ui {

SuggestionsTab::SuggestionsTab(Session& session)
    : m_faces(new FaceGrid(session, "suggestionTiles", tr("Suggested faces")))
{
    Engine& engine = session.getEngine();
    m_confirmButton = markPrimary(
        createShortcutButton("confirmSuggestionsButton", {}, Qt::CTRL | Qt::Key_Return, this,
                             [this, &engine] { engine.createEditor().nameFaces(m_faces->getTargetIds(), m_person); }));
    m_rejectButton = createShortcutButton("rejectSuggestionsButton", {}, Qt::CTRL | Qt::Key_R, this, [this, &engine] {
        engine.createEditor().rejectFaces(m_faces->getTargetIds(), m_person);
    });
    m_ignoreButton =
        createShortcutButton("ignoreSuggestionsButton", tr("Ignore"), Qt::CTRL | Qt::Key_J, this,
                             [this, &engine] { engine.createEditor().ignoreFaces(m_faces->getSelectedIds()); });
    setLayout(createColumn({{m_faces, 1},
                            createRow({{createWrappedLabel(tr("They count for recognition only once confirmed.")), 1},
                                       m_ignoreButton,
                                       m_rejectButton,
                                       m_confirmButton},
                                      8)}));
    setFocusProxy(m_faces);
    connect(m_faces, &FaceGrid::selectionEdited, this, &SuggestionsTab::updateButtons);
}

void SuggestionsTab::showSuggestions(const ReviewState& state, const QString& person)
{
    m_person = person;
    std::vector<FaceRecord> records;
    for (const FaceRecord& record : state.library->getUnconfirmedRecords()) {
        if (const Suggestion* suggestion = state.findSuggestion(record);
            suggestion != nullptr && suggestion->person == person)
            records.push_back(record);
    }
    std::ranges::stable_sort(records, std::greater(),
                             [&](const FaceRecord& record) { return state.findSuggestion(record)->confidence; });
    m_faces->setEmptyText(person.isEmpty() ? tr("Select one person.")
                                           : tr("No unnamed face looks like %1.").arg(person));
    m_faces->showFaces(std::move(records), [advice = state.advice](Tile& tile, const FaceRecord& record) {
        tile.tooltip = std::exchange(tile.caption,
                                     tr("%1 sure").arg(formatConfidence(advice->suggestions.at(record.id).confidence)));
    });
    updateButtons();
}

void SuggestionsTab::updateButtons()
{
    const int selectedCount = getElementCount(m_faces->getSelectedIds());
    m_confirmButton->setText(selectedCount > 0 ? tr("Confirm %L1").arg(selectedCount) : tr("Confirm all"));
    m_rejectButton->setText(selectedCount > 0 ? tr("Reject %L1").arg(selectedCount) : tr("Reject all"));
    m_confirmButton->setEnabled(!m_faces->getRecords().empty());
    m_rejectButton->setEnabled(!m_faces->getRecords().empty());
    m_ignoreButton->setEnabled(selectedCount > 0);
}

} // namespace ef::ui
