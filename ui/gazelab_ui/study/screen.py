"""Design a study."""

from PySide6.QtWidgets import QTabWidget

from gazelab_ui.shell.workspace import Workspace
from gazelab_ui.study.essays_page import EssaysPage
from gazelab_ui.study.placeholders_page import PlaceholdersPage
from gazelab_ui.study.prompts_page import PromptsPage
from gazelab_ui.study.sessions_page import SessionsPage
from gazelab_ui.study.settings_page import SettingsPage


class StudyScreen(QTabWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.essays = EssaysPage(workspace)
        self.prompts = PromptsPage(workspace)
        self.placeholders = PlaceholdersPage(workspace)
        self.settings = SettingsPage(workspace)
        self.sessions = SessionsPage(workspace)
        self.addTab(self.essays, "Essays")
        self.addTab(self.prompts, "Prompts")
        self.addTab(self.placeholders, "Placeholders")
        self.addTab(self.settings, "Settings")
        self.addTab(self.sessions, "Sessions")
