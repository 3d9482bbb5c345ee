from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from gazelab.domain.page import Page
from gazelab.domain.scenes import Briefing, CameraImage, Decision, Notice, Question, Target
from tests.ui.record.robot import Key, Robot, study_to_record


def pixels(picture):
    return picture.toImage().convertToFormat(QImage.Format.Format_RGB32)


class Watcher(Robot):
    """Looks at the monitor itself: `QWidget.grab` paints afresh, and so shows even what the reader never saw."""

    def __init__(self, *steps):
        super().__init__(*steps)
        self.checked = []

    def show(self, scene):
        super().show(scene)
        if isinstance(scene, Page | Target | CameraImage | Notice | Decision):
            on_monitor = pixels(QGuiApplication.primaryScreen().grabWindow(self.reader.winId()))
            assert on_monitor == pixels(self.reader.grab()), f"a {type(scene).__name__} was not on the monitor"
            self.checked.append(scene)


def test_every_target_and_page_is_on_the_readers_monitor_when_its_onset_is_timed(tmp_path):
    def show_targets(robot):  # the instant tracker does not stop to show its own
        briefing = robot.scene
        for scene in (Target((200, 200)), Target((400, 300)), briefing):
            robot.show(scene)

    watcher = Watcher((Briefing, show_targets))
    watcher.run(study_to_record(tmp_path / "study", text="Otters eat urchins. " * 100))
    assert len({scene.number for scene in watcher.checked if isinstance(scene, Page)}) > 1
    assert len({scene for scene in watcher.checked if isinstance(scene, Target)}) > 1


def test_the_score_form_says_what_it_lacks_and_saves_from_the_keypad(tmp_path):
    def score(robot):
        form = robot.reader.question
        assert form.advice.text() == "Choose a score."
        robot.answer(1, "", save=False)
        assert form.advice.text() == "Say why you gave that score."
        robot.answer(1, "Thin.", save=False)
        assert form.advice.text() == "Press Ctrl+Enter to save."
        robot.breathe()
        held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.KeypadModifier
        QTest.keyClick(form.justification, Key.Key_Enter, held)

    (trial,) = Robot((Question, score)).run(study_to_record(tmp_path / "study")).trials
    assert (trial.score, trial.justification) == (1, "Thin.")
