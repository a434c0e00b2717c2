#include "ui/widgets/image_view.h"

#include "core/base/containers.h"
#include "ui/theme.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/tiles.h"

#include <QMouseEvent>
#include <QPainter>

namespace ef::ui {

ImageView::ImageView(const QString& caption, int lineCount, int side) : m_lineCount(lineCount)
{
    setCaption(caption);
    const int textHeight = lineCount > 0 ? lineCount * fontMetrics().height() + 4 : 0;
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(48, 48 + textHeight);
    if (side > 0)
        setFixedSize(side, side + textHeight);
    addImageExportActions(this, [this] { return m_image; });
}

void ImageView::setImage(const QImage& image, const QString& detail)
{
    m_image = image;
    m_detail = detail;
    setAccessibleDescription(detail);
    update();
}

void ImageView::setCaption(const QString& caption)
{
    m_caption = caption;
    setAccessibleName(caption);
    update();
}

QRectF ImageView::getImageRect() const
{
    const QSize availableSize(width(), height() - (m_lineCount > 0 ? m_lineCount * fontMetrics().height() + 4 : 0));
    const QSize scaledSize =
        (m_image.isNull() ? QSize(1, 1) : m_image.size()).scaled(availableSize, Qt::KeepAspectRatio);
    return QRect({(availableSize.width() - scaledSize.width()) / 2, (availableSize.height() - scaledSize.height()) / 2},
                 scaledSize);
}

QTransform ImageView::getImageTransform() const
{
    const QRectF target = getImageRect();
    const qreal scale = target.width() / std::max(1, m_image.width());
    return QTransform::fromTranslate(target.x(), target.y()).scale(scale, scale);
}

void ImageView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF target = getImageRect();
    drawRounded(painter, target, m_image);
    if (hasFocus()) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(getColours().accent, 2));
        painter.drawRoundedRect(target.adjusted(1, 1, -1, -1), 7, 7);
    }
    const QRectF line(0, target.bottom() + 4, width(), fontMetrics().height());
    if (m_lineCount > 0)
        drawElidedText(painter, line, m_caption, getColours().text);
    if (m_lineCount > 1)
        drawElidedText(painter, line.translated(0, line.height()), m_detail, getColours().muted);
}

PhotoView::PhotoView(const QString& name, const QString& emptyText) : ImageView(name, 0), m_emptyText(emptyText) {}

void PhotoView::setBoxes(const std::vector<Box>& boxes, int selected)
{
    m_boxes = boxes;
    m_selected = selected;
    update();
}

void PhotoView::setOverlay(const QImage& overlay)
{
    m_overlay = overlay;
    update();
}

void PhotoView::setMirrored(bool mirrored)
{
    m_mirrored = mirrored;
    update();
}

void PhotoView::setEmptyText(const QString& text)
{
    m_emptyText = text;
    update();
}

QTransform PhotoView::getImageTransform() const
{
    return (m_mirrored ? QTransform(-1, 0, 0, 1, getImage().width(), 0) : QTransform()) *
           ImageView::getImageTransform();
}

void PhotoView::paintBox(QPainter& painter, const Box& box, bool selected) const
{
    const QRectF frame = getImageTransform().mapRect(box.rect) & getImageRect().adjusted(2, 2, -2, -2);
    const QColor colour = getSeriesColour(box.colour);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(selected ? QColor(Qt::white) : QColor(0, 0, 0, 70), selected ? 5 : 4));
    painter.drawRoundedRect(frame, 5, 5);
    painter.setPen(QPen(colour, 2.5, box.dashed ? Qt::DashLine : Qt::SolidLine));
    painter.drawRoundedRect(frame, 5, 5);
    // With many boxes, labels would hide the faces.
    if (box.text.isEmpty() || (!selected && frame.width() < 44 && m_boxes.size() > 6))
        return;
    QRectF labelRect(0, 0, std::min(240, fontMetrics().horizontalAdvance(box.text) + 16), fontMetrics().height() + 6);
    labelRect.moveCenter({frame.center().x(), frame.bottom() + 4 + labelRect.height() / 2});
    labelRect.moveTo(std::clamp(labelRect.x(), 0.0, std::max(0.0, width() - labelRect.width())),
                     std::min(labelRect.y(), getImageRect().bottom() - labelRect.height() - 6));
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour.darker(150));
    painter.drawRoundedRect(labelRect, 5, 5);
    drawElidedText(painter, labelRect, box.text, Qt::white);
}

void PhotoView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    if (getImage().isNull()) {
        painter.setPen(QPen(getColours().edge, 1.5, Qt::DashLine));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 10, 10);
        loadIcon("photo").paint(&painter, QRect(width() / 2 - 24, height() / 2 - 56, 48, 48));
        painter.setPen(getColours().muted);
        painter.drawText(rect().adjusted(24, height() / 2, -24, 0), Qt::AlignHCenter | Qt::TextWordWrap, m_emptyText);
        return;
    }
    painter.setTransform(getImageTransform());
    painter.drawImage(0, 0, getImage());
    painter.drawImage(getImage().rect(), m_overlay);
    painter.resetTransform();
    for (int index = getElementCount(m_boxes) - 1; index >= 0; --index)
        paintBox(painter, m_boxes[index], index == m_selected && m_boxes.size() > 1);
}

void PhotoView::mousePressEvent(QMouseEvent* event)
{
    const auto hit = std::ranges::find_if(
        m_boxes, [&](const Box& box) { return getImageTransform().mapRect(box.rect).contains(event->position()); });
    if (hit != m_boxes.end())
        emit boxSelected(static_cast<int>(hit - m_boxes.begin()));
}

void PhotoView::keyPressEvent(QKeyEvent* event)
{
    const int count = getElementCount(m_boxes);
    if (count > 0 && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right))
        emit boxSelected((std::max(0, m_selected) + (event->key() == Qt::Key_Right ? 1 : count - 1)) % count);
    else
        ImageView::keyPressEvent(event);
}

} // namespace ef::ui
