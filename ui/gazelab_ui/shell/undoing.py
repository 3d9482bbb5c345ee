"""Let the keys for Undo and Redo reach the study, wherever the focus is."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget


class UndoPastFields(QObject):
    """A text field takes Ctrl+Z for itself, even when it has nothing to undo. This passes the key on then."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit) and new.window() is self._window:
            new.installEventFilter(self)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(field, QLineEdit):
            return False
        keys = {
            QKeySequence.StandardKey.Undo: field.isUndoAvailable(),
            QKeySequence.StandardKey.Redo: field.isRedoAvailable(),
        }
        return isinstance(event, QKeyEvent) and any(event.matches(key) and not own for key, own in keys.items())
