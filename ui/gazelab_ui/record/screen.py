"""Start or resume a reader's session."""

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from gazelab.domain.errors import GazelabError, describe
from gazelab.store.session import read_sessions
from gazelab.workflows.record import record
from gazelab_ui.painting.essay_pages import typeset
from gazelab_ui.record.reader_window import ReaderWindow
from gazelab_ui.shell.controls import button, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.workspace import Workspace


class RecordScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.reader = QLineEdit(placeholderText="Reader id, such as R01")
        self.resume = QCheckBox("Resume")
        self.sessions = FrameView()
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.reader, self.resume, button("Record with the simulated tracker", self._record)))
        layout.addWidget(self.sessions)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _record(self) -> None:
        if study := self._workspace.study:
            window = ReaderWindow()
            try:
                record(
                    study.folder,
                    self.reader.text(),
                    "simulated",
                    typeset,
                    screen=window,
                    resume=self.resume.isChecked(),
                )
            except (GazelabError, OSError) as error:
                self._workspace.failed.emit(describe(error))
            window.close()
            self._workspace.reload()

    def _refresh(self) -> None:
        study = self._workspace.study
        self.setEnabled(study is not None)
        sessions = read_sessions(study.folder) if study else []
        rows = [(s.reader_id, s.source, f"{len(s.trials)} of {len(s.order)}") for s in sessions]
        self.sessions.show_frame(pd.DataFrame(rows, columns=["Reader", "Tracker", "Trials"]))
