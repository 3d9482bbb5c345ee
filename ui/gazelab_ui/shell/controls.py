"""Small widgets, layouts and dialogs that every screen uses. No text given to them is ever read as markup."""

import html
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

GAP_PX, MARGIN_PX, CONTROL_PX = 10, 16, 30
_CAPTION_PX = 108  # so that forms which stand above one another line up
STRETCH = None  # in a row or a column: the place that takes up the spare room

Part = QWidget | QLayout | None
W = TypeVar("W", bound=QWidget)
Tone = Literal["note", "good", "warning", "bad"]


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def heading(text: str = "") -> QLabel:
    return label(text, "heading", wrap=False)


def hint(text: str = "") -> QLabel:
    return label(text, "hint")


def named(widget: W, name: str) -> W:
    """For screen readers, where a control has no label of its own."""
    widget.setAccessibleName(name)
    return widget


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so a user's text has to be escaped. This also makes it wrap."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def button(text: str, action: Callable[[], object], role: Literal["", "primary", "link"] = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("role", role)
    made.clicked.connect(lambda: action())
    return made


def primary_button(text: str, action: Callable[[], object]) -> QPushButton:
    """The one thing that a page is for."""
    return button(text, action, "primary")


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], grow: Part) -> None:
    layout.setSpacing(GAP_PX)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))


def row(*parts: Part, grow: Part = None) -> QHBoxLayout:
    """Parts side by side. The spare room goes to `grow`, to STRETCH, or else to the right."""
    layout = QHBoxLayout()
    _fill(layout, parts if grow is not None or STRETCH in parts else (*parts, STRETCH), grow)
    return layout


def column(*parts: Part, grow: Part = None) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, grow)
    return layout


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(GAP_PX)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        caption = label(name, wrap=False)
        caption.setMinimumHeight(CONTROL_PX if name else 0)
        if caption.sizeHint().width() < _CAPTION_PX:
            caption.setMinimumWidth(_CAPTION_PX)
        if isinstance(field, QWidget):
            field.setAccessibleName(field.accessibleName() or name)
        layout.addRow(caption, field)
    return layout


def lay_out(page: QWidget, *parts: Part, grow: Part = None) -> None:
    """Fill a page or a dialog from the top, inside the usual margins."""
    layout = column(*parts, grow=grow)
    layout.setContentsMargins(MARGIN_PX, MARGIN_PX - 4, MARGIN_PX, MARGIN_PX - 4)
    page.setLayout(layout)


def card(*parts: Part, grow: Part = None) -> QFrame:
    made = QFrame()
    made.setProperty("role", "card")
    lay_out(made, *parts, grow=grow)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    """Lets a tall layout fit a small screen."""
    area, content = QScrollArea(widgetResizable=True), QWidget()
    content.setLayout(layout)
    for widget in (area, content):
        widget.setProperty("role", "clear")
    area.setWidget(content)
    return area


class Banner(QFrame):
    """A tinted message, hidden while it has none."""

    def __init__(self, tone: Tone = "note", *actions: QWidget) -> None:
        super().__init__()
        self._label = label()
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self._label, *actions, grow=self._label)
        layout.setContentsMargins(12, 6, 12, 6)
        self.setLayout(layout)
        self.say("", tone)

    def text(self) -> str:
        return self._label.text()

    def say(self, text: str, tone: Tone | None = None) -> None:
        if tone:
            self.setProperty("tone", tone)
            self.style().polish(self)
        self._label.setText(text)
        if not text or self.parentWidget():
            self.setVisible(bool(text))
        else:  # showing it before it has a parent would open it as a window
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, title: str, text: str, *actions: QWidget) -> None:
        super().__init__()
        self.title, self.text = label(title, "title"), hint(text)
        self.text.setFixedWidth(460)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lay_out(self, STRETCH, self.title, row(STRETCH, self.text, STRETCH), row(STRETCH, *actions, STRETCH), STRETCH)


class PathPicker(QWidget):
    """A path to type, or to choose with Browse. `choose` is a function such as `choose_file`."""

    changed = Signal()

    def __init__(self, choose: Callable[[QWidget, str], Path | None], title: str, placeholder: str = "") -> None:
        super().__init__()
        self.edit = named(QLineEdit(placeholderText=placeholder), title)
        self.edit.textChanged.connect(self.changed)
        browse = button("Browse…", lambda: self.set_path(choose(self, title) or self.path))
        self.setLayout(row(self.edit, browse, grow=self.edit))

    @property
    def path(self) -> Path | None:
        text = self.edit.text().strip().strip('"')  # Windows copies a path with quotes around it
        return Path(text).expanduser() if text else None

    def set_path(self, path: Path | None) -> None:
        self.edit.setText(str(path or ""))


def dialog_buttons(dialog: QDialog, accept: QPushButton) -> QHBoxLayout:
    """Cancel, and the button that Enter presses."""
    accept.setDefault(True)
    return row(STRETCH, button("Cancel", dialog.reject), accept)


def confirm(parent: QWidget, question: str, detail: str, verb: str) -> bool:
    """Ask before something that cannot be undone. Enter cancels."""
    box = QMessageBox(QMessageBox.Icon.Warning, "gazelab", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    agree = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def ask_text(
    parent: QWidget, title: str, question: str, verb: str, then: Callable[[str], object], text: str = ""
) -> None:
    """`then` gets the answer, unless the dialog is cancelled."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.setOkButtonText(verb)
    dialog.textValueSelected.connect(then)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
