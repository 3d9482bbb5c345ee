from PySide6.QtCore import Qt, QTimer

from gazelab.store.session import read_session
from gazelab.workflows.record import record
from gazelab.workflows.study import new_study
from gazelab_ui.painting.essay_pages import typeset
from gazelab_ui.record.reader_window import ReaderWindow
from gazelab_ui.shell.window import MainWindow


def test_the_window_opens_the_sample_and_says_that_it_is_simulated(qtbot, sample):
    window = MainWindow()
    qtbot.addWidget(window)
    window.workspace.open(sample)
    qtbot.waitUntil(lambda: not window.workspace.jobs, timeout=60_000)
    assert "simulated" in window.note.text()


def test_a_reader_reads_scores_and_justifies_in_the_real_window(qtbot, sample, tmp_path):
    study = new_study(tmp_path / "study", sample / "pool.tsv", prompts=["2"], select=2)
    window = ReaderWindow()
    qtbot.addWidget(window)

    def act():
        if window.page.isVisible():
            qtbot.keyClick(window.page, Qt.Key.Key_Space)
        elif window.save.isVisible():
            window.score.setCurrentText("2")
            qtbot.keyClicks(window.justification, "Clear.")
            window.save.click()
        else:
            window.proceed.click()

    QTimer(window, interval=10, timeout=act).start()
    record(study.folder, "R1", "simulated", typeset, screen=window)
    trials = read_session(study.folder / "sessions/R1").trials
    assert [(trial.score, trial.justification) for trial in trials] == [(2, "Clear.")] * 2
