from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QCheckBox, QPushButton

from gazelab.domain.reader import Profile
from gazelab.domain.scenes import Briefing
from gazelab.domain.settings import SessionSettings
from gazelab_ui.record import session_windows
from gazelab_ui.record.profile_form import ask_profile
from tests.ui.record.robot import STOP, Key, Robot, press, study_to_record


def test_the_command_opens_the_windows_and_a_stop_is_no_error(gazelab, tmp_path, monkeypatch):
    command = "record", study_to_record(tmp_path / "study"), "--reader", "R1", "--tracker", "mouse"
    assert "no screen 9" in gazelab(*command, "--screen", 9, status=2).stderr
    monkeypatch.setattr(
        session_windows, "SessionWindows", lambda number: Robot((Briefing, press(Key.Key_Escape)), STOP)
    )
    assert "0 of 1 essays are saved. Resume" in gazelab(*command).stderr


def test_the_profile_dialog_waits_for_consent_and_keeps_what_was_given():
    def consent():
        dialog = QApplication.activeModalWidget()
        (start,) = (own for own in dialog.findChildren(QPushButton) if own.isDefault())
        enabled.append(start.isEnabled())
        dialog.findChild(QCheckBox).click()
        start.click()

    enabled, fields = [], (("age", "34"),)
    QTimer.singleShot(0, consent)
    assert ask_profile("R1", SessionSettings(), Profile(False, "Tamil", "left", fields)) == Profile(
        True, "Tamil", "left", fields
    )
    assert enabled == [False]
