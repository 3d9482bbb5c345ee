import subprocess
import sys

LOADED_BY_HELP = """
import sys
from gazelab_ui.cli import main
try:
    main(["--help"])
finally:
    print(*sys.modules, file=sys.stderr)
"""


def test_help_lists_the_commands_and_loads_nothing_heavy():
    result = subprocess.run([sys.executable, "-c", LOADED_BY_HELP], capture_output=True, text=True, check=True)
    assert {"record", "report", "heatmap", "train"} <= set(result.stdout.split())
    assert not {"torch", "PySide6", "pandas", "numpy"} & set(result.stderr.split())


def test_the_window_says_so_when_there_is_no_screen(gazelab, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no screen" in gazelab("app", status=2).stderr
