"""Change several plots, and paint them once."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QWidget


@contextmanager
def painted_once(page: QWidget) -> Iterator[None]:
    """Each plot would paint at once, take up its new range and layout as it did so, and then paint again."""
    page.setUpdatesEnabled(False)
    try:
        yield
        for plot in page.findChildren(pg.PlotWidget):
            QCoreApplication.sendPostedEvents(plot.getPlotItem(), QEvent.Type.LayoutRequest)
            plot.scene().prepareForPaint()
            QCoreApplication.sendPostedEvents(plot.scene())
    finally:
        page.setUpdatesEnabled(True)
