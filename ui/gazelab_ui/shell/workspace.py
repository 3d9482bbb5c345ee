"""What the screens share: the open study, and a way to run jobs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from gazelab.domain.errors import GazelabError, describe
from gazelab.domain.study import Study
from gazelab.store.study import open_study
from gazelab_ui.shell.jobs import Job, Work


class Workspace(QObject):
    changed = Signal()  # another study was opened, or this one's files changed
    job_started = Signal(object)  # Job
    noticed = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study: Study | None = None
        self.jobs: list[Job] = []

    def open(self, folder: Path) -> None:
        try:
            self.study = open_study(folder)
        except (GazelabError, OSError) as error:
            self.failed.emit(describe(error))
        else:
            self.changed.emit()

    def reload(self) -> None:
        if self.study:
            self.open(self.study.folder)

    def run(
        self, title: str, work: Work, then: Callable[[Any], object] | None = None, own_process: bool = False
    ) -> Job:
        """Start `work(progress=...)`. The window shows its progress, notices and errors; `then` gets its result."""
        job = Job(title, work, own_process, self)
        job.noticed.connect(self.noticed)
        job.failed.connect(self.failed)
        if then:
            job.succeeded.connect(then)
        job.ended.connect(lambda: self.jobs.remove(job))
        job.ended.connect(job.deleteLater)
        self.jobs.append(job)
        self.job_started.emit(job)
        job.start()
        return job
