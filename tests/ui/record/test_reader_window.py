from PySide6.QtGui import QGuiApplication, QImage

from gazelab.domain.page import Page
from gazelab.domain.scenes import CameraImage, Decision, Notice, Target
from tests.ui.record.robot import Robot, study_to_record


def pixels(picture):
    return picture.toImage().convertToFormat(QImage.Format.Format_RGB32)


class Watcher(Robot):
    """Looks at the monitor itself: `QWidget.grab` paints afresh, and so shows even what the reader never saw."""

    def __init__(self):
        super().__init__()
        self.checked = []

    def show(self, scene):
        super().show(scene)
        if isinstance(scene, Page | Target | CameraImage | Notice | Decision):
            on_monitor = pixels(QGuiApplication.primaryScreen().grabWindow(self.reader.winId()))
            assert on_monitor == pixels(self.reader.grab()), f"a {type(scene).__name__} was not on the monitor"
            self.checked.append(scene)


def test_every_target_and_page_is_on_the_readers_monitor_when_its_onset_is_timed(tmp_path):
    watcher = Watcher()
    watcher.run(study_to_record(tmp_path / "study", text="Otters eat urchins. " * 100))
    assert len({scene.number for scene in watcher.checked if isinstance(scene, Page)}) > 1
    assert len({scene for scene in watcher.checked if isinstance(scene, Target)}) > 1
