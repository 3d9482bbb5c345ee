"""What commands share: options, notices and progress."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from gazelab.domain.damage import REPAIR_ADVICE
from gazelab.domain.progress import Progress, Step, silent

Output = Annotated[Path, typer.Option("--output", "-o", help="Where to write the result.")]
Prompts = Annotated[str | None, typer.Option(help="Only these prompts, such as 3,4.")]
Scales = Annotated[Path | None, typer.Option(help="A table of essay_set, min, max, step. Otherwise inferred.")]
IdColumn = Annotated[str | None, typer.Option(help="The column of essay ids, if it has an unusual name.")]
PromptColumn = Annotated[str | None, typer.Option(help="The column of prompts, if it has an unusual name.")]
TextColumn = Annotated[str | None, typer.Option(help="The column of essay texts, if it has an unusual name.")]


def listed(text: str | None) -> list[str] | None:
    """The items of an option such as `--prompts 3,4`."""
    return [item.strip() for item in text.split(",") if item.strip()] if text else None


class _ToStderr(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        """A command may open a file several times, and says each thing about it once."""
        message = record.getMessage()
        repeated = message in self.said
        if REPAIR_ADVICE in message or record.name.startswith("gazelab.formats."):
            self.said.add(message)
        return not repeated

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


_HANDLER = _ToStderr()


def show_notices() -> None:
    _HANDLER.said.clear()
    logging.getLogger("gazelab").addHandler(_HANDLER)
    logging.getLogger("gazelab").setLevel(logging.INFO)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr, when a person is watching it."""
    if not sys.stderr.isatty():
        yield silent
        return
    import rich.console
    import rich.markup
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def update(step: Step) -> None:
            bar.update(task, description=rich.markup.escape(step.label), completed=step.done, total=step.total)

        yield update
