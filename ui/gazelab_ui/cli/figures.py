"""Commands that draw figures."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab_ui.cli.terminal import Output
from gazelab_ui.qt import start_qt

commands = typer.Typer()


@commands.command()
def heatmap(
    input: Annotated[Path, typer.Argument(help="A study, an interest-area report or a dataset.")],
    output: Output,
    essay: Annotated[str | None, typer.Option(help="The essay's id.")] = None,
    trial: Annotated[int | None, typer.Option(help="The trial's number.")] = None,
    reader: Annotated[str | None, typer.Option(help="One reader. Otherwise the mean of all.")] = None,
    feature: Annotated[str, typer.Option(help="dt, ffd, ir, rc or skip.")] = "dt",
) -> None:
    """Paint an essay's gaze on its words, as PNG, SVG or PDF."""
    start_qt()
    from gazelab.workflows.heatmap import heatmap
    from gazelab_ui.painting.heatmap import write_heatmap

    write_heatmap(heatmap(input, essay=essay, trial=trial, reader=reader, feature=feature), output)
