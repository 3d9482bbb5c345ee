import threading

from gazelab.store.study import open_study
from gazelab_ui.shell.workspace import Workspace
from tests.studies.five_essays import five_essay_study


def test_a_slow_edit_that_is_cancelled_changes_nothing(qtbot, tmp_path):
    study, workspace, go = five_essay_study(tmp_path / "study"), Workspace(), threading.Event()
    workspace.open(study.folder)
    workspace.edit_study_slowly("Add", lambda own: go.wait() and own.with_choice(add=["e"]))
    workspace.jobs[0].cancel()
    go.set()
    qtbot.waitUntil(lambda: not workspace.jobs, timeout=60_000)
    assert open_study(study.folder) == workspace.study == study


def test_a_slow_edit_never_lands_in_a_study_that_was_opened_meanwhile(qtbot, tmp_path):
    first, second, workspace = five_essay_study(tmp_path / "first"), five_essay_study(tmp_path / "second"), Workspace()
    workspace.open(first.folder)
    workspace.edit_study_slowly("Add", lambda own: own.with_choice(add=["e"]))
    with qtbot.waitSignal(workspace.warned, timeout=60_000):
        workspace.open(second.folder)
    assert (open_study(first.folder), open_study(second.folder)) == (first, second)
