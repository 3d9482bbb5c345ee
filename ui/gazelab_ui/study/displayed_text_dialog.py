"""Change what readers see of one essay."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from gazelab.domain.essay import Essay
from gazelab_ui.shell.controls import button, dialog_buttons, hint, lay_out, primary_button
from gazelab_ui.shell.workspace import Workspace


class DisplayedTextDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget, essay: Essay) -> None:
        super().__init__(parent)
        self._workspace, self._id = workspace, essay.id
        self.setWindowTitle(f"Essay {essay.id}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(essay.displayed_text)
        self.save = primary_button("Save", self._save)
        buttons = dialog_buttons(self, self.save)
        buttons.insertWidget(0, button("Restore the original", lambda: self.text.setPlainText(essay.text)))
        lay_out(self, hint("This is the text that readers see. The original is kept beside it."), self.text, buttons)
        self.resize(700, 460)

    def _save(self) -> None:
        text = self.text.toPlainText()
        if self._workspace.edit_study(f"Edit essay {self._id}", lambda s: s.with_displayed_text(self._id, text)):
            self.accept()
