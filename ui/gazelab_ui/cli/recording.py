"""Commands for the operator."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab.domain.progress import Step
from gazelab_ui.qt import start_qt

commands = typer.Typer()


@commands.command()
def record(
    study: Path,
    reader: Annotated[str, typer.Option(help="A pseudonymous id, such as R01.")],
    tracker: Annotated[str, typer.Option(help="simulated")],
    resume: Annotated[bool, typer.Option("--resume", help="Go on with this reader's session.")] = False,
    unattended: Annotated[bool, typer.Option("--unattended", help="Let the simulated reader answer.")] = False,
) -> None:
    """Run a reader's session."""
    start_qt(needs_screen=not unattended)
    from gazelab.workflows.record import record
    from gazelab_ui.painting.essay_pages import typeset
    from gazelab_ui.record.reader_window import ReaderWindow

    def announce(step: Step) -> None:
        print(f"saved {step.done}/{step.total}", flush=True)

    screen = None if unattended else ReaderWindow()
    record(study, reader, tracker, typeset, screen=screen, resume=resume, progress=announce)
