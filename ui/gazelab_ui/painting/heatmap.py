"""Paint an essay with each word on blue, darker for a higher value."""

import math
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gazelab.domain.errors import file_error
from gazelab.domain.heatmap import Heatmap
from gazelab.formats.atomic import atomic_file

# One hue that darkens steadily, so that it reads the same in grey and to colour-blind eyes.
_BLUES = np.array([[255, 255, 255], [214, 230, 246], [160, 198, 232], [92, 156, 210], [38, 106, 178], [10, 54, 122]])
_NO_DATA = QColor("#d9d9d9")
_MARGIN, _HEAD, _PITCH, _FOOT = 24, 84, 38, 64


def colour_of(value: float, top: float) -> QColor:
    if math.isnan(value):
        return _NO_DATA
    steps = np.linspace(0, top, len(_BLUES))
    return QColor(*(round(np.interp(value, steps, channel)) for channel in _BLUES.T))


def _font(size_px: int, serif: bool = False, bold: bool = False) -> QFont:
    font = QFont("Times New Roman") if serif else QFont()
    font.setPixelSize(size_px)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same widths at any scale
    return font


class HeatmapFigure:
    """A heatmap laid out for a width."""

    def __init__(self, heatmap: Heatmap, width: int = 900) -> None:
        self.heatmap = heatmap
        self.boxes: list[QRectF] = []
        metrics = QFontMetricsF(_font(22, serif=True))
        x, y = float(_MARGIN), _HEAD
        for word in heatmap.words:
            advance = metrics.horizontalAdvance(word) + 8
            if x > _MARGIN and x + advance > width - _MARGIN:
                x, y = _MARGIN, y + _PITCH
            self.boxes.append(QRectF(x, y, advance, _PITCH - 7))
            x += advance + 2
        self.size = QSize(width, y + _PITCH + _FOOT)

    def paint(self, painter: QPainter) -> None:
        heatmap = self.heatmap
        painter.fillRect(0, 0, self.size.width(), self.size.height(), QColor("white"))
        painter.setPen(QColor("black"))
        painter.setFont(_font(19, bold=True))
        painter.drawText(_MARGIN, 38, heatmap.title)
        painter.setFont(_font(14))
        painter.drawText(_MARGIN, 62, heatmap.subtitle)
        painter.setFont(_font(22, serif=True))
        for word, value, box in zip(heatmap.words, heatmap.values, self.boxes, strict=True):
            _paint_cell(painter, box, word, colour_of(value, heatmap.top))
        self._paint_legend(painter)

    def _paint_legend(self, painter: QPainter) -> None:
        heatmap = self.heatmap
        painter.setFont(_font(14))
        box = QRectF(_MARGIN, self.size.height() - _FOOT + 16, 0, 26)
        cells = [(heatmap.legend_title, QColor("white"))]
        cells += [(f"{value:g}", colour_of(value, heatmap.top)) for value in np.linspace(0, heatmap.top, len(_BLUES))]
        cells += [("no data", _NO_DATA)] * bool(np.isnan(heatmap.values).any())
        for index, (label, colour) in enumerate(cells):
            box = QRectF(box.right(), box.top(), max(48, painter.fontMetrics().horizontalAdvance(label) + 16), 26)
            _paint_cell(painter, box, label, colour)
            if index:
                painter.setPen(QColor("#888888"))
                painter.drawRect(box)


def _paint_cell(painter: QPainter, box: QRectF, text: str, colour: QColor) -> None:
    painter.fillRect(box, colour)
    painter.setPen(QColor("white" if colour.lightness() < 128 else "black"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def write_heatmap(heatmap: Heatmap, path: Path) -> None:
    """PNG, SVG or PDF, by the extension."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise file_error(path, "end the name of a figure with .png, .svg or .pdf.")
    figure = HeatmapFigure(heatmap)
    with atomic_file(path) as partial:
        device: QImage | QSvgGenerator | QPdfWriter
        if path.suffix.lower() == ".png":
            device = QImage(figure.size * 2, QImage.Format.Format_RGB32)
            device.setDevicePixelRatio(2)
        elif path.suffix.lower() == ".svg":
            device = QSvgGenerator()
            device.setFileName(str(partial))
            device.setSize(figure.size)
            device.setViewBox(QRectF(0, 0, figure.size.width(), figure.size.height()))
        else:
            device = QPdfWriter(str(partial))
            device.setResolution(96)
            device.setPageSize(QPageSize(QSizeF(figure.size) * 72 / 96, QPageSize.Unit.Point))
            device.setPageMargins(QMarginsF())
        with QPainter(device) as painter:
            figure.paint(painter)
        if isinstance(device, QImage) and not device.save(str(partial)):
            raise file_error(path, "the picture could not be written.")
        del device  # closes its file, which Windows requires before a rename
