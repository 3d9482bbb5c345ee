"""What the window remembers from one run to the next."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

from gazelab.store.study import is_study
from gazelab_ui.shell.theme import MODES

_RECENT_STUDIES = 8


class Preferences:
    def __init__(self) -> None:
        path = platformdirs.user_config_path("gazelab", appauthor=False) / "window.ini"
        self._saved = QSettings(str(path), QSettings.Format.IniFormat)

    @property
    def theme(self) -> str:
        mode = str(self._saved.value("theme"))
        return mode if mode in MODES else "system"

    @theme.setter
    def theme(self, mode: str) -> None:
        self._saved.setValue("theme", mode)

    @property
    def geometry(self) -> QByteArray:
        saved = self._saved.value("geometry")
        return saved if isinstance(saved, QByteArray) else QByteArray()

    @geometry.setter
    def geometry(self, saved: QByteArray) -> None:
        self._saved.setValue("geometry", saved)

    @property
    def last_folder(self) -> Path:
        """Where the last file dialog ended."""
        return Path(str(self._saved.value("folder", "")))

    @last_folder.setter
    def last_folder(self, folder: Path) -> None:
        self._saved.setValue("folder", str(folder))

    @property
    def recent_studies(self) -> list[Path]:
        """Newest first. One on a drive that is unplugged comes back with the drive."""
        return [folder for folder in self._remembered() if _reachable(folder)]

    def remember(self, study: Path) -> None:
        folders = list(dict.fromkeys([study, *self._remembered()]))[:_RECENT_STUDIES]
        self._saved.setValue("recent", "\n".join(map(str, folders)))

    def _remembered(self) -> list[Path]:
        return [Path(line) for line in str(self._saved.value("recent", "")).splitlines()]


def _reachable(folder: Path) -> bool:
    try:
        return is_study(folder)
    except OSError:
        return False
