"""The four screens, and the rail that switches between them."""

from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QToolButton, QWidget

from gazelab_ui.shell.controls import STRETCH, column
from gazelab_ui.shell.libraries import loading_libraries
from gazelab_ui.shell.theme import icon, theme
from gazelab_ui.shell.workspace import Workspace


@dataclass(frozen=True)
class _Screen:
    purpose: str
    widget: str  # imported at the first visit, so that the window opens at once
    needs_study: bool = True


SCREENS = {
    "Study": _Screen("Choose the essays, and how they are shown.", "gazelab_ui.study.screen:StudyScreen"),
    "Record": _Screen("Run a reader's session on the eye tracker.", "gazelab_ui.record.screen:RecordScreen"),
    "Review": _Screen("See where readers looked, and export it.", "gazelab_ui.review.screen:ReviewScreen"),
    "Train": _Screen("Teach a scorer, and score new essays.", "gazelab_ui.train.screen:TrainScreen", False),
}


class Screens(QStackedWidget):
    """`screens["Review"]` is that screen. The welcome page stands in for those that need a study."""

    def __init__(self, workspace: Workspace, welcome: QWidget) -> None:
        super().__init__()
        self._workspace, self._welcome = workspace, welcome
        self._built: dict[str, QWidget] = {}
        self.current = "Study"
        self.switches = {name: self._switch(name, key) for key, name in enumerate(SCREENS, 1)}
        group = QActionGroup(self)
        for switch in self.switches.values():
            group.addAction(switch)
        self.addWidget(welcome)
        workspace.requested.connect(self._show)
        workspace.changed.connect(self._show_current)
        self._show_current()

    def __getitem__(self, name: str) -> QWidget:
        if name not in self._built:
            with loading_libraries():
                self._built[name] = resolve_name(SCREENS[name].widget)(self._workspace)
            self.addWidget(self._built[name])
        return self._built[name]

    def rail(self) -> QFrame:
        rail = QFrame()
        rail.setObjectName("rail")
        buttons = [QToolButton() for _ in self.switches]
        for button, switch in zip(buttons, self.switches.values(), strict=True):
            button.setDefaultAction(switch)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has a shortcut
            button.setIconSize(QSize(24, 24))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        layout = column(*buttons, STRETCH)
        layout.setContentsMargins(6, 10, 7, 10)
        layout.setSpacing(4)
        rail.setLayout(layout)
        return rail

    def _switch(self, name: str, key: int) -> QAction:
        switch = QAction(name, self, checkable=True, iconVisibleInMenu=False)
        switch.setShortcut(f"Ctrl+{key}")
        switch.setToolTip(f"{SCREENS[name].purpose} (Ctrl+{key})")
        switch.triggered.connect(partial(self._workspace.go, name, ""))
        theme.follow(switch, lambda: switch.setIcon(icon(name.lower(), theme.colours.accent)))
        return switch

    def _show(self, name: str, page: str) -> None:
        self.current = name
        self._show_current()
        for tabs in filter(lambda tabs: tabs.isVisibleTo(self), self.findChildren(QTabWidget)):
            titles = [tabs.tabText(index) for index in range(tabs.count())]
            if page in titles:
                tabs.setCurrentIndex(titles.index(page))

    def _show_current(self) -> None:
        self.switches[self.current].setChecked(True)
        usable = self._workspace.study or not SCREENS[self.current].needs_study
        self.setCurrentWidget(self[self.current] if usable else self._welcome)
