from gazelab_ui.shell.window import MainWindow


def test_the_window_opens_the_sample_and_says_that_it_is_simulated(qtbot, sample):
    window = MainWindow()
    qtbot.addWidget(window)
    window.workspace.open(sample)
    qtbot.waitUntil(lambda: not window.workspace.jobs, timeout=60_000)
    assert "simulated" in window.note.text()
