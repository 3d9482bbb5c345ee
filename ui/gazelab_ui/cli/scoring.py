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
Questions = Annotated[Path | None, typer.Option(help="A folder of questions, named <prompt>.txt, to flag copying.")]
GazeReaders = Annotated[str | None, typer.Option(help="Only these readers of the --gaze study, such as S01,S02.")]
GazeFeatures = Annotated[str | None, typer.Option(help="Only these gaze features, of dt,ffd,ir,rc,skip.")]
Target = Annotated[str | None, typer.Option("--target", "--score-column", help="The column of scores to learn.")]
Traits = Annotated[Path | None, typer.Option(help="A table, or a folder of them, with essay ids and the --target.")]
IdColumn = Annotated[str | None, typer.Option(help="The column of essay ids, if it has an unusual name.")]
PromptColumn = Annotated[str | None, typer.Option(help="The column of prompts, if it has an unusual name.")]
TextColumn = Annotated[str | None, typer.Option(help="The column of essay texts, if it has an unusual name.")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on from where this command was stopped.")]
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
    questions: Questions = None,
    gaze_readers: GazeReaders = None,
    gaze_features: GazeFeatures = None,
    target: Target = None,
    traits: Traits = None,
    id_column: IdColumn = None,
    prompt_column: PromptColumn = None,
    text_column: TextColumn = None,
    seed: Seed = 0,
    resume: Resume = False,
) -> None:
    """Train an essay scorer."""
    from gazelab.formats.essays import ColumnMapping
    from gazelab.workflows.corpus import CorpusFiles
    from gazelab.workflows.scoring import train

    files = CorpusFiles(
        essays,
        listed(prompts),
        gaze,
        articles,
        embeddings,
        scales,
        questions,
        listed(gaze_readers),
        listed(gaze_features),
        ColumnMapping(id_column, prompt_column, text_column, target),
        traits,
    )
    with progress_bar() as progress:
        train(files, output, model=model, seed=seed, resume=resume, progress=progress)
    print(f"Saved the model in {output}.")


@commands.command()
def score(model: Path, essays: Path, output: Output) -> None:
    """Score essays with a trained model."""
    from gazelab.formats.table_writer import check_table_path, write_table
    from gazelab.workflows.scoring import score

    check_table_path(output)
    write_table(score(model, essays), output, missing="")
