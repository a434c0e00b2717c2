#include "ui/settings_dialog.h"

#include "ui/method_names.h"
#include "ui/widgets/widget_factory.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

namespace ef::ui {

void showSettings(QWidget* parent, Engine& engine)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Library settings"));
    auto* form = new QFormLayout(dialog);
    form->setContentsMargins(18, 18, 18, 18);
    form->setSpacing(10);
    const auto addSpinBox = [form](const QString& name, int minimum, int maximum) {
        auto* box = assignAccessibleName(new QSpinBox, name);
        box->setRange(minimum, maximum);
        form->addRow(name, box);
        return box;
    };
    const auto addCheckBox = [form](const QString& name) {
        auto* box = assignAccessibleName(new QCheckBox(name), name);
        form->addRow(box);
        return box;
    };
    form->addRow(createLabel(QObject::tr("Eigenfaces"), TextStyle::Heading));
    QSpinBox* side = addSpinBox(QObject::tr("Face size in pixels"), PixelSettings::minSide, PixelSettings::maxSide);
    side->setObjectName("faceSizeBox");
    side->setSingleStep(8);
    QComboBox* alignment =
        assignObjectName(createComboBox(QObject::tr("Alignment"),
                                        {QObject::tr("None: the whole photo"), QObject::tr("The detector's box"),
                                         QObject::tr("Two eyes"), QObject::tr("Five landmarks")}),
                         "alignmentBox");
    form->addRow(alignment->accessibleName(), alignment);
    QCheckBox* equalise = addCheckBox(QObject::tr("Equalise grey levels"));
    const QString methodsWithK =
        formatMethodNames([](Method method) { return method->input == MethodInput::LeadingWeights; });
    form->addRow(createLabel(QObject::tr("Recognition by %1").arg(methodsWithK), TextStyle::Heading));
    QSpinBox* components = addSpinBox(QObject::tr("Eigenfaces used (K)"), 1, Settings::maxComponentCount);
    components->setObjectName("recognitionComponentsBox");
    form->addRow(createLabel(QObject::tr("A library has no more eigenfaces than pixels, and fewer than faces."),
                             TextStyle::Muted));
    QSpinBox* dropped = addSpinBox(QObject::tr("First ones to leave out"), 0, Settings::maxDroppedCount);
    dropped->setToolTip(QObject::tr("The first few eigenfaces mostly hold the lighting."));
    QCheckBox* whiten =
        addCheckBox(QObject::tr("Whiten the weights for %1").arg(formatMethodNames(&MethodDescriptor::usesWhitening)));
    const QString cropMethods = formatMethodNames([](Method method) { return !usesEigenspace(method); });
    form->addRow(createLabel(QObject::tr("None of these applies to %1.").arg(cropMethods), TextStyle::Muted));
    auto* buttons =
        new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults);
    markPrimary(buttons->button(QDialogButtonBox::Ok));
    form->addRow(buttons);

    const auto populate = [=](const Settings& settings) {
        side->setValue(settings.pixels.side);
        alignment->setCurrentIndex(std::to_underlying(settings.pixels.alignment));
        equalise->setChecked(settings.pixels.equalise);
        components->setValue(settings.componentCount);
        dropped->setValue(settings.droppedCount);
        whiten->setChecked(settings.whiten);
    };
    populate(engine.getState().library->getSettings());
    QObject::connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, dialog,
                     [populate] { populate({}); });
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &engine, [=, editor = engine.createEditor()] {
        const Settings edited{{},
                              {side->value(), static_cast<Alignment>(alignment->currentIndex()), equalise->isChecked()},
                              components->value(),
                              dropped->value(),
                              whiten->isChecked()};
        editor.changeSettings([edited](Settings& settings) {
            settings = {settings.method,     edited.pixels, edited.componentCount,
                        edited.droppedCount, edited.whiten, settings.strangerRate};
        });
    });
    dialog->open();
}

} // namespace ef::ui
