"""The command that adds spans to a study, and writes them out."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab.domain.errors import counted, require
from gazelab.domain.exports import SpanTable
from gazelab_ui.cli.terminal import listed

commands = typer.Typer()


@commands.command()
def annotate(
    study: Path,
    file: Annotated[Path | None, typer.Argument(help="A table of ESSAY_ID, FIRST_IA_ID, LAST_IA_ID and LABEL.")] = None,
    annotator: Annotated[str, typer.Option(help="Who made the spans, where the table has no ANNOTATOR.")] = "",
    labels: Annotated[str | None, typer.Option(help="The study's list of labels, such as error,thesis.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to write a table.")] = None,
    table: Annotated[
        SpanTable, typer.Option(help="The spans, the annotators' agreement, or the overlap with readers' highlights.")
    ] = SpanTable.SPANS,
) -> None:
    """Add labelled spans of words to a study's essays, or write them out."""
    from gazelab.store.study import open_study
    from gazelab.workflows.export.files import check_destination, save_table
    from gazelab.workflows.review.annotate import changed_labels, imported_spans, table_to_save

    require(bool(file or labels or output), "Give a table of spans, --labels or -o.")
    if output:
        check_destination(output, table=True)
    opened = open_study(study)
    if labels:
        changed_labels(opened, listed(labels) or ()).apply(opened)
    if file:
        change = imported_spans(opened, file, annotator)
        change.apply(opened)
        print(f"Added {counted(len(change.added), 'span')}.")
    if output:
        save_table(table_to_save(opened, table), output)
