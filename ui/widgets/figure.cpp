#include "ui/widgets/figure.h"

#include "core/base/containers.h"
#include "core/base/files.h"
#include "ui/theme.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/tiles.h"

#include <QApplication>
#include <QBuffer>
#include <QPainter>
#include <QScreen>
#include <QSvgGenerator>

#include <ranges>

namespace ef::ui {

namespace {

constexpr int figureMargin = 16;
constexpr int figureTitleHeight = 32;

QSize getPageSize(const Figure& figure)
{
    return figure.size + QSize(2 * figureMargin, 2 * figureMargin + figureTitleHeight);
}

void paintPage(QPaintDevice& device, const Figure& figure)
{
    QPainter painter(&device);
    painter.fillRect(QRect({}, getPageSize(figure)), getColours().card);
    painter.translate(figureMargin, figureMargin);
    QFont titleFont = QApplication::font();
    titleFont.setBold(true);
    painter.setFont(titleFont);
    drawElidedText(painter, QRect(0, 0, figure.size.width(), figureTitleHeight - 10), figure.title, getColours().text);
    painter.setFont(QApplication::font());
    painter.translate(0, figureTitleHeight);
    figure.paint(painter);
}

void paintColourScale(QPainter& painter, const QRect& area, const ColourScale& scale)
{
    constexpr int barHeight = 10;
    constexpr int rampSide = 128;
    const int lineHeight = painter.fontMetrics().height();
    const RowVector ramp = RowVector::LinSpaced(rampSide, -1, 1).replicate(1, rampSide);
    const QRect bar(area.x(), area.y() + lineHeight + 2, area.width(), barHeight);
    drawElidedText(painter, QRect(area.topLeft(), QSize(area.width(), lineHeight)), scale.label, getColours().muted);
    painter.drawImage(bar, renderSignedValues(ramp, scale.map));
    painter.setPen(getColours().edge);
    painter.drawRect(bar);
    painter.setPen(getColours().muted);
    const QRect labels(bar.x(), bar.bottom() + 3, bar.width(), lineHeight);
    painter.drawText(labels, Qt::AlignLeft, scale.minimum);
    painter.drawText(labels, Qt::AlignRight, scale.maximum);
}

} // namespace

Figure createImageFigure(const QString& title, const std::vector<Tile>& tiles, int columnCount,
                         const std::vector<ColourScale>& scales)
{
    constexpr int gap = 12;
    const int side = columnCount <= 3 ? 224 : 128;
    const int lineHeight = QFontMetrics(QApplication::font()).height();
    const QSize cell(side + gap, side + 2 * lineHeight + gap + 4);
    const int gridHeight = (getElementCount(tiles) + columnCount - 1) / columnCount * cell.height();
    const int width = std::max(4 * (128 + gap), columnCount * cell.width()) - gap;
    const auto paint = [=](QPainter& painter) {
        const int left = (width + gap - columnCount * cell.width()) / 2;
        for (const auto& [index, tile] : std::views::enumerate(tiles)) {
            const QRect image(left + static_cast<int>(index % columnCount) * cell.width(),
                              static_cast<int>(index / columnCount) * cell.height(), side, side);
            painter.drawImage(image,
                              tile.image.scaled(2 * image.size(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
            const QRect caption(image.x() - gap / 2, image.bottom() + 4, cell.width(), lineHeight);
            drawElidedText(painter, caption, tile.caption, getColours().text);
            drawElidedText(painter, caption.translated(0, lineHeight), tile.detail, getColours().muted);
        }
        const int scaleWidth = std::min(280, width / getElementCount(scales));
        for (const auto& [index, scale] : std::views::enumerate(scales)) {
            const int x = (width - getElementCount(scales) * scaleWidth) / 2 + static_cast<int>(index) * scaleWidth;
            paintColourScale(painter, {x + gap, gridHeight, scaleWidth - 2 * gap, 0}, scale);
        }
    };
    return {title, {width, gridHeight + 2 * lineHeight + 16}, paint};
}

QImage renderFigureToImage(const Figure& figure)
{
    QImage image(getPageSize(figure) * 2, QImage::Format_RGB32);
    image.setDevicePixelRatio(2);
    paintPage(image, figure);
    return image;
}

QByteArray renderFigureToSvg(const Figure& figure)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(qRound(QGuiApplication::primaryScreen()->logicalDotsPerInchY()));
    svg.setSize(getPageSize(figure));
    svg.setViewBox(QRect({}, getPageSize(figure)));
    paintPage(svg, figure);
    return buffer.data();
}

void promptFigureExport(QWidget* parent, const Figure& figure)
{
    const auto save = [image = renderFigureToImage(figure), svg = renderFigureToSvg(figure)](const QString& path) {
        if (path.endsWith(".svg", Qt::CaseInsensitive))
            writeOutputFile(path, OutputFormat::Svg, svg);
        else
            saveImage(image, path);
    };
    promptForSavePath(parent, figure.title, {QObject::tr("PNG picture (*.png)"), QObject::tr("SVG drawing (*.svg)")},
                      save);
}

void addFigureExportActions(QWidget* widget, const std::function<Figure()>& getFigure)
{
    addImageExportActions(
        widget, [getFigure] { return renderFigureToImage(getFigure()); },
        [widget, getFigure] { promptFigureExport(widget, getFigure()); });
}

} // namespace ef::ui
