"""The main window."""

from pathlib import Path

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QMessageBox,
    QProgressBar,
    QWidget,
)

from gazelab.domain.progress import Step
from gazelab_ui.shell.controls import EmptyState, button, column, label, row
from gazelab_ui.shell.jobs import Job
from gazelab_ui.shell.screens import Screens
from gazelab_ui.shell.theme import theme
from gazelab_ui.shell.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self)
        self.note = label()
        theme.apply("system")
        self.screens = Screens(self.workspace, EmptyState("Welcome", "Open a study."))
        self.setCentralWidget(centre := QWidget())
        content = column(self.note, self.screens, grow=self.screens)
        centre.setLayout(row(self.screens.rail(), content, grow=content))
        self.workspace.changed.connect(self._show_study)
        self.workspace.noticed.connect(self.statusBar().showMessage)
        self.workspace.failed.connect(self._show_error)
        self.workspace.job_started.connect(self._show_job)
        self.resize(1280, 720)
        self._show_study()

    def _show_study(self) -> None:
        study = self.workspace.study
        self.setWindowTitle(f"{study.folder.name} – gazelab" if study else "gazelab")
        self.note.setText(study.note if study else "Make a study, open one, or try the sample.")

    def _show_error(self, message: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "gazelab", message, parent=self)
        box.setTextFormat(self.note.textFormat())
        box.open()

    def _show_job(self, job: Job) -> None:
        bar = QProgressBar(maximum=0)

        def advance(step: Step) -> None:
            bar.setMaximum(step.total)
            bar.setValue(step.done)
            bar.setFormat(f"{step.label}: %v of %m")

        job.stepped.connect(advance)
        for widget in (bar, button("Cancel", job.cancel)):
            self.statusBar().addPermanentWidget(widget)
            job.ended.connect(widget.deleteLater)

    def closeEvent(self, event: QCloseEvent) -> None:
        for job in self.workspace.jobs:
            job.cancel()
        super().closeEvent(event)


def run_window(study: Path | None) -> None:
    window = MainWindow()
    window.show()
    if study:
        window.workspace.open(study)
    QApplication.exec()
