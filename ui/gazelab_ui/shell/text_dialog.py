"""A dialog that shows a text too long for a message box."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from gazelab_ui.shell.controls import STRETCH, lay_out, primary_button, row


class TextDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(text, readOnly=True, tabStopDistance=130)
        lay_out(self, self.text, row(STRETCH, primary_button("Close", self.accept)))
        self.resize(680, 520)
