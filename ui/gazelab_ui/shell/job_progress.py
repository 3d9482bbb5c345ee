"""A running job in the status bar."""

from PySide6.QtWidgets import QProgressBar, QWidget

from gazelab.domain.progress import Step
from gazelab_ui.shell.controls import button, label, named, row, shortened
from gazelab_ui.shell.jobs import Job

_BAR_STEPS, _LABEL_CHARACTERS = 1000, 48


class JobProgress(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self.title = label(shortened(job.title, _LABEL_CHARACTERS), wrap=False)
        self.bar = named(QProgressBar(maximum=0, textVisible=False), job.title)
        self.bar.setFixedSize(140, 10)
        self.cancel = button("Cancel", self._cancel, "link")
        self.setLayout(row(self.title, self.bar, self.cancel, grow=self.title))
        job.stepped.connect(self._advance)
        job.ended.connect(self.deleteLater)

    def _advance(self, step: Step) -> None:
        self.bar.setMaximum(_BAR_STEPS if step.total else 0)
        self.bar.setValue(_BAR_STEPS * step.done // max(1, step.total))
        if self.cancel.isEnabled():
            self.title.setText(shortened(step.label, _LABEL_CHARACTERS))

    def _cancel(self) -> None:
        self._job.cancel()
        self.cancel.setEnabled(False)
        self.title.setText("Stopping…")
