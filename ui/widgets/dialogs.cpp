#include "ui/widgets/dialogs.h"

#include "core/base/containers.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "ui/theme.h"
#include "ui/widgets/tiles.h"
#include "ui/widgets/widget_factory.h"

#include <QAction>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QPainter>
#include <QPlainTextEdit>

namespace ef::ui {
namespace {

QFileDialog* createFileDialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode)
{
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    return dialog;
}

} // namespace

QDialog* createDialog(QWidget* parent, const QString& title, QBoxLayout* content,
                      QDialogButtonBox::StandardButtons buttons)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* box = new QDialogButtonBox(buttons);
    QObject::connect(box, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(box, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    content->addWidget(box);
    content->setContentsMargins(18, 18, 18, 18);
    dialog->setLayout(content);
    return dialog;
}

void promptForConfirmation(QWidget* parent, const QString& question, const QString& verb,
                           const std::function<void()>& action)
{
    QDialog* dialog = createDialog(parent, verb, createColumn({createWrappedLabel(question, TextStyle::Body)}),
                                   QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    dialog->setMinimumWidth(380);
    const auto* buttons = dialog->findChild<QDialogButtonBox*>();
    buttons->button(QDialogButtonBox::Ok)->setText(verb);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    buttons->button(QDialogButtonBox::Cancel)->setFocus();
    QObject::connect(dialog, &QDialog::accepted, parent, action);
    dialog->open();
}

QCompleter* createNameCompleter(const QStringList& names, QObject* parent)
{
    auto* completer = new QCompleter(names, parent);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);

    return completer;
}

QString resolveName(const QString& typedName, const QStringList& names)
{
    const QString name = normaliseName(typedName);
    const auto similar = std::ranges::find_if(
        names, [&](const QString& other) { return other.compare(name, Qt::CaseInsensitive) == 0; });
    return similar == names.end() || names.contains(name) ? name : *similar;
}

void promptForDirectory(QWidget* parent, const QString& title, const TextAction& action)
{
    QFileDialog* dialog = createFileDialog(parent, title, QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, action);
    dialog->open();
}

QString findUnusedDirectory(const QString& parent, const QString& name)
{
    QString path = QDir(parent).filePath(name);
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = QDir(parent).filePath(name + '-' + QString::number(number));
    return path;
}

void promptForFile(QWidget* parent, const QString& title, const QString& filter, const TextAction& action)
{
    QFileDialog* dialog = createFileDialog(parent, title, QFileDialog::ExistingFile);
    dialog->setNameFilters({filter, QObject::tr("All files (*)")});
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, action);
    dialog->open();
}

void promptForPhotos(QWidget* parent, const std::function<void(const std::vector<PhotoSource>&)>& action)
{
    QFileDialog* dialog = createFileDialog(parent, QObject::tr("Open photos"), QFileDialog::ExistingFiles);
    dialog->setNameFilters({QObject::tr("Photos (%1)").arg(getPhotoNameFilters()), QObject::tr("All files (*)")});
    dialog->setOption(QFileDialog::HideNameFilterDetails);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [action](const QStringList& paths) {
        std::vector<PhotoSource> photos;
        for (const QString& path : paths)
            photos.push_back({path});
        action(photos);
    });
    dialog->open();
}

void promptForSavePath(QWidget* parent, const QString& suggestedName, const QStringList& filters,
                       const TextAction& action)
{
    QFileDialog* dialog = createFileDialog(parent, QObject::tr("Save"), QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilters(filters);
    const auto useSuffix = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    useSuffix(filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffix);
    dialog->selectFile(sanitiseFileName(suggestedName).replace('.', '_'));
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [parent, action, filters](const QString& path) {
        try {
            // The wrong suffix is how a photo would come to be overwritten.
            if (filters.filter("*." + QFileInfo(path).suffix() + ')', Qt::CaseInsensitive).isEmpty())
                throw Error(
                    ErrorCode::InvalidArgument,
                    QObject::tr("Nothing was saved. The name must end as one of these: %1.").arg(filters.join(", ")));
            action(path);
        } catch (const Error& error) {
            auto* box = new QMessageBox(QMessageBox::Warning, QObject::tr("Not saved"), getErrorMessage(error),
                                        QMessageBox::Ok, parent);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        }
    });
    dialog->open();
}

