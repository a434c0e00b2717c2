#include "ui/pages/live/transport_bar.h"

#include "ui/theme.h"

#include <QKeyEvent>
#include <QStyle>

namespace ef::ui {
namespace {

using namespace std::chrono_literals;

constexpr VideoTime shortSkip = 5s;
constexpr VideoTime longSkip = 10s;

int toSliderValue(VideoTime time)
{
    return static_cast<int>(std::min<qint64>(time / 1ms, std::numeric_limits<int>::max()));
}

/// A click moves the handle there, where a plain slider would move it by a page.
class SeekSlider : public QSlider {
public:
    SeekSlider() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override
    {
        const int handleWidth = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
        if (event->button() == Qt::LeftButton)
            setSliderPosition(QStyle::sliderValueFromPosition(0, maximum(), event->pos().x() - handleWidth / 2,
                                                              width() - handleWidth));
        QSlider::mousePressEvent(event);
    }
};

} // namespace

TransportBar::TransportBar() : m_slider(assignNames(new SeekSlider, "positionSlider", tr("Position in the video")))
{
    m_slider->setSingleStep(toSliderValue(shortSkip));
    m_slider->setPageStep(toSliderValue(longSkip));
    m_time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QBoxLayout* buttons = createRow(
        {m_playButton,
         assignObjectName(createKeyButton("step-back", tr("Previous frame"), Qt::Key_Comma), "stepBackButton"),
         assignObjectName(createKeyButton("step-forward", tr("Next frame"), Qt::Key_Period), "stepForwardButton")},
        smallGap);
    setLayout(createRow({buttons, {m_slider, 1}, m_time}));
    connect(m_slider, &QSlider::actionTriggered, this, &TransportBar::seekToSlider);
}

QPushButton* TransportBar::createKeyButton(const QString& iconName, const QString& name, Qt::Key key)
{
    // Unlike those of createButton, it counts both clicks of a double click.
    auto* button = assignAccessibleName(new QPushButton(loadIcon(iconName), {}), name);
    button->setToolTip(QString("%1 (%2)").arg(name, QKeySequence(key).toString(QKeySequence::NativeText)));
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QPushButton::clicked, this, [this, key] { runKeyCommand(key); });
    return button;
}

void TransportBar::setPlayer(VideoPlayer* player)
{
    m_player = player;
    setVisible(player != nullptr);
    if (player == nullptr)
        return;
    connect(player, &VideoPlayer::positionChanged, this, &TransportBar::showState);
    showState();
}

bool TransportBar::handleKey(const QKeyEvent& event)
{
    return !event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier) &&
           runKeyCommand(event.key());
}

bool TransportBar::runKeyCommand(int key)
{
    if (m_player.isNull())
        return false;
    const VideoTime position = m_player->getPosition();
    const std::map<int, VideoTime> seekTargets{{Qt::Key_Left, position - shortSkip},
                                               {Qt::Key_Right, position + shortSkip},
                                               {Qt::Key_J, position - longSkip},
                                               {Qt::Key_L, position + longSkip},
                                               {Qt::Key_Home, 0s},
                                               {Qt::Key_End, m_player->getDuration()}};
    if (seekTargets.contains(key))
        m_player->seek(seekTargets.at(key));
    else if (key == Qt::Key_Space || key == Qt::Key_K || key == Qt::Key_MediaTogglePlayPause)
        m_player->isPlaying() ? m_player->pause() : m_player->play();
    else if (key == Qt::Key_Comma)
        m_player->stepBackward();
    else if (key == Qt::Key_Period)
        m_player->stepForward();
    else
        return false;
    return true;
}

void TransportBar::seekToSlider()
{
    const int value = m_slider->sliderPosition();
    if (!m_player.isNull())
        m_player->seek(value == m_slider->maximum() ? m_player->getDuration() : value * VideoTime(1ms));
}

void TransportBar::showState()
{
    m_slider->setMaximum(toSliderValue(m_player->getDuration()));
    if (!m_slider->isSliderDown())
        m_slider->setValue(toSliderValue(m_player->getPosition()));
    const QString duration = formatVideoTime(m_player->getDuration());
    m_time->setText(formatVideoTime(m_player->getPosition()) + " / " + duration);
    // Digits differ in width, which would otherwise move the slider under the mouse.
    m_time->setFixedWidth(fontMetrics().horizontalAdvance(QString(2 * duration.size() + 1, '0')));

    const auto [iconName, name] = m_player->isPlaying() ? std::pair("pause", tr("Pause"))
                                  : m_player->isAtEnd() ? std::pair("replay", tr("Replay"))
                                                        : std::pair("play", tr("Play"));
    if (name == m_playButton->accessibleName())
        return;
    m_playButton->setIcon(loadIcon(iconName));
    m_playButton->setToolTip(m_playButton->toolTip().replace(m_playButton->accessibleName(), name));
    m_playButton->setAccessibleName(name);
}

} // namespace ef::ui
