"""See where readers looked, and write reports and datasets."""

from pathlib import Path

import pandas as pd
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtWidgets import QComboBox, QLabel, QScrollArea, QVBoxLayout, QWidget

from gazelab.domain.features import FEATURES
from gazelab.domain.gaze import ESSAY
from gazelab.domain.heatmap import Heatmap
from gazelab.formats.table_writer import write_table
from gazelab.store.session import read_sessions
from gazelab.workflows.bins import add_bins
from gazelab.workflows.dataset import binned_words, export_dataset
from gazelab.workflows.heatmap import heatmap_of_words
from gazelab.workflows.report import report
from gazelab_ui.painting.heatmap import HeatmapFigure, write_heatmap
from gazelab_ui.shell import controls
from gazelab_ui.shell.controls import FIGURES, TABLES, button, row
from gazelab_ui.shell.workspace import Workspace


class ReviewScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._words = pd.DataFrame()
        self.essay, self.feature, self.picture = QComboBox(), QComboBox(), QLabel()
        self.essay.setMinimumWidth(120)
        self.feature.addItems([feature.title for feature in FEATURES])
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.picture)
        layout = QVBoxLayout(self)
        actions = {
            "Save heatmap…": self._save_heatmap,
            "Report with bins…": self._report,
            "Export dataset…": self._export,
        }
        layout.addLayout(row(self.essay, self.feature, *(button(*action) for action in actions.items())))
        layout.addWidget(scroll)
        self.essay.currentIndexChanged.connect(self._paint)
        self.feature.currentIndexChanged.connect(self._paint)
        workspace.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.essay.clear()
        study = self._workspace.study
        if study and any(session.trials for session in read_sessions(study.folder)):
            self._workspace.run("Reading the sessions", lambda progress: binned_words(study), self._show_words)

    def _show_words(self, words: pd.DataFrame) -> None:
        self._words = words
        self.essay.clear()
        self.essay.addItems(sorted(words[ESSAY].unique()))

    def _heatmap(self) -> Heatmap:
        words = self._words[self._words[ESSAY] == self.essay.currentText()]
        return heatmap_of_words(words, FEATURES[self.feature.currentIndex()], f"Essay {self.essay.currentText()}")

    def _paint(self) -> None:
        if not self.essay.count():
            self.picture.setText("Record a session to see its heatmaps.")
            return
        picture = QPicture()
        with QPainter(picture) as painter:
            HeatmapFigure(self._heatmap()).paint(painter)
        self.picture.setPicture(picture)

    def _save_heatmap(self) -> None:
        if self.essay.count() and (path := controls.choose_output(self, "Save the heatmap", "heatmap.png", FIGURES)):
            heatmap = self._heatmap()
            self._workspace.run("Saving", lambda progress: write_heatmap(heatmap, path))

    def _output(self, name: str) -> tuple[Path, Path] | None:
        study = self._workspace.study
        path = study and controls.choose_output(self, f"Save the {name}", f"{name}.tsv", TABLES)
        return (study.folder, path) if study and path else None

    def _report(self) -> None:
        if paths := self._output("report"):
            self._workspace.run("Reporting", lambda progress: write_table(add_bins(report(paths[0])), paths[1]))

    def _export(self) -> None:
        if paths := self._output("dataset"):
            self._workspace.run("Exporting", lambda progress: export_dataset(*paths))