void promptForName(QWidget* parent, const QString& question, const QStringList& names, const QString& initialName,
                   const TextAction& action)
{
    // Without the initial name, which a change of its letter case would otherwise resolve to.
    QStringList otherNames = names;
    otherNames.removeAll(initialName);
    QComboBox* name = createComboBox(QObject::tr("Name"), {});
    name->addItems(otherNames);
    name->setEditable(true);
    name->setInsertPolicy(QComboBox::NoInsert);
    name->setCompleter(createNameCompleter(otherNames, name));
    name->setCurrentText(initialName);
    name->lineEdit()->selectAll();
    QDialog* dialog =
        createDialog(parent, QObject::tr("Name"), createColumn({createWrappedLabel(question, TextStyle::Body), name}),
                     QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    dialog->setMinimumWidth(360);
    QPushButton* ok = markPrimary(dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok));
    const auto updateOkButton = [ok, name] { ok->setEnabled(!normaliseName(name->currentText()).isEmpty()); };
    updateOkButton();
    QObject::connect(name, &QComboBox::currentTextChanged, dialog, updateOkButton);
    QObject::connect(dialog, &QDialog::accepted, parent,
                     [name, otherNames, action] { action(resolveName(name->currentText(), otherNames)); });
    dialog->open();
}

void promptForFace(QWidget* parent, const QString& person, const Faces& faces,
                   const std::function<void(const FacePtr&)>& action)
{
    auto* view = assignObjectName(new TileView(QObject::tr("Faces in the photo"), 96, 0), "faceChoiceTiles");
    view->showTiles(getElementCount(faces), [faces](int index) { return Tile{createThumbnail(*faces[index])}; });
    view->select(0);
    const QString question =
        QObject::tr("Which face in %1 is %2?").arg(QFileInfo(faces.front()->source).fileName(), person);
    QDialog* dialog = createDialog(parent, QObject::tr("Choose a face"),
                                   createColumn({createWrappedLabel(question, TextStyle::Body), {view, 1}}),
                                   QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    dialog->resize(500, 340);
    QObject::connect(view, &TileView::doubleClicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent,
                     [view, faces, action] { action(faces[std::max(0, view->getSelectedIndex())]); });
    dialog->open();
}

void showList(QWidget* parent, const QString& title, const QStringList& lines)
{
    auto* text = assignAccessibleName(new QPlainTextEdit(lines.join('\n')), title);
    text->setReadOnly(true);
    QDialog* dialog = createDialog(parent, title, createColumn({text}), QDialogButtonBox::Close);
    dialog->resize(760, 420);
    dialog->open();
}

void addImageExportActions(QWidget* widget, const std::function<QImage()>& getImage,
                           const std::function<void()>& promptExport)
{
    widget->setContextMenuPolicy(Qt::ActionsContextMenu);
    if (widget->focusPolicy() == Qt::NoFocus)
        widget->setFocusPolicy(Qt::TabFocus);
    auto* copy = new QAction(QObject::tr("Copy picture"), widget);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    QObject::connect(copy, &QAction::triggered, widget, [getImage] {
        if (const QImage image = getImage(); !image.isNull())
            QGuiApplication::clipboard()->setImage(image);
    });
    auto* save = new QAction(QObject::tr("Save picture…"), widget);
    QObject::connect(save, &QAction::triggered, widget, [widget, getImage, promptExport] {
        if (promptExport)
            promptExport();
        else if (const QImage image = getImage(); !image.isNull())
            promptForSavePath(widget, widget->accessibleName(), {QObject::tr("PNG picture (*.png)")},
                              std::bind_front(saveImage, image));
    });
    widget->addActions({copy, save});
}

} // namespace ef::ui
