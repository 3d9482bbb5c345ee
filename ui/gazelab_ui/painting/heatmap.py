"""Paint an essay with each word on blue, darker for a higher value."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gazelab.domain.heatmap import Heatmap
from gazelab_ui.painting.colours import shades
from gazelab_ui.painting.figure import MARGIN, Heading, figure_font, printable, write_figure
from gazelab_ui.painting.legend import Legend, paint_cell

PAGE_WIDTH = 672  # 7 inches, the full text width of most journals


class HeatmapFigure:
    """A heatmap laid out for a width."""

    def __init__(self, heatmap: Heatmap, width: int = PAGE_WIDTH, text_px: int = 16) -> None:
        self.heatmap = heatmap
        self._heading = Heading(heatmap.title, heatmap.subtitle, width)
        legend = (heatmap.legend_title, heatmap.values, heatmap.top, heatmap.signed)
        self._legend = Legend(*legend, self._heading.bottom + 4, width)
        self._font = figure_font(text_px, serif=True)
        metrics = QFontMetricsF(self._font)
        padding, height, pitch = text_px / 3, round(text_px * 1.35), round(text_px * 1.6)
        room = width - 2 * MARGIN - padding
        self.boxes: list[QRectF] = []
        self._labels = []
        x, y = float(MARGIN), self._legend.bottom + 16
        for word in map(printable, heatmap.words):
            advance = metrics.horizontalAdvance(word)
            self._labels.append(
                word if advance <= room else metrics.elidedText(word, Qt.TextElideMode.ElideRight, room)
            )
            advance = round(min(advance, room) + padding)
            if x > MARGIN and x + advance > width - MARGIN:
                x, y = MARGIN, y + pitch
            self.boxes.append(QRectF(x, y, advance, height))
            x += advance + 2
        self.size = QSize(width, y + height + MARGIN)

    def paint(self, painter: QPainter) -> None:
        self._heading.paint(painter)
        self._legend.paint(painter)
        painter.setFont(self._font)
        values = self.heatmap.values
        colours = shades(values / self.heatmap.top).tolist()
        for label, box, rgb, missing in zip(self._labels, self.boxes, colours, np.isnan(values), strict=True):
            paint_cell(painter, box, label, None if missing else QColor(*rgb))


def write_heatmap(heatmap: Heatmap, path: Path) -> None:
    """PNG, SVG or PDF, by the extension."""
    write_figure(HeatmapFigure(heatmap), path)
