"""Score pasted or imported essays, and look into any of them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from gazelab.domain.columns import ColumnMapping
from gazelab.domain.features import GazeEssay
from gazelab.workflows.train.open_model import ModelProcess
from gazelab.workflows.train.predicted_gaze import recorded_gaze
from gazelab.workflows.train.scoring import Scores, score_file, score_text
from gazelab_ui.shell import file_dialogs
from gazelab_ui.shell.column_picker import ask_columns
from gazelab_ui.shell.controls import STRETCH, Banner, button, column, label, lay_out, named, primary_button, row
from gazelab_ui.shell.file_dialogs import TABLES
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.workspace import Workspace
from gazelab_ui.train.essay_view import EssayView


def _listed(scored: Scores) -> pd.DataFrame:
    """Flags come early, where a long id or prompt cannot push them out of sight."""
    table, (first, *others) = scored.table, scored.targets or ["Score"]
    listed = {
        "Essay": table["essay_id"],
        first: table.get("mark", table["score"]),
        "Flags": table["flags"].str.replace(" ", ", ").str.replace("_", " "),
        "Low": table["low"],
        "High": table["high"],
        **{name: table.get(f"mark_{name}", table[f"score_{name}"]) for name in others},
        "Prompt": table["essay_set"],
    }
    return pd.DataFrame(listed)


class ScoringPage(QWidget):
    essay_chosen = Signal(object)  # Essay

    def __init__(self, workspace: Workspace, gaze_source: Callable[[], Path | None]) -> None:
        super().__init__()
        self._workspace, self._gaze_source = workspace, gaze_source
        self._model: ModelProcess | None = None
        self._scored: Scores | None = None
        self._source: Path | None = None  # where its essays came from
        self._recorded: Sequence[GazeEssay] = ()
        self.text = named(QPlainTextEdit(placeholderText="Paste an essay here.", tabChangesFocus=True), "Essay")
        self.text.setFixedHeight(100)
        self.prompt = named(QComboBox(), "Prompt")
        self.prompt.setToolTip("The prompt of a pasted essay, or of an imported file that names none")
        self.scores, self.essay = FrameView("No essay has been scored yet."), EssayView(workspace)
        self.warnings, self.remarks = Banner(), Banner("warning")
        self.criteria = named(FrameView(), "Each score of the chosen essay")
        self.criteria.hide()
        self.scores.row_chosen.connect(self._show_essay)
        paste = primary_button("Score this essay", self._score_pasted)
        paste.setEnabled(False)
        self.text.textChanged.connect(lambda: paste.setEnabled(bool(self.text.toPlainText().strip())))
        self._of_study, self._save = button("Score the study", self._score_study), button("Save…", self._save_scores)
        left = QWidget()
        left.setFixedWidth(430)
        pasting = row(label("Prompt", wrap=False), self.prompt, paste, grow=self.prompt)
        files = row(button("Import essays…", self._import), self._of_study, STRETCH, self._save)
        left.setLayout(column(self.text, pasting, files, self.warnings, self.scores, grow=self.scores))
        right = column(self.remarks, self.criteria, self.essay, grow=self.essay)
        both = row(left, right, grow=right)
        lay_out(self, both, grow=both)
        workspace.watch(self, self._follow_study)

    def show_model(self, model: ModelProcess, prompt_ids: Sequence[str]) -> None:
        self._model, self._scored = model, None
        self.prompt.clear()
        self.prompt.addItems(prompt_ids)
        self.scores.show_frame(pd.DataFrame())
        self._save.setEnabled(False)
        self.warnings.say("")
        self.remarks.say("")
        self.criteria.hide()
        self.essay.clear()
        self._follow_study()

    def _follow_study(self) -> None:
        self._of_study.setEnabled(self._workspace.study is not None)
        self._recorded = ()
        if self._model and (source := self._gaze_source()):
            self._workspace.read("Reading the gaze", lambda progress: recorded_gaze(source), self._keep_recorded)

    def _keep_recorded(self, rows: Sequence[GazeEssay]) -> None:
        self._recorded = rows
        if self.scores.current_row is not None:
            self._show_essay(self.scores.current_row)

    def _score_pasted(self) -> None:
        text, prompt_id = self.text.toPlainText(), self.prompt.currentText()
        self._run(lambda model, progress: score_text(model, text, prompt_id))

    def _import(self) -> None:
        if path := file_dialogs.choose_file(self, "Choose a table of essays"):
            ask_columns(self._workspace, self, path, "Score", partial(self._score_file, path))

    def _score_study(self) -> None:
        if study := self._workspace.study:
            self._score_file(study.folder)

    def _score_file(self, path: Path, columns: ColumnMapping | None = None) -> None:
        prompt_id = self.prompt.currentText()
        self._run(partial(score_file, path=path, columns=columns, assumed_prompt=prompt_id, keep_essays=True), path)

    def _run(self, work: Callable[..., Scores], source: Path | None = None) -> None:
        """`work` takes the model, and `progress`."""
        if model := self._model:
            self._workspace.run("Scoring", partial(work, model), partial(self._show_scores, model, source))

    def _show_scores(self, model: ModelProcess, source: Path | None, scored: Scores) -> None:
        if model is not self._model:
            return
        self._scored, self._source = scored, source
        self.scores.show_frame(_listed(scored))
        self.warnings.say(" ".join(scored.warnings))
        self._save.setEnabled(True)
        self.scores.choose_row(0)

    def _show_essay(self, index: int) -> None:
        if self._model and self._scored:
            self.remarks.say(self._scored.remarks(index))
            self._show_criteria(self._scored.criteria(index))
            self.essay.show_essay(self._model, self._scored.essays[index], self._recorded)
            self.essay_chosen.emit(self._scored.essays[index])

    def _show_criteria(self, criteria: pd.DataFrame) -> None:
        """They run across, which leaves the height to the heatmap."""
        self.criteria.setVisible(not criteria.empty)
        cells = {own.target: [own.score, f"{own.low:g} to {own.high:g}"] for own in criteria.itertuples()}
        self.criteria.show_frame(pd.DataFrame({"": ["Score", "Interval"]} | cells))
        self.criteria.setFixedHeight(4 * self.criteria.verticalHeader().defaultSectionSize())

    def _save_scores(self) -> None:
        scored, inputs = self._scored, (self._source, self._gaze_source())
        if scored and (path := file_dialogs.choose_output(self, "Save the scores", "scores.csv", TABLES, inputs)):
            said = partial(self._workspace.noticed.emit, f"Saved {path}.")
            self._workspace.run("Saving", lambda progress: scored.save(path), lambda _: said())
