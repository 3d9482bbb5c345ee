"""Start Qt, with a screen or without one."""

import os
import sys

from gazelab.domain.errors import GazelabError


def has_screen() -> bool:
    named = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in named)


def start_qt(needs_screen: bool = False) -> None:
    if needs_screen and not has_screen():
        raise GazelabError("There is no screen to open a window on. `gazelab --help` lists what works without one.")
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise GazelabError(f"Qt cannot start: {error}. Install that system library, and try again.") from error
    if QApplication.instance() is None:
        # Only on Linux does offscreen Qt see the system's fonts; elsewhere there is always a screen.
        offscreen = not needs_screen and sys.platform == "linux"
        QApplication(["gazelab", *(["-platform", "offscreen"] if offscreen else [])])
        QApplication.setApplicationName("gazelab")
        QApplication.setOrganizationName("gazelab")
