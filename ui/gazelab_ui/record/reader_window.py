"""The reader's full-screen window."""

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QPixmap
from PySide6.QtWidgets import QComboBox, QLabel, QPlainTextEdit, QStackedWidget, QVBoxLayout, QWidget

from gazelab.domain.errors import Cancelled
from gazelab.domain.essay import Prompt
from gazelab.domain.page import Page, Screen
from gazelab.domain.reader import Answer
from gazelab_ui.shell.controls import button, label


class ReaderWindow(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self._waiting = QEventLoop(self)
        self.message = QPlainTextEdit(readOnly=True)
        self.page = QLabel()
        self.page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.score = QComboBox(placeholderText="Choose a score")
        self.justification = QPlainTextEdit(placeholderText="Why this score?", tabChangesFocus=True)
        self.save = button("Save", self._waiting.quit)
        self.score.currentIndexChanged.connect(lambda index: self.save.setEnabled(index >= 0))
        hint = label("Press the space bar when you have read a page.")
        self.proceed = button("Continue", self._waiting.quit)
        self._briefing = self._add_form(self.message, hint, self.proceed)
        self._question = self._add_form(label("Score this essay."), self.score, self.justification, self.save)
        self.addWidget(self.page)
        self.setStyleSheet("font-size: 22px")
        self.setGeometry(self.screen().geometry())
        self.showFullScreen()

    def _add_form(self, *widgets: QWidget) -> QWidget:
        form = QWidget()
        layout = QVBoxLayout(form)
        layout.setContentsMargins(150, 60, 150, 60)
        for widget in widgets:
            layout.addWidget(widget)
        self.addWidget(form)
        return form

    def geometry_px(self) -> Screen:
        ratio = self.devicePixelRatioF()
        size = self.screen().size() * ratio
        return Screen(size.width(), size.height(), ratio)

    def show_message(self, text: str) -> None:
        self.message.setPlainText(text or "Read each essay, then score it.")
        self.setCurrentWidget(self._briefing)
        self._wait()

    def show_page(self, page: Page) -> None:
        picture = QPixmap()
        picture.loadFromData(page.png)
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.page.setPixmap(picture)
        self.setCurrentWidget(self.page)
        self.page.setFocus()
        self.repaint()

    def wait_for_page_turn(self) -> None:
        self._wait()

    def ask(self, prompt: Prompt, essay_id: str) -> Answer:
        self.score.clear()
        self.score.addItems([f"{point:g}" for point in prompt.scale.points])
        self.save.setEnabled(False)
        self.justification.clear()
        self.setCurrentWidget(self._question)
        self._wait()
        return Answer(float(self.score.currentText()), self.justification.toPlainText())

    def _wait(self) -> None:
        if not self.isVisible() or self._waiting.exec():
            raise Cancelled("The session was stopped. Every finished trial is saved; resume to go on.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.key() == Qt.Key.Key_Space and self.currentWidget() is self.page and not event.isAutoRepeat():
            self._waiting.quit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._waiting.exit(1)
        super().closeEvent(event)
