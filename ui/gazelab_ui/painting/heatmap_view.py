"""Heatmaps in a window: the same figure that is saved, wrapped to the room that there is."""

import html

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from gazelab.domain.heatmap import Heatmap
from gazelab_ui.painting.heatmap import HeatmapFigure

_MIN_WIDTH = 200


class HeatmapView(QAbstractScrollArea):
    """One heatmap, or several side by side. It stays white in a dark theme, so that darker always means more."""

    def __init__(self) -> None:
        super().__init__()
        self.heatmaps: tuple[Heatmap, ...] = ()
        self._figure: HeatmapFigure | None = None
        self._marked: int | None = None
        self.setAccessibleName("Heatmap")
        self.verticalScrollBar().setSingleStep(24)
        self.viewport().setMouseTracking(True)

    def show_heatmaps(self, *heatmaps: Heatmap) -> None:
        """With none, the view is emptied."""
        self.heatmaps, self._figure, self._marked = heatmaps, None, None
        self._lay_out()

    def mark(self, word: int) -> None:
        """Outline a word, counted from 0, and scroll to it."""
        self._marked = word
        box, bar = self.word_box(word), self.verticalScrollBar()
        if not QRectF(self.viewport().rect()).contains(box):
            bar.setValue(bar.value() + round(box.center().y()) - self.viewport().height() // 2)
        self.viewport().update()

    def word_box(self, word: int, side: int = 0) -> QRectF:
        """Where a word is in the viewport."""
        box = self._figure.word_box(word, side) if self._figure else QRectF()
        return box.translated(0, -self.verticalScrollBar().value())

    def _details_at(self, point: QPointF) -> str:
        for side, heatmap in enumerate(self.heatmaps):
            for word, label in enumerate(heatmap.words):
                if self.word_box(word, side).adjusted(-1, -2, 1, 2).contains(point):
                    return heatmap.details(word) if heatmap.details else f"{label}\t{heatmap.values[word]:.3g}"
        return ""

    def _lay_out(self) -> None:
        # Room is always left for the scroll bar, or the text would wrap anew each time that it came or went.
        room = self.contentsRect().width() - self.verticalScrollBar().sizeHint().width()
        width = max(_MIN_WIDTH * len(self.heatmaps), room)
        if self.heatmaps and not (self._figure and self._figure.size.width() == width):
            self._figure = HeatmapFigure(self.heatmaps, width)
        height = self._figure.size.height() if self._figure else 0
        self.verticalScrollBar().setRange(0, max(0, height - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor("white"))
            if not self._figure:
                return
            painter.translate(0, -self.verticalScrollBar().value())
            self._figure.paint(painter)
            painter.resetTransform()
            painter.setPen(QPen(QColor("black"), 2))
            for side, heatmap in enumerate(self.heatmaps):
                if self._marked is not None and heatmap.words == self.heatmaps[0].words:
                    painter.drawRect(self.word_box(self._marked, side).adjusted(-2, -2, 2, 2))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        details = self._details_at(event.position())
        QToolTip.showText(event.globalPosition().toPoint(), details and _as_table(details), self.viewport())


def _as_table(details: str) -> str:
    """Lines of tab-separated text as a tooltip. Qt reads a tooltip as markup, so the text is escaped."""
    rows = (
        "".join(
            f"<td style='padding-right:10px; white-space:pre'>{html.escape(cell)}</td>" for cell in line.split("\t")
        )
        for line in details.split("\n")
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
