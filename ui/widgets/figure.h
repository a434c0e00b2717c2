#pragma once

#include "core/subspace/rendering.h"
#include "ui/models/tile_model.h"

#include <QWidget>

namespace ef::ui {

/// A drawing for a report. Its title is added above it.
struct Figure {
    QString title;
    QSize size;
    std::function<void(QPainter&)> paint;
};

/// A colour bar from `minimum` to `maximum`.
struct ColourScale {
    QString label;
    ColourMap map = ColourMap::Grey;
    QString minimum = "0";
    QString maximum = "255";
};

/// A grid of captioned images above their colour scales.
Figure createImageFigure(const QString& title, const std::vector<Tile>& tiles, int columnCount,
                         const std::vector<ColourScale>& scales);

/// At twice the figure's size.
QImage renderFigureToImage(const Figure& figure);
QByteArray renderFigureToSvg(const Figure& figure);

/// Prompts for a PNG or SVG file. The figure is rendered first, so it need not outlive the call.
void promptFigureExport(QWidget* parent, const Figure& figure);
/// Gives a widget a context menu, also reached by keyboard, that copies or saves its figure.
void addFigureExportActions(QWidget* widget, const std::function<Figure()>& getFigure);

} // namespace ef::ui
