"""Commands that turn recordings into reports and bins."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab_ui.cli.terminal import Output

commands = typer.Typer()


@commands.command()
def report(
    inputs: Annotated[list[Path], typer.Argument(help="Studies, .asc files or Data Viewer fixation reports.")],
    output: Output,
    areas: Annotated[Path | None, typer.Option(help="An .ias file or a table of interest areas.")] = None,
) -> None:
    """Write an interest-area report."""
    from gazelab.formats.table_writer import check_table_path, write_table
    from gazelab.workflows.report import report

    check_table_path(output)
    write_table(report(*inputs, areas=areas), output)


@commands.command("bin")
def bin_command(
    report: Path,
    output: Output,
    reader_column: Annotated[str, typer.Option(help="The column that says who the reader is.")] = "READER",
    include_reread: Annotated[bool, typer.Option("--include-reread", help="Bin reread trials too.")] = False,
) -> None:
    """Add each reader's gaze bins to an interest-area report."""
    from gazelab.formats.table_writer import write_table
    from gazelab.workflows.bins import bin_report

    write_table(bin_report(report, reader_column=reader_column, include_reread=include_reread), output)
