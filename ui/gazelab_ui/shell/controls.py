"""Small widgets and file choosers that every screen uses."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLabel, QPushButton, QTableView, QWidget

TABLES = "Tab-separated (*.tsv);;Comma-separated (*.csv);;Excel (*.xlsx);;Parquet (*.parquet)"
FIGURES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


def label(text: str = "") -> QLabel:
    """Wrapped, and never read as markup."""
    return QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)


def button(text: str, action: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.clicked.connect(lambda: action())
    return made


def row(*widgets: QWidget) -> QHBoxLayout:
    """Widgets side by side, from the left."""
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    layout.addStretch()
    return layout


def choose_file(parent: QWidget, title: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title)
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def choose_output(parent: QWidget, title: str, suggestion: str, kinds: str = "") -> Path | None:
    """A new file or folder. A name typed with no extension gets that of the chosen kind."""
    name, kind = QFileDialog.getSaveFileName(parent, title, suggestion, kinds)
    if name and kinds and not Path(name).suffix:
        name += kind[kind.index("*") + 1 : -1]
    return Path(name) if name else None


class _FrameModel(QAbstractTableModel):
    frame = pd.DataFrame()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.frame)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.frame.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        value = self.frame.iat[index.row(), index.column()]
        return "" if pd.isna(value) else f"{value:.6g}" if isinstance(value, float) else str(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return str(self.frame.columns[section]) if shown else None


class FrameView(QTableView):
    """A read-only table of a data frame."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _FrameModel(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)

    @property
    def frame(self) -> pd.DataFrame:
        return self._model.frame

    def show_frame(self, frame: pd.DataFrame) -> None:
        self._model.beginResetModel()
        self._model.frame = frame
        self._model.endResetModel()
