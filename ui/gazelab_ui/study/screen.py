"""Make or open a study, and see its essays."""

import pandas as pd
from PySide6.QtWidgets import QSpinBox, QVBoxLayout, QWidget

from gazelab.workflows.sample import own_sample
from gazelab.workflows.study import new_study
from gazelab_ui.shell import controls
from gazelab_ui.shell.controls import button, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.workspace import Workspace


class StudyScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.count = QSpinBox(value=12, suffix=" essays a prompt")
        self.count.setSpecialValueText("All essays")
        self.essays = FrameView()
        layout = QVBoxLayout(self)
        opening = (button("Open a study…", self._open), button("Open the sample", self._open_sample))
        layout.addLayout(row(*opening, button("New study…", self._new), self.count))
        layout.addWidget(self.essays)
        workspace.changed.connect(self._refresh)

    def _open(self) -> None:
        if folder := controls.choose_folder(self, "Open a study"):
            self._workspace.open(folder)

    def _open_sample(self) -> None:
        self._workspace.run("Copying the sample", lambda progress: own_sample(), self._workspace.open)

    def _new(self) -> None:
        essays = controls.choose_file(self, "Choose a table of essays")
        if essays and (folder := controls.choose_output(self, "Name the study's folder", "My study")):
            select = self.count.value() or None
            self._workspace.run(
                "Making the study",
                lambda progress: new_study(folder, essays, select=select).folder,
                self._workspace.open,
            )

    def _refresh(self) -> None:
        essays = self._workspace.study.essays if self._workspace.study else ()
        rows = [(e.id, e.prompt_id, e.score, len(e.words), e.displayed_text) for e in essays]
        self.essays.show_frame(pd.DataFrame(rows, columns=["Essay", "Prompt", "Gold score", "Words", "Text"]))
