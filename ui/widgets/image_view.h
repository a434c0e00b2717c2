#pragma once

#include <QWidget>

namespace ef::ui {

/// An image, as large as fits, with a caption and a detail line under it.
class ImageView : public QWidget {
    Q_OBJECT

public:
    /// With a side, it keeps that size; otherwise it expands to the available size.
    explicit ImageView(const QString& caption, int lineCount = 1, int side = 0);

    void setImage(const QImage& image, const QString& detail = {});
    void setCaption(const QString& caption);
    [[nodiscard]] const QImage& getImage() const { return m_image; }
    [[nodiscard]] QRectF getImageRect() const;
    [[nodiscard]] QSize sizeHint() const override { return {160, 160}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    /// From the image's pixels to the widget's.
    [[nodiscard]] virtual QTransform getImageTransform() const;

private:
    QImage m_image;
    QString m_caption;
    QString m_detail;
    int m_lineCount;
};

/// A photo or a video frame, with labelled boxes that can be chosen by mouse or by arrow keys.
class PhotoView : public ImageView {
    Q_OBJECT

public:
    struct Box {
        QRectF rect; ///< In the image's pixels.
        QString text{};
        int colour = 0; ///< See getSeriesColour.
        bool dashed = false;
    };

    PhotoView(const QString& name, const QString& emptyText);

    void setBoxes(const std::vector<Box>& boxes, int selected = -1);
    [[nodiscard]] const std::vector<Box>& getBoxes() const { return m_boxes; }
    /// A translucent layer stretched over the image.
    void setOverlay(const QImage& overlay);
    /// Flips the image and the boxes, but not their labels.
    void setMirrored(bool mirrored);
    void setEmptyText(const QString& text);
    [[nodiscard]] QTransform getImageTransform() const override;

signals:
    void boxSelected(int index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintBox(QPainter& painter, const Box& box, bool selected) const;

    std::vector<Box> m_boxes;
    int m_selected = -1;
    QImage m_overlay;
    bool m_mirrored = false;
    QString m_emptyText;
};

} // namespace ef::ui
