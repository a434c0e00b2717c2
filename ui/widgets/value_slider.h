#pragma once

#include <QWidget>

class QLabel;
class QSlider;
class QSpinBox;

namespace ef::ui {

/// A slider between its name and its value in words.
class ValueSlider : public QWidget {
    Q_OBJECT

public:
    using Formatter = std::function<QString(int)>;

    /// Without a formatter, the value is shown as it is.
    ValueSlider(const QString& name, int minimum, int maximum, int initialValue, Formatter formatter = {});

    [[nodiscard]] int getValue() const;
    /// Without emitting `moved`.
    void setSilently(int value, int maximum = -1);
    /// Shows the value in a box where it can be typed, up to `maximum`, which may exceed the slider's.
    void setTypingLimit(int maximum);
    /// For sliders that count hundredths.
    [[nodiscard]] float getFraction() const { return static_cast<float>(getValue()) / 100; }

signals:
    void moved(int value);
    /// The user has let go, or has changed it by keyboard.
    void editingFinished(int value);

private:
    void showValue();
    void reserveTextWidth(const QString& text);

    QSlider* m_slider;
    QLabel* m_text;
    Formatter m_formatter;
    QSpinBox* m_spinBox = nullptr;
};

/// 150 as "1.50", then the suffix.
ValueSlider::Formatter makeDecimalFormatter(const QString& suffix = {});

} // namespace ef::ui
