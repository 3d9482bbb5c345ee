"""What the reader sees between essays: texts to consult, and the score form."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QComboBox, QPlainTextEdit, QPushButton, QTabWidget, QWidget

from gazelab.domain.intents import Draft, Turn
from gazelab.domain.reader import Answer
from gazelab.domain.scenes import Briefing, Question, Sections
from gazelab_ui.shell.controls import button, column, label, row

_MOST_BUTTONS = 13  # a longer scale is chosen from a list


class _Texts(QTabWidget):
    """It takes no keys, so the space bar always reaches the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sections: Sections = ()

    def show_sections(self, sections: Sections) -> None:
        self.setVisible(bool(sections))
        if sections == self.sections:
            return  # the reader keeps their place when a break runs out
        self.sections = sections
        while old := self.widget(0):
            self.removeTab(0)
            old.deleteLater()
        for title, text in sections:
            page = QPlainTextEdit(text, readOnly=True)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.addTab(page, title)


class BriefingForm(QWidget):
    intended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.texts, self.hint = _Texts(), label()
        self.proceed = button("Continue", lambda: self.intended.emit(Turn.NEXT))
        self.proceed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.texts, row(self.hint, self.proceed, grow=self.hint), grow=self.texts))

    def show_briefing(self, briefing: Briefing) -> None:
        self.texts.show_sections(briefing.sections)
        self.proceed.setEnabled(briefing.ready)
        others = "Click a title above to see each page. " * (len(briefing.sections) > 1)
        self.hint.setText(f"{others}Press the space bar when you are ready." if briefing.ready else "Rest your eyes.")


class ScoreForm(QWidget):
    intended = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._question: Question | None = None
        self.texts = _Texts()
        self.scores = QComboBox(placeholderText="Choose", maxVisibleItems=15)
        self.scores.setAccessibleName("Score")
        self.score_buttons = QButtonGroup(self)
        for index in range(_MOST_BUTTONS):
            own = QPushButton()
            own.setObjectName("score")
            own.setCheckable(True)
            self.score_buttons.addButton(own, index)
        self._why = label()
        self.justification = QPlainTextEdit(tabChangesFocus=True)
        self.justification.setAccessibleName("Justification")
        self.save = button("Save", self._submit)
        self.advice = label()
        scale = row(label("Your score", wrap=False), self.scores, *self.score_buttons.buttons())
        layout = column(self.texts, scale, self._why, self.justification, row(self.advice, self.save, grow=self.advice))
        layout.setStretchFactor(self.texts, 2)
        layout.setStretchFactor(self.justification, 1)
        self.setLayout(layout)
        self.score_buttons.idToggled.connect(lambda: self.scores.setCurrentIndex(self.score_buttons.checkedId()))
        self.scores.currentIndexChanged.connect(self._edited)
        self.justification.textChanged.connect(self._edited)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):  # the second is the keypad's
            QShortcut(QKeySequence(keys), self, self.save.click)

    def show_question(self, question: Question) -> None:
        self._question = None  # filling the form in is no edit of the reader's
        reminder = (("The essay you read", question.essay_text),) * bool(question.essay_text)
        rubric_first = sorted(question.sections, key=lambda section: section[0] != "Rubric")
        self.texts.show_sections((*reminder, *rubric_first))
        points = question.scale.points.tolist()
        self.scores.clear()
        for point in points:
            self.scores.addItem(f"{point:g}", point)
        chosen = points.index(question.draft.score) if question.draft.score in points else -1
        self.scores.setVisible(len(points) > _MOST_BUTTONS)
        self.score_buttons.setExclusive(False)
        for index, own in enumerate(self.score_buttons.buttons()):
            own.setVisible(index < len(points) <= _MOST_BUTTONS)
            own.setText(self.scores.itemText(index))
            own.setChecked(index == chosen)
        self.score_buttons.setExclusive(True)
        self.scores.setCurrentIndex(chosen)
        self._why.setText("Why this score?" + " (optional)" * (question.justification == "optional"))
        self.justification.setPlainText(question.draft.justification)
        self.justification.moveCursor(self.justification.textCursor().MoveOperation.End)
        for part in (self._why, self.justification):
            part.setVisible(question.justification != "none")
        self.justification.setFocus()
        self._question = question
        self._offer_saving(question)

    def _offer_saving(self, question: Question) -> None:
        answer = self._answer()
        lack = "Choose a score." if answer.score is None else "Say why you gave that score."
        self.save.setEnabled(question.accepts(answer))
        self.advice.setText("Press Ctrl+Enter to save." if question.accepts(answer) else lack)

    def _answer(self) -> Answer:
        return Answer(self.scores.currentData(), self.justification.toPlainText())

    def _edited(self) -> None:
        if self._question:
            self._offer_saving(self._question)
            self.intended.emit(Draft(self._answer()))

    def _submit(self) -> None:
        self.intended.emit(self._answer())
