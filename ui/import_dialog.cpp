#include "ui/import_dialog.h"

#include "core/base/text.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QRadioButton>

namespace ef::ui {

ImportDialog::ImportDialog(QWidget* parent, Engine& engine, ImportPreview preview, Target target)
    : QDialog(parent), m_engine(engine), m_editor(engine.createEditor()), m_preview(std::move(preview))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Import a folder"));
    setUpLayout();
    m_layouts->button(std::to_underlying(m_preview.guess.layout))->setChecked(true);
    m_targets->button(std::to_underlying(target))->setChecked(true);
    m_layouts->checkedButton()->setFocus();
    connect(m_layouts, &QButtonGroup::idToggled, this, &ImportDialog::showLayout);
    showLayout();
    resize(780, 580);
}

void ImportDialog::setUpLayout()
{
    QBoxLayout* choices = createColumn({createLabel(tr("What does it hold?"), TextStyle::Heading)}, 8);
    const auto addChoice = [choices](QButtonGroup* group, const QString& objectName, const QString& text) {
        auto* button = assignObjectName(new QRadioButton(text), objectName);
        group->addButton(button, getElementCount(group->buttons()));
        choices->addWidget(button);
    };
    const QStringList layoutTexts{tr("A folder for each person"), tr("Names in the file names"), tr("One person"),
                                  tr("Each file its own person"), tr("An album, to name afterwards")};
    for (const auto& [index, text] : std::views::enumerate(layoutTexts))
        addChoice(m_layouts, getLayoutName(static_cast<PhotoLayout>(index)) + "LayoutButton", text);
    choices->addSpacing(standardGap);
    choices->addWidget(createLabel(tr("Where should it go?"), TextStyle::Heading));
    const QString title =
        fontMetrics().elidedText(m_engine.getState().getTitle(), Qt::ElideMiddle, 140).replace('&', "&&");
    addChoice(m_targets, "thisLibraryButton",
              m_engine.getState().isSample() ? tr("Into a copy of the sample") : tr("Into “%1”").arg(title));
    addChoice(m_targets, "newLibraryButton", tr("Into a new library"));
    choices->addStretch();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_importButton =
        markPrimary(assignObjectName(buttons->addButton(tr("Import"), QDialogButtonBox::AcceptRole), "importButton"));
    m_importButton->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ImportDialog::reject);
    m_samples->setSelectionMode(QAbstractItemView::NoSelection);
    m_samples->setFocusPolicy(Qt::NoFocus);
    m_samples->setEmptyText(tr("No photo fits that."));
    QBoxLayout* header = createColumn({createWrappedLabel(QDir(m_preview.directory).dirName(), TextStyle::Title)}, 0);
    if (!m_preview.guess.reason.isEmpty())
        header->addWidget(createWrappedLabel(m_preview.guess.reason));
    setLayout(createColumn(
        {header,
         {createRow({choices, {createCard(createColumn({{m_samples, 1}, m_summary})), 1}}, 2 * standardGap), 1},
         buttons}));
    layout()->setContentsMargins(18, 18, 18, 18);
}

void ImportDialog::showLayout()
{
    const LayoutPreview& preview = m_preview.layouts.at(getLayout());
    const QString photos = formatCount(preview.photoCount, Noun::Photo);
    m_summary->setText(getLayout() == PhotoLayout::Album
                           ? tr("%1. Every face is kept and grouped, for you to name.").arg(photos)
                           : tr("%1 of %2: %3")
                                 .arg(photos, formatCount(getElementCount(preview.personNames), Noun::Person),
                                      formatList(preview.personNames, 5)));
    m_samples->showTiles(getElementCount(preview.samples), [samples = preview.samples](int index) {
        return Tile{samples[index].thumbnail, samples[index].file.person, {}, samples[index].file.path};
    });
    m_importButton->setEnabled(preview.photoCount > 0);
}

void ImportDialog::accept()
{
    const std::optional<PhotoLayout> layout = m_preview.getRequestedLayout(getLayout());
    if (m_targets->checkedId() == std::to_underlying(Target::ThisLibrary))
        m_editor.addDirectory(m_preview.directory, layout);
    else
        m_engine.openDirectory(m_preview.directory, layout);
    if (getLayout() == PhotoLayout::Album)
        emit albumScanStarted();
    QDialog::accept();
}

} // namespace ef::ui
