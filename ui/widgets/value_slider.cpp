#include "ui/widgets/value_slider.h"

#include "ui/widgets/widget_factory.h"

#include <QMouseEvent>
#include <QSlider>
#include <QSpinBox>
#include <QStyle>

namespace ef::ui {
namespace {

/// Jumps to where it is clicked, and can be dragged on from there.
class DirectSlider : public QSlider {
public:
    DirectSlider() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        constexpr int handle = 16;
        setSliderDown(true);
        setValue(
            QStyle::sliderValueFromPosition(minimum(), maximum(), event->pos().x() - handle / 2, width() - handle));
    }
    void mouseMoveEvent(QMouseEvent* event) override { mousePressEvent(event); }
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { setSliderDown(false); }
};

} // namespace

ValueSlider::ValueSlider(const QString& name, int minimum, int maximum, int initialValue, Formatter formatter)
    : m_slider(assignAccessibleName(new DirectSlider, name)), m_text(createLabel()), m_formatter(std::move(formatter))
{
    if (!m_formatter)
        m_formatter = [](int number) { return QString::number(number); };
    m_slider->setMinimum(minimum);
    m_slider->setMinimumWidth(70);
    // A new text lays the whole page out again, unless the label's size is fixed.
    m_text->setFixedSize(0, fontMetrics().height());
    reserveTextWidth(m_formatter(minimum));
    reserveTextWidth(m_formatter(maximum));
    setSilently(initialValue, maximum);
    setLayout(createRow({createLabel(name, TextStyle::Muted), {m_slider, 1}, m_text}, 8));
    connect(m_slider, &QSlider::valueChanged, this, [this](int number) {
        showValue();
        emit moved(number);
        if (!m_slider->isSliderDown())
            emit editingFinished(number);
    });
    connect(m_slider, &QSlider::sliderReleased, this, [this] { emit editingFinished(getValue()); });
}

int ValueSlider::getValue() const
{
    return m_slider->value();
}

void ValueSlider::setSilently(int value, int maximum)
{
    const QSignalBlocker blocker(m_slider);
    if (maximum >= 0)
        m_slider->setMaximum(maximum);
    m_slider->setValue(value);
    showValue();
}

void ValueSlider::setTypingLimit(int maximum)
{
    if (m_spinBox == nullptr) {
        m_spinBox = assignNames(new QSpinBox, objectName() + "Box", m_slider->accessibleName());
        m_spinBox->setKeyboardTracking(false);
        m_text->hide();
        layout()->addWidget(m_spinBox);
        connect(m_spinBox, &QSpinBox::valueChanged, this, &ValueSlider::moved);
    }
    const QSignalBlocker blocker(m_spinBox);
    if (const QString suffix = tr(" of %1").arg(maximum); suffix != m_spinBox->suffix()) {
        m_spinBox->setRange(m_slider->minimum(), maximum);
        m_spinBox->setSuffix(suffix);
    }
    m_spinBox->setValue(getValue());
}

void ValueSlider::showValue()
{
    if (m_spinBox != nullptr) {
        const QSignalBlocker blocker(m_spinBox);
        m_spinBox->setValue(getValue());
    }
    m_text->setText(m_formatter(getValue()));
    reserveTextWidth(m_text->text());
}

void ValueSlider::reserveTextWidth(const QString& text)
{
    if (const int textWidth = 4 + fontMetrics().horizontalAdvance(text); textWidth > m_text->width())
        m_text->setFixedWidth(textWidth);
}

ValueSlider::Formatter makeDecimalFormatter(const QString& suffix)
{
    return [suffix](int value) { return QString("%L1").arg(value / 100.0, 0, 'f', 2) + suffix; };
}

} // namespace ef::ui
