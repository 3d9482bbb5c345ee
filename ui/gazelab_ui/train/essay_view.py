"""One essay as the model sees it: predicted gaze beside recorded gaze, or the attention on its sentences."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from gazelab.domain.errors import GazelabError
from gazelab.domain.essay import Essay
from gazelab.domain.features import GazeEssay
from gazelab.domain.heatmap import Heatmap
from gazelab.domain.progress import Progress
from gazelab.workflows.train.open_model import ModelProcess
from gazelab.workflows.train.predicted_gaze import ATTENTION, VIEWS, essay_heatmaps, recorded_for
from gazelab_ui.painting.heatmap import write_heatmap
from gazelab_ui.painting.heatmap_view import HeatmapView
from gazelab_ui.shell import file_dialogs
from gazelab_ui.shell.controls import STRETCH, Banner, button, column, label, named, row
from gazelab_ui.shell.file_dialogs import FIGURES
from gazelab_ui.shell.workspace import Workspace

_Subject = tuple[ModelProcess, Essay, Sequence[GazeEssay]]


def _draw(subject: _Subject, view: str, progress: Progress) -> tuple[Heatmap, ...] | str:
    """The heatmaps, or why this model has none, which is no fault of the user's."""
    model, essay, recorded = subject
    try:
        return model.call(essay_heatmaps, essay, view, recorded_for(essay, recorded))
    except GazelabError as error:
        return str(error)


class EssayView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._subject: _Subject | None = None
        self._busy = False
        self.view, self.heatmaps, self.lack = named(QComboBox(), "Show"), HeatmapView(), Banner()
        for key, title in VIEWS.items():
            self.view.addItem(title if key == ATTENTION else f"Predicted gaze: {title.lower()}", key)
        self.view.currentIndexChanged.connect(self._refresh)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The chosen essay")
        self._save = button("Save figure…", self._save_figure)
        tools = row(label("Show", wrap=False), self.view, STRETCH, self._save)
        either = column(self.heatmaps, self.text)
        self.setLayout(column(tools, self.lack, either, grow=either))
        self.clear()

    def clear(self) -> None:
        self._subject = None
        self._display("Paste or import essays to see their scores, and where readers would look.")

    def show_essay(self, model: ModelProcess, essay: Essay, recorded: Sequence[GazeEssay]) -> None:
        self._subject = (model, essay, recorded)
        self._refresh()

    def _refresh(self) -> None:
        """One request at a time: a key held down in the list must not queue hundreds."""
        subject, view = self._subject, self.view.currentData()
        if subject is None or self._busy:
            return

        def is_current() -> bool:
            return subject is self._subject and view == self.view.currentData()

        def end() -> None:
            self._busy = False
            if not is_current():
                self._refresh()

        self._busy = True
        job = self._workspace.read("Drawing the essay", partial(_draw, subject, view))
        job.succeeded.connect(lambda drawn: self._display(drawn) if is_current() else None)
        job.ended.connect(end)

    def _display(self, drawn: tuple[Heatmap, ...] | str) -> None:
        self.lack.say(drawn if isinstance(drawn, str) else "")
        self.heatmaps.show_heatmaps(*(() if isinstance(drawn, str) else drawn))
        unpainted = self._subject[1].text if self._subject and isinstance(drawn, str) else ""
        self.text.setPlainText(unpainted)
        self.text.setVisible(bool(unpainted))
        self.heatmaps.setVisible(not unpainted)
        self._save.setEnabled(bool(self.heatmaps.heatmaps))

    def _save_figure(self) -> None:
        if path := file_dialogs.choose_output(
            self, "Save the figure", f"predicted-{self.view.currentData()}.png", FIGURES
        ):
            with self._workspace.reporting():
                write_heatmap(tuple(self.heatmaps.heatmaps), path)
                self._workspace.noticed.emit(f"Saved {path}.")
