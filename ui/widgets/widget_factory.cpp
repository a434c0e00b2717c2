#include "ui/widgets/widget_factory.h"

#include <QShortcut>

namespace ef::ui {
namespace {

QBoxLayout* createBoxLayout(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items, int spacing)
{
    auto* box = new QBoxLayout(direction);
    box->setContentsMargins({});
    box->setSpacing(spacing);
    for (const LayoutItem& item : items) {
        if (item.widget != nullptr)
            box->addWidget(item.widget, item.stretch);
        else if (item.layout != nullptr)
            box->addLayout(item.layout, item.stretch);
        else
            box->addStretch(item.stretch);
    }
    return box;
}

/// By the second click of a double click, the selection or the button's meaning may have changed.
class SingleClickButton : public QPushButton {
public:
    using QPushButton::QPushButton;

protected:
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}
};

/// It has no layout, so its child's size hints reach none.
class LabelFrame : public QWidget {
protected:
    void resizeEvent(QResizeEvent* /*event*/) override { findChild<QLabel*>()->setGeometry(rect()); }
};

} // namespace

QBoxLayout* createRow(std::initializer_list<LayoutItem> items, int spacing)
{
    return createBoxLayout(QBoxLayout::LeftToRight, items, spacing);
}

QBoxLayout* createColumn(std::initializer_list<LayoutItem> items, int spacing)
{
    return createBoxLayout(QBoxLayout::TopToBottom, items, spacing);
}

QWidget* createContainer(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QWidget* createCard(QLayout* layout)
{
    QWidget* widget = createContainer(layout);
    widget->setProperty("role", "card");
    layout->setContentsMargins(standardGap, standardGap, standardGap, standardGap);
    return widget;
}

QBoxLayout* markSidePanel(QBoxLayout* row, int panelIndex, int width)
{
    constexpr int defaultRowWidth = 1100;
    QWidget* panel = row->itemAt(panelIndex)->widget();
    panel->setMinimumWidth(width);
    panel->setMaximumWidth(3 * width / 2);
    row->setStretch(panelIndex, width);
    row->setStretch(1 - panelIndex, defaultRowWidth - width);
    return row;
}

QLabel* createLabel(const QString& text, TextStyle textStyle)
{
    auto* widget = new QLabel;
    widget->setTextFormat(Qt::PlainText);
    widget->setText(text);
    if (textStyle == TextStyle::Title || textStyle == TextStyle::Heading) {
        QFont font = widget->font();
        font.setWeight(QFont::DemiBold);
        font.setPointSizeF(font.pointSizeF() * (textStyle == TextStyle::Title ? 1.6 : 1.08));
        widget->setFont(font);
    } else if (textStyle != TextStyle::Body) {
        widget->setProperty("role", textStyle == TextStyle::Muted ? "muted" : "warning");
    }
    return widget;
}

QLabel* createWrappedLabel(const QString& text, TextStyle textStyle)
{
    QLabel* widget = createLabel(text, textStyle);
    widget->setWordWrap(true);
    widget->setMinimumWidth(40);
    return widget;
}

QWidget* isolateLabel(QLabel* label, int minLineCount)
{
    auto* frame = new LabelFrame;
    frame->setMinimumHeight(minLineCount * label->fontMetrics().lineSpacing());
    label->setParent(frame);
    label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    return frame;
}

QWidget* createPlaceholder(const QString& title, const QString& reason, QLayout* buttons)
{
    QLabel* titleLabel = createLabel(title, TextStyle::Title);
    QLabel* reasonLabel = createWrappedLabel(reason);
    titleLabel->setAlignment(Qt::AlignCenter);
    reasonLabel->setAlignment(Qt::AlignCenter);
    return createContainer(
        createColumn({Stretch(), titleLabel, reasonLabel, createRow({Stretch(), buttons, Stretch()}), Stretch()}));
}

QString createPlainTooltip(const QString& text)
{
    return text.isEmpty() ? QString() : "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

QPushButton* createButton(const QString& text, QObject* context, const std::function<void()>& action)
{
    auto* widget = assignAccessibleName(new SingleClickButton(text), text);
    QObject::connect(widget, &QPushButton::clicked, context, action);
    return widget;
}

QPushButton* createShortcutButton(const QString& objectName, const QString& text, const QKeySequence& shortcut,
                                  QWidget* scope, const std::function<void()>& action)
{
    QPushButton* button = assignObjectName(createButton(text, scope, action), objectName);
    button->setToolTip(shortcut.toString(QKeySequence::NativeText));
    auto* key = new QShortcut(shortcut, scope, nullptr, nullptr, Qt::WidgetWithChildrenShortcut);
    // A held key would go on to act on whatever is selected next.
    key->setAutoRepeat(false);
    QObject::connect(key, &QShortcut::activated, button, [button] {
        if (button->isVisible())
            button->click();
    });
    return button;
}

QPushButton* markPrimary(QPushButton* button)
{
    button->setProperty("role", "primary");
    return button;
}

QComboBox* createComboBox(const QString& name, const QStringList& items)
{
    auto* box = assignAccessibleName(new QComboBox, name);
    box->addItems(items);
    if (items.isEmpty()) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(12);
    }
    return box;
}

} // namespace ef::ui
