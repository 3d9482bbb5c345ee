"""Commands that make a study."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab_ui.cli.terminal import Prompts, Scales, listed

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
