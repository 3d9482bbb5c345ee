"""Commands that train and apply essay scorers."""

from pathlib import Path
from typing import Annotated

import typer

from gazelab_ui.cli.terminal import Output, Prompts, Scales, listed, progress_bar

commands = typer.Typer()

Essays = Annotated[Path, typer.Option(help="A table of scored essays, or a study.")]
ModelName = Annotated[str | None, typer.Option(help="self-attention or co-attention.")]
GazePath = Annotated[Path | None, typer.Option(help="A dataset or a study, to learn gaze as a second task.")]
Articles = Annotated[Path | None, typer.Option(help="A folder of source articles, named <prompt>.txt.")]
Embeddings = Annotated[Path | None, typer.Option(help="Word vectors: a GloVe or word2vec text file.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")]


@commands.command()
def train(
    essays: Essays,
    output: Output,
    prompts: Prompts = None,
    model: ModelName = None,
    gaze: GazePath = None,
    articles: Articles = None,
    embeddings: Embeddings = None,
    scales: Scales = None,
    seed: Seed = 0,
) -> None:
    """Train an essay scorer."""
    from gazelab.workflows.corpus import CorpusFiles
    from gazelab.workflows.scoring import train

    files = CorpusFiles(essays, listed(prompts), gaze, articles, embeddings, scales)
    with progress_bar() as progress:
        train(files, output, model=model, seed=seed, progress=progress)
    print(f"Saved the model in {output}.")


@commands.command()
def score(model: Path, essays: Path, output: Output) -> None:
    """Score essays with a trained model."""
    from gazelab.formats.table_writer import check_table_path, write_table
    from gazelab.workflows.scoring import score

    check_table_path(output)
    write_table(score(model, essays), output, missing="")
