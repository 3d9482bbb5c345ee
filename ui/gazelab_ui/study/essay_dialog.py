"""Change one essay's gold score, and what readers see of it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QPlainTextEdit, QWidget

from gazelab.domain.essay import Essay, Scale
from gazelab.domain.study import Study
from gazelab_ui.shell.controls import button, dialog_buttons, form, hint, lay_out, primary_button, row
from gazelab_ui.shell.workspace import Workspace


class EssayDialog(QDialog):
    def __init__(self, workspace: Workspace, parent: QWidget, essay: Essay, scale: Scale, frozen: str = "") -> None:
        """`frozen` is the reason why the text cannot be changed, if there is one."""
        super().__init__(parent)
        self._workspace, self._essay = workspace, essay
        self.setWindowTitle(f"Essay {essay.id}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.score = QComboBox(maxVisibleItems=20)
        self.score.addItem("None", None)
        for point in scale.points.tolist():
            self.score.addItem(f"{point:g}", point)
        if essay.score is not None:
            self.score.setCurrentIndex(1 + round((essay.score - scale.minimum) / scale.step))
        self.text = QPlainTextEdit(essay.displayed_text, readOnly=bool(frozen))
        self.save = primary_button("Save", self._save)
        buttons = dialog_buttons(self, self.save)
        about = f"The text is frozen: {frozen}."
        if not frozen:
            about = "This is the text that readers see. The original is kept beside it."
            buttons.insertWidget(0, button("Restore the original", lambda: self.text.setPlainText(essay.text)))
        self._first_text = self.text.toPlainText()  # Qt turns no-break spaces into plain ones
        lay_out(self, form(("Gold score", row(self.score))), hint(about), self.text, buttons)
        self.resize(700, 480)

    def _save(self) -> None:
        id, text = self._essay.id, self.text.toPlainText()

        def edit(study: Study) -> Study:
            study = study.with_gold_scores({id: self.score.currentData()})
            return study if text == self._first_text else study.with_displayed_text(id, text)

        if self._workspace.edit_study(f"Edit essay {id}", edit):
            self.accept()
