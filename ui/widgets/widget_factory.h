#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

// The small pieces that pages are built from, so that all share one spacing and one type scale.
namespace ef::ui {

struct Stretch {};

/// A widget, a layout or a gap, and its stretch factor.
struct LayoutItem {
    LayoutItem(QWidget* child, int stretchFactor = 0) : widget(child), stretch(stretchFactor) {}
    LayoutItem(QLayout* child, int stretchFactor = 0) : layout(child), stretch(stretchFactor) {}
    LayoutItem(Stretch /*gap*/) : stretch(1) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};

constexpr int standardGap = 12;
constexpr int smallGap = 6;

QBoxLayout* createRow(std::initializer_list<LayoutItem> items, int spacing = standardGap);
QBoxLayout* createColumn(std::initializer_list<LayoutItem> items, int spacing = standardGap);
QWidget* createContainer(QLayout* layout);
QWidget* createCard(QLayout* layout);

/// Gives the row's `panelIndex`th item, a widget, `width` in a window of the default size, and up to half as much again
/// in a wider one. The row's other item takes the rest.
QBoxLayout* markSidePanel(QBoxLayout* row, int panelIndex, int width);

enum class TextStyle { Title, Heading, Body, Muted, Warning };

/// Always plain text, so that a name or a path is never read as markup.
QLabel* createLabel(const QString& text = {}, TextStyle textStyle = TextStyle::Body);
/// A label that wraps, and never widens the window.
QLabel* createWrappedLabel(const QString& text = {}, TextStyle textStyle = TextStyle::Muted);
/// Holds a label whose text changes with a slider. Without it, each new text would wrap all others on the page again.
QWidget* isolateLabel(QLabel* label, int minLineCount);

/// What a page shows in place of its content: a title, a reason and some buttons, centred.
QWidget* createPlaceholder(const QString& title, const QString& reason, QLayout* buttons);

QString createPlainTooltip(const QString& text);

QPushButton* createButton(const QString& text, QObject* context, const std::function<void()>& action);

template <typename Receiver>
QPushButton* createButton(const QString& text, Receiver* receiver, void (Receiver::*slot)())
{
    return createButton(text, receiver, [receiver, slot] { (receiver->*slot)(); });
}

/// A button that `shortcut` clicks while the focus is inside `scope`. Its tooltip names the key.
QPushButton* createShortcutButton(const QString& objectName, const QString& text, const QKeySequence& shortcut,
                                  QWidget* scope, const std::function<void()>& action);
QPushButton* markPrimary(QPushButton* button);
QComboBox* createComboBox(const QString& name, const QStringList& items);

/// Tests find widgets by this name, which is camelCase and never translated.
template <typename Widget>
Widget* assignObjectName(Widget* widget, const QString& objectName)
{
    widget->setObjectName(objectName);
    return widget;
}

/// For screen readers.
template <typename Widget>
Widget* assignAccessibleName(Widget* widget, const QString& name)
{
    widget->setAccessibleName(name);
    return widget;
}

template <typename Widget>
Widget* assignNames(Widget* widget, const QString& objectName, const QString& accessibleName)
{
    return assignObjectName(assignAccessibleName(widget, accessibleName), objectName);
}

} // namespace ef::ui
