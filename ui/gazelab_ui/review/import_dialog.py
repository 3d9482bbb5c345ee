"""Choose recordings or reports to import, and see what became of each trial."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QListWidget, QWidget

from gazelab.domain.gaze import Eye, InputOptions
from gazelab.workflows.importing import ImportOptions, ImportResult, Outcome, import_files
from gazelab_ui.shell import controls
from gazelab_ui.shell.controls import STRETCH, Banner, PathPicker, button, column, form, hint, lay_out, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.jobs import Job
from gazelab_ui.shell.workspace import Workspace

_KINDS = "Recordings and reports (*.asc *.edf *.tsv *.csv *.txt *.xls *.xlsx *.parquet);;All files (*)"
_EYES = {"The right, if both were tracked": None, "Left": Eye.LEFT, "Right": Eye.RIGHT}


class ImportDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget | None = None, files: Sequence[Path] = ()) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import recordings")
        self.resize(780, 600)
        self._workspace = workspace
        self._job: Job | None = None
        self.files = QListWidget(accessibleName="Files")
        self.files.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.files.setMaximumHeight(96)
        self.reader = QLineEdit(placeholderText="From the files")
        self.areas = PathPicker(controls.choose_file, "Interest areas", "The files' own")
        self.essay_variable = QLineEdit(placeholderText="essay_id, or match by words")
        self.score_variable = QLineEdit(placeholderText="READER_SCORE")
        self.start_message = QLineEdit(placeholderText="The trial's start")
        self.end_message = QLineEdit(placeholderText="The trial's end")
        self.eye = QComboBox()
        self.eye.addItems(list(_EYES))
        self.banner, self.outcomes = Banner(), FrameView("What becomes of each trial is listed here.")
        self.import_button = controls.primary_button("Import", self._import)
        self.import_button.setDefault(True)
        self.close_button = button("Close", self.reject)
        left = form(
            ("Reader id", self.reader), ("Essay variable", self.essay_variable), ("Score variable", self.score_variable)
        )
        right = form(("Eye", self.eye), ("Start message", self.start_message), ("End message", self.end_message))
        options = row(left, right, grow=left)
        options.setStretch(1, 1)
        choosing = column(button("Add files…", self._choose), button("Remove", self._remove))
        lay_out(
            self,
            hint("EyeLink .asc and .edf files, and Data Viewer reports. A trial's own EDF fills a gap in its link."),
            row(self.files, choosing, grow=self.files),
            options,
            form(("Interest areas", self.areas)),
            self.banner,
            self.outcomes,
            row(STRETCH, self.close_button, self.import_button),
            grow=self.outcomes,
        )
        self.add_files(files)

    @property
    def paths(self) -> list[Path]:
        return [Path(self.files.item(place).text()) for place in range(self.files.count())]

    def add_files(self, paths: Sequence[Path]) -> None:
        self.files.addItems([str(path) for path in paths if path not in self.paths])
        self._enable()

    def reject(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            super().reject()

    def _choose(self) -> None:
        self.add_files(controls.choose_files(self, "Recordings or reports", _KINDS))

    def _remove(self) -> None:
        for item in self.files.selectedItems():
            self.files.takeItem(self.files.row(item))
        self._enable()

    def _enable(self) -> None:
        self.import_button.setEnabled(bool(self.paths) and not self._job)
        self.close_button.setText("Stop" if self._job else "Close")

    def _import(self) -> None:
        if (study := self._workspace.study) is None:
            return
        fields = (self.reader, self.essay_variable, self.score_variable, self.start_message, self.end_message)
        reader, essay, score, start, end = (field.text().strip() or None for field in fields)
        options = ImportOptions(
            reader, essay, score, InputOptions(self.areas.path, _EYES[self.eye.currentText()], start, end)
        )
        self._job = self._workspace.run("Importing", partial(import_files, study, self.paths, options), self._show)
        self._job.stepped.connect(lambda step: self.banner.say(f"{step.label}…", "note"))
        self._job.failed.connect(lambda: self.banner.say("Nothing was imported.", "bad"))
        self._job.cancelled.connect(lambda: self.banner.say("Stopped. Nothing was imported.", "note"))
        self._job.ended.connect(self._ended)
        self._enable()

    def _show(self, result: ImportResult) -> None:
        trials = sorted(result.trials, key=lambda trial: (trial.outcome != Outcome.LEFT_OUT, not trial.note))
        rows = [(own.name, own.outcome.value, own.reader_id, own.essay_id, own.note) for own in trials]
        self.outcomes.show_frame(pd.DataFrame(rows, columns=["Trial", "Result", "Reader", "Essay", "Note"]))
        self.banner.say(result.summary, "warning" if trials[0].note else "good")
        if result.changes_study:
            self._workspace.data_changed.emit()

    def _ended(self) -> None:
        self._job = None
        self._enable()
