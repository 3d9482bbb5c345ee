"""Score essays with a trained model."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from gazelab.domain.columns import PROMPT, ColumnMapping
from gazelab.domain.errors import GazelabError, file_error, listing
from gazelab.domain.essay import Essay
from gazelab.domain.progress import Progress, Step, silent
from gazelab.domain.scorers import FLAG_MEANINGS, NEW_PROMPT, Basis, Flag
from gazelab.formats.essays import find_columns, read_essay_parts
from gazelab.formats.tables.writer import check_table_path, write_table
from gazelab.scoring.calibration import COVERAGE
from gazelab.scoring.model import Model
from gazelab.workflows.train.corpus import load_essays
from gazelab.workflows.train.model_summary import ModelSummary, summarise
from gazelab.workflows.train.open_model import OpenModel

log = logging.getLogger(__name__)

_ESSAYS_PER_STEP, _ENCODED_PER_STEP = 500, 32
_BASES = {
    Basis.HELD_OUT: "were in the model's training, so they have their held-out score: the one that it gave them "
    "without seeing their marks.",
    Basis.TRAINED_ON: "were in the network's training, so their scores are closer to their marks than a new essay's "
    "would be. Evaluate the model to get held-out scores for them.",
    Basis.NEW_PROMPT: "are of a new prompt, which the model had no essay of. Their topic is not checked, and their "
    "intervals allow for what held-out prompts showed.",
}


@dataclass(frozen=True, eq=False)
class Scores:
    table: pd.DataFrame  # as `Model.score` gives it, but with no column `basis` if every score is an ordinary one
    warnings: tuple[str, ...]
    essays: tuple[Essay, ...] = ()  # one for each row, if they were kept

    @property
    def targets(self) -> list[str]:
        """Their names, if there are several."""
        return [column.removeprefix("raw_") for column in self.table if column.startswith("raw_")]

    def remarks(self, row: int) -> str:
        """Why a person should read the essay in this row; empty for most."""
        reasons = [FLAG_MEANINGS[Flag(flag)] for flag in self.table["flags"][row].split()]
        return f"A person should read this essay: it {', and '.join(reasons)}." if reasons else ""

    def criteria(self, row: int) -> pd.DataFrame:
        """Columns `target`, `score`, `low` and `high` of the essay in this row. With one target there are no rows."""
        cells = self.table.iloc[row]
        rows = [
            (name, cells.get(f"mark_{name}", cells[f"score_{name}"]), cells[f"low_{name}"], cells[f"high_{name}"])
            for name in self.targets
            if pd.notna(cells[f"score_{name}"])
        ]
        return pd.DataFrame(rows, columns=["target", "score", "low", "high"])

    def save(self, path: Path) -> None:
        write_table(self.table, path, missing="")


def score(
    folder: Path,
    essays: Path,
    *,
    output: Path | None = None,
    prompts: Sequence[str] | None = None,
    columns: ColumnMapping | None = None,
    encoder: str | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Open a model, score a file or a study, say what a user should know, and save the table if asked to."""
    if output:
        check_table_path(output)
    model = OpenModel(folder, encoder)
    for note in model.call(summarise).notes:
        log.info(note)
    scores = score_file(model, essays, prompts=prompts, columns=columns, progress=progress)
    log.info(
        "The interval from low to high should hold a person's score for %.0f%% of unflagged essays.", 100 * COVERAGE
    )
    for warning in scores.warnings:
        log.warning(warning)
    if output:
        scores.save(output)
    return scores.table


def score_text(model: OpenModel, text: str, prompt_id: str) -> Scores:
    essay = Essay("pasted", prompt_id, text)
    return _scores([model.call(Model.score, [essay])], [essay])


def score_file(
    model: OpenModel,
    path: Path,
    *,
    prompts: Sequence[str] | None = None,
    columns: ColumnMapping | None = None,
    assumed_prompt: str = "",
    keep_essays: bool = False,
    progress: Progress = silent,
) -> Scores:
    """The essays of a study, or of a file, which is read a part at a time.

    A file that names no prompts is taken to be of `assumed_prompt`, or else of the model's only one, or
    of a new one if the model pools prompts.
    """
    summary = model.call(summarise)
    parts = [load_essays(path)] if path.is_dir() else _file_parts(path, columns, summary, assumed_prompt)
    tables: list[pd.DataFrame] = []
    kept: list[Essay] = []
    for essays in _in_steps(parts, prompts, _ENCODED_PER_STEP if summary.has_encoder else _ESSAYS_PER_STEP):
        progress(Step(f"Scored {sum(map(len, tables)):,} essays", 0, 0))
        try:
            tables.append(model.call(Model.score, essays))
        except GazelabError as error:
            is_new = any(essay.prompt_id not in summary.prompt_ids for essay in essays)
            advice = " `gazelab rank` can still rank the essays of a new prompt." if is_new and summary.ranks else ""
            raise file_error(path, f"{error}{advice}") from error
        if keep_essays:
            kept += essays
    if absent := [id for id in prompts or () if not any((table["essay_set"] == id).any() for table in tables)]:
        raise file_error(path, f"there is no essay of prompt {', '.join(absent)}.")
    return _scores(tables or [model.call(Model.score, [])], kept)


def _file_parts(
    path: Path, columns: ColumnMapping | None, model: ModelSummary, assumed_prompt: str
) -> Iterator[list[Essay]]:
    names_prompts = bool(find_columns(path, columns).mapping.prompt)
    if model.pooled:
        assumed_prompt = assumed_prompt or NEW_PROMPT
    if not (names_prompts or assumed_prompt) and len(model.prompt_ids) > 1:
        known = listing(sorted(model.prompt_ids), 20)
        cause = f"it does not say which prompt each essay is of, and the model knows {known}."
        raise file_error(path, f"{cause} Add a column {PROMPT.name}, or name yours with --prompt-column.")
    for part in read_essay_parts(path, columns):
        yield part if names_prompts else [replace(e, prompt_id=assumed_prompt or model.prompt_ids[0]) for e in part]


def _in_steps(parts: Iterable[list[Essay]], prompts: Sequence[str] | None, size: int) -> Iterator[list[Essay]]:
    """The essays of the chosen prompts, few enough at a time for progress to show and Stop to be heard."""
    for part in parts:
        chosen = [essay for essay in part if not prompts or essay.prompt_id in prompts]
        for start in range(0, len(chosen), size):
            yield chosen[start : start + size]


def _scores(tables: Sequence[pd.DataFrame], essays: Sequence[Essay]) -> Scores:
    table = pd.concat(tables, ignore_index=True)
    counts = {"are flagged for a person to read: see the column flags.": (table["flags"] != "").sum()}
    counts |= {words: (table["basis"] == basis.value).sum() for basis, words in _BASES.items()}
    warnings = tuple(f"{count} of {len(table)} essays {words}" for words, count in counts.items() if count)
    return Scores(table if (table["basis"] != "").any() else table.drop(columns="basis"), warnings, tuple(essays))
