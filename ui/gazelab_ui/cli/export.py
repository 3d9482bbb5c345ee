"""Commands that take data out of a study."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab_ui.cli.terminal import Output, listed

commands = typer.Typer()


@commands.command()
def export(
    study: Path,
    output: Output,
    readers: Annotated[str | None, typer.Option(help="Only these readers, such as R01,R02.")] = None,
) -> None:
    """Export a study's binned gaze as a dataset."""
    from gazelab.workflows.dataset import export_dataset

    export_dataset(study, output, readers=listed(readers))
