"""Commands that make a study and take data out of it."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab_ui.cli.terminal import Output, Prompts, Scales, listed

commands = typer.Typer()


@commands.command()
def new(
    study: Path,
    essays: Annotated[Path, typer.Option(help="A table of essays.")],
    prompts: Prompts = None,
    select: Annotated[int | None, typer.Option(min=1, help="Essays a prompt, chosen as in the paper.")] = None,
    scales: Scales = None,
) -> None:
    """Make a study from an essay file."""
    from gazelab.workflows.study import new_study

    made = new_study(study, essays, prompts=listed(prompts), select=select, scales=scales)
    print(f"Made {study} with {len(made.essays)} essays to read.")


@commands.command()
def export(
    study: Path,
    output: Output,
    readers: Annotated[str | None, typer.Option(help="Only these readers, such as R01,R02.")] = None,
) -> None:
    """Export a study's binned gaze as a dataset."""
    from gazelab.workflows.dataset import export_dataset

    export_dataset(study, output, readers=listed(readers))
