"""A table that shows a data frame: sortable, and copied to a spreadsheet with Ctrl+C."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView

from gazelab_ui.shell.controls import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_CELL_CHARACTERS, _TOOLTIP_CHARACTERS, _WIDEST_PX = 300, 1500, 320
_FITTED_ROWS = 50  # a column is as wide as its first rows need
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole


def _natural(value: object) -> str:
    """Sorts R2 before R10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(value)[:_CELL_CHARACTERS].casefold())


class _FrameModel(QAbstractTableModel):
    def load(self, frame: pd.DataFrame, formats: Mapping[str, str]) -> None:
        self.beginResetModel()
        self.frame = frame
        self.order = np.arange(len(frame))  # the frame's row at each row of the view
        self._columns = [column.to_numpy(object) for _, column in frame.items()]
        self._formats = [formats.get(name, ".6g") for name in frame.columns]
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def text(self, row: int, column: int) -> str:
        value = self._columns[column][self.order[row]]
        if pd.isna(value):
            return ""
        return format(value, self._formats[column]) if isinstance(value, float) else str(value)

    def data(self, index: Index, role: int = _DISPLAY) -> str | None:
        if role == _DISPLAY:
            return " ".join(self.text(index.row(), index.column())[:_CELL_CHARACTERS].split())
        if role == _TOOLTIP and len(text := self.text(index.row(), index.column())) > 30:
            return tooltip(text[:_TOOLTIP_CHARACTERS])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == _DISPLAY and orientation == Qt.Orientation.Horizontal and section < len(self._columns)
        return str(self.frame.columns[section]) if shown else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self._columns):
            return
        keys = self.frame.iloc[:, column].reset_index(drop=True)
        if not pd.api.types.is_numeric_dtype(keys):
            keys = keys.map(_natural, na_action="ignore")
        self.layoutAboutToBeChanged.emit()
        before = self.order
        self.order = keys.sort_values(ascending=order == Qt.SortOrder.AscendingOrder, kind="stable").index.to_numpy()
        moved_to = np.argsort(self.order)
        for index in self.persistentIndexList():
            self.changePersistentIndex(index, self.index(int(moved_to[before[index.row()]]), index.column()))
        self.layoutChanged.emit()


class FrameView(QTableView):
    """Rows are always given as positions in the frame, however the view is sorted."""

    row_chosen = Signal(int)  # the current row changed
    row_opened = Signal(int)  # by double click or Enter

    def __init__(self, empty_text: str = "") -> None:
        super().__init__()
        self.empty_text = empty_text
        self._fitted: dict[int, int] = {}  # the width that each column's text last needed
        self._model = _FrameModel(self)
        self._model.load(pd.DataFrame(), {})
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(_FITTED_ROWS)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.selectionModel().currentRowChanged.connect(self._announce_current)
        self.activated.connect(lambda index: self.row_opened.emit(int(self._model.order[index.row()])))

    @property
    def frame(self) -> pd.DataFrame:
        return self._model.frame

    @property
    def current_row(self) -> int | None:
        index = self.currentIndex()
        return int(self._model.order[index.row()]) if index.isValid() else None

    @property
    def selected_rows(self) -> list[int]:
        return [int(self._model.order[row]) for row in self._selected_in_view()]

    def show_frame(self, frame: pd.DataFrame, formats: Mapping[str, str] | None = None) -> None:
        """`formats` gives a format such as ".3f" or ".0%" for any column of floats. The sorting is kept."""
        header = self.horizontalHeader()
        fit = self.frame.empty or list(frame.columns) != list(self.frame.columns)
        if list(frame.columns) != list(self.frame.columns):
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._model.load(frame, formats or {})
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        for column in range(len(frame.columns)):
            title = self.fontMetrics().horizontalAdvance(str(frame.columns[column])) + 28
            texts = (self._model.text(row, column)[:_CELL_CHARACTERS] for row in range(min(len(frame), _FITTED_ROWS)))
            longest = sorted(set(texts), key=len)[-3:]
            needed = max([title, *(self.fontMetrics().horizontalAdvance(text) + 24 for text in longest)])
            last = column == len(frame.columns) - 1
            if fit or (needed > self._fitted.get(column, 0) and not last):  # a width that the user set stays
                self._fitted[column] = needed
                self.setColumnWidth(column, title if last else min(needed, _WIDEST_PX))

    def choose_row(self, row: int) -> None:
        if 0 <= row < len(self.frame):
            self.setCurrentIndex(self._model.index(int(np.argmax(self._model.order == row)), 0))

    def _announce_current(self) -> None:
        if self.current_row is not None:
            self.row_chosen.emit(self.current_row)

    def _selected_in_view(self) -> list[int]:
        return sorted(
            {row for part in self.selectionModel().selection().toList() for row in range(part.top(), part.bottom() + 1)}
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        columns = range(len(self.frame.columns))
        rows = [[self._model.text(row, column) for column in columns] for row in self._selected_in_view()]
        lines = [[str(name) for name in self.frame.columns], *rows]
        QGuiApplication.clipboard().setText("\n".join("\t".join(map(_pasted, line)) for line in lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.frame.empty:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                place = self.viewport().rect().adjusted(24, 0, -24, 0)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text)


def _pasted(cell: str) -> str:
    """On one line, and never a formula in the spreadsheet that it is pasted into."""
    cell = " ".join(cell.split())
    return f"'{cell}" if re.match(r"[=@]|[+-](?![\d.e%+-]*$)", cell) else cell
