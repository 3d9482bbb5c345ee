"""Make a report from studies, recordings and Data Viewer's files."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from gazelab.domain.gaze import Eye, InputOptions
from gazelab.domain.progress import Step
from gazelab.workflows.inputs import is_recording
from gazelab.workflows.inspect import messages_of
from gazelab.workflows.report import ReportOptions, asked_cleaning, write_report
from gazelab_ui.shell import controls
from gazelab_ui.shell.controls import STRETCH, button, card, column, form, heading, hint, row
from gazelab_ui.shell.jobs import Job
from gazelab_ui.shell.workspace import Workspace

_INPUTS = "Recordings and reports (*.asc *.edf *.EDF *.txt *.tsv *.csv *.xls *.xlsx *.parquet);;All files (*)"
_LEVELS = {
    "Word (interest-area report)": "words",
    "Fixation": "fixations",
    "Saccade": "saccades",
    "Trial": "trials",
}
_EYES = {"Right, or the one that was tracked": None, "Left": Eye.LEFT, "Right": Eye.RIGHT}
_BLINKS = {
    "Keep": None,
    "Discard the one before": "before",
    "Discard the one after": "after",
    "Discard both": "both",
}


def _choice(texts: Iterable[str]) -> QComboBox:
    box = QComboBox()
    box.addItems(list(texts))
    return box


def _message_box(placeholder: str) -> QComboBox:
    box = QComboBox(editable=True, minimumContentsLength=22)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setLineEdit(QLineEdit(placeholderText=placeholder))
    return box


class ReportDialog(QDialog):
    """It stays open while the report is made, so that a refused input can be put right."""

    def __init__(self, workspace: Workspace, parent: QWidget | None = None, inputs: Sequence[Path] = ()) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make a report")
        self.setAcceptDrops(True)
        self._workspace = workspace
        self._job: Job | None = None
        self._asked_for_messages: Path | None = None

        self.files = QListWidget()
        self.files.setAccessibleName("Inputs")
        self.files.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.remove = button("Remove", self._remove_selected)
        self.areas = controls.PathPicker(controls.choose_file, "Interest areas", "The input's own")
        self.level, self.eye, self.blinks = _choice(_LEVELS), _choice(_EYES), _choice(_BLINKS)
        self.bins = QCheckBox("Add each reader's bins")
        self.start, self.end = _message_box("The start of the recording"), _message_box("The end of the recording")
        self.correct_lines = QCheckBox("Correct vertical drift, line by line")
        self.clean = QCheckBox("Merge, then discard short and long fixations")
        self.status = controls.Banner()
        self.save = controls.primary_button("Save report…", self._choose_output)
        self._recording_card = card(
            heading("Recordings (.asc and .edf)"),
            form(("Eye", self.eye), ("Reading starts at", self.start), ("Reading ends at", self.end)),
            hint("Choose or type the messages that mark the reading."),
            STRETCH,
        )
        self._lay_out()

        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.files,
            self._remove_selected,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.files.itemSelectionChanged.connect(self._refresh)
        self.level.currentIndexChanged.connect(self._refresh)
        self.add_inputs(inputs or ([workspace.study.folder] if workspace.study else []))

    def _lay_out(self) -> None:
        add_files = button("Add files…", lambda: self.add_inputs(controls.choose_files(self, "Add files", _INPUTS)))
        add_study = button("Add a study…", self._add_study)
        inputs = card(
            heading("Gaze"),
            hint("Drop studies, .asc or .edf recordings, or Data Viewer reports here. They go into one table."),
            row(self.files, column(add_files, add_study, self.remove, STRETCH), grow=self.files),
            form(("Interest areas", self.areas), ("One row for each", row(self.level, self.bins))),
        )
        cleaning = card(
            heading("Cleaning"),
            self.correct_lines,
            self.clean,
            form(("Fixations next to a blink", self.blinks)),
            hint("Inputs never change. With nothing chosen, a study's own cleaning applies."),
            STRETCH,
        )
        options = row(self._recording_card, cleaning, grow=cleaning)
        options.setStretch(0, 1)
        controls.lay_out(self, inputs, options, self.status, controls.dialog_buttons(self, self.save), grow=inputs)
        self.resize(860, 560)

    @property
    def inputs(self) -> list[Path]:
        return [Path(self.files.item(index).text()) for index in range(self.files.count())]

    @property
    def options(self) -> ReportOptions:
        level, recorded = _LEVELS[self.level.currentText()], self._recording_card.isEnabled()
        start, end = (box.currentText().strip() or None for box in (self.start, self.end))
        reading = (_EYES[self.eye.currentText()], start, end) if recorded else (None, None, None)
        return ReportOptions(
            level,
            InputOptions(self.areas.path, *reading),
            self.correct_lines.isChecked(),
            asked_cleaning(self.clean.isChecked(), _BLINKS[self.blinks.currentText()]),
            self.bins.isChecked() and level == "words",
        )

    def add_inputs(self, paths: Iterable[Path]) -> None:
        """An `.ias` file among them becomes the interest areas."""
        for path in paths:
            if path.suffix.lower() == ".ias":
                self.areas.set_path(path)
            elif path not in self.inputs:
                QListWidgetItem(str(path), self.files).setToolTip(controls.tooltip(str(path)))
        self._refresh()

    def write(self, output: Path) -> None:
        def written(rows: int) -> None:
            self._workspace.noticed.emit(f"Wrote {rows:,} rows to {output}.")
            self.accept()

        self._job = self._workspace.run(
            "Making the report", partial(write_report, self.inputs, output, self.options), written
        )
        self._job.stepped.connect(self._show_step)
        self._job.ended.connect(self._job_ended)
        self._refresh()

    def reject(self) -> None:
        if self._job:
            self._job.cancel()
        super().reject()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_inputs(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())

    def _add_study(self) -> None:
        if folder := controls.choose_folder(self, "Add a study"):
            self.add_inputs([folder])

    def _remove_selected(self) -> None:
        for item in self.files.selectedItems():
            self.files.takeItem(self.files.row(item))
        self._refresh()

    def _choose_output(self) -> None:
        name = f"{_LEVELS[self.level.currentText()]}.tsv"
        if output := controls.choose_output(self, "Save the report", name, controls.TABLES):
            self.write(output)

    def _refresh(self) -> None:
        recording = None
        with self._workspace.reporting():
            recording = next(filter(is_recording, self.inputs), None)
        self._recording_card.setEnabled(recording is not None)
        self.bins.setEnabled(_LEVELS[self.level.currentText()] == "words")
        self.remove.setEnabled(bool(self.files.selectedItems()))
        self.save.setEnabled(bool(self.inputs) and not self._job)
        if recording and recording != self._asked_for_messages:
            self._asked_for_messages = recording
            self._workspace.run("Looking for messages", partial(messages_of, recording), self._offer_messages)

    def _offer_messages(self, messages: list[str]) -> None:
        for box in (self.start, self.end):
            typed = box.currentText()
            box.clear()
            box.addItems(["", *messages])
            box.setCurrentText(typed)

    def _show_step(self, step: Step) -> None:
        self.status.say(f"{step.label}…")

    def _job_ended(self) -> None:
        self._job = None
        self.status.say("")
        self._refresh()
