"""Train a scorer on the study, and score essays with it."""

from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from gazelab.domain.progress import Progress
from gazelab.formats.table_writer import write_table
from gazelab.scoring.catalogue import KINDS
from gazelab.workflows.corpus import CorpusFiles
from gazelab.workflows.scoring import score, train
from gazelab_ui.shell import controls
from gazelab_ui.shell.controls import TABLES, button, row
from gazelab_ui.shell.frame_view import FrameView
from gazelab_ui.shell.workspace import Workspace


def _score_to_file(model: Path, essays: Path, output: Path, progress: Progress) -> pd.DataFrame:
    scores = score(model, essays)
    write_table(scores, output, missing="")
    return scores


class TrainScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.model, self.scores = QComboBox(), FrameView()
        self.model.addItems([kind.name for kind in KINDS])
        self.with_gaze = QCheckBox("Learn the study's gaze too")
        self.with_gaze.setChecked(True)
        layout = QVBoxLayout(self)
        layout.addLayout(
            row(
                self.model,
                self.with_gaze,
                button("Train…", self._train),
                button("Score essays…", self._score),
            )
        )
        layout.addWidget(self.scores)

    def _train(self) -> None:
        study = self._workspace.study
        if study and (folder := controls.choose_output(self, "Name the model's folder", "model")):
            files = CorpusFiles(study.folder, gaze=study.folder if self.with_gaze.isChecked() else None)
            self._workspace.run(
                "Training", partial(train, files, folder, model=self.model.currentText()), own_process=True
            )

    def _score(self) -> None:
        model = controls.choose_folder(self, "Choose a model")
        essays = model and controls.choose_file(self, "Choose a table of essays")
        output = essays and controls.choose_output(self, "Save the scores", "scores.csv", TABLES)
        if model and essays and output:
            self._workspace.run(
                "Scoring",
                partial(_score_to_file, model, essays, output),
                self.scores.show_frame,
                own_process=True,
            )
