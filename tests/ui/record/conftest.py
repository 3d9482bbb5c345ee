import subprocess

import pytest

from gazelab_ui.record import session_windows


@pytest.fixture(autouse=True)
def quick_fingers(qapp, monkeypatch):
    monkeypatch.setattr(session_windows, "SHORTEST_PAGE_S", 0)


@pytest.fixture
def tracker_processes(monkeypatch):
    """The processes that the session starts, so that a test can harm those and no others."""
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    yield started
    assert all(process.poll() is not None for process in started)
