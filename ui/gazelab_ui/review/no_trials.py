"""What the review pages say before anything has been read."""

from PySide6.QtWidgets import QWidget

from gazelab_ui.shell.commands import Commands
from gazelab_ui.shell.controls import EmptyState, button, primary_button
from gazelab_ui.shell.workspace import Workspace


def no_trials(workspace: Workspace, parent: QWidget) -> EmptyState:
    return EmptyState(
        "No trials yet",
        "Record a reader, or import recordings or reports that were made elsewhere.",
        primary_button("Record a reader", lambda: workspace.go("Record")),
        button("Import recordings…", Commands(parent, workspace).import_recordings),
    )
