"""Cross-validate a model, and write its predictions and a report."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gazelab.domain.errors import file_error, require
from gazelab.domain.progress import Progress, silent
from gazelab.domain.scorers import POOL, prompt_title
from gazelab.domain.version import versions
from gazelab.experiments.assessment import Assessment
from gazelab.experiments.cross_validation import CrossValidation
from gazelab.experiments.evaluation import Evaluation
from gazelab.experiments.evaluation_report import report_html
from gazelab.experiments.jobs import LocalCores
from gazelab.formats.atomic import write_text
from gazelab.formats.essay_details import EssayDetails, read_details
from gazelab.formats.tables.writer import staged_table
from gazelab.formats.text import read_text
from gazelab.scoring.plan import TrainingPlan
from gazelab.scoring.splits import FOLDS, make_prompt_folds
from gazelab.scoring.target import SCORE_COLUMNS
from gazelab.store.overwriting import check_output
from gazelab.workflows.train.corpus import CorpusFiles
from gazelab.workflows.train.folds import load_folds
from gazelab.workflows.train.training import plan_training

log = logging.getLogger(__name__)

PREDICTIONS_FILE, METRICS_FILE, REPORT_FILE = "predictions.csv", "metrics.csv", "report.html"
_FEWEST_ESSAYS = 2 * FOLDS
_MAX_REPORT_BYTES = 50_000_000


@dataclass(frozen=True)
class EvaluationOptions:
    model: str | None = None  # chosen to suit the data by default
    folds: Path | None = None  # dealt from the essays by default
    seed: int = 0
    raters: Sequence[str] = ()  # two columns of the essay file; found by their usual names by default
    subgroups: Sequence[str] = ()
    test_folds: Sequence[int] = ()  # all of them by default
    workers: int | None = None  # folds at a time; one for each core by default


def evaluate(
    files: CorpusFiles,
    folder: Path,
    options: EvaluationOptions | None = None,
    *,
    progress: Progress = silent,
) -> str:
    """Give the result in words. Finished runs are kept in `folder/jobs`, so a stopped evaluation goes on."""
    options = options or EvaluationOptions()
    if folder.exists() and not folder.is_dir():
        raise file_error(folder, "this is a file. Give a folder for the results.")
    for name in (PREDICTIONS_FILE, METRICS_FILE):
        check_output(folder / name, filter(None, (files.essays, files.gaze, files.scales, files.traits, options.folds)))
    plan = plan_training(files, options.model, options.seed, _FEWEST_ESSAYS, progress)
    details = _load_details(files, options, plan)
    folds = load_folds(plan.essays, options.folds, options.seed)
    validation = CrossValidation(plan, folds, options.folds is not None, options.test_folds)
    run = partial(
        CrossValidation.predict, folder=folder / "jobs", executor=LocalCores(options.workers), progress=progress
    )
    systems = run(validation)
    assessment = Assessment(plan.kind.name, _evaluations(plan, systems, details))
    if by_prompts := _with_prompts_held_out(validation):
        assessment = replace(assessment, new_prompts=_evaluations(plan, run(by_prompts), details))
    html = report_html(assessment, plan.remarks, list(_method(files, options, validation)))
    with (
        staged_table(_predictions(plan, systems), folder / PREDICTIONS_FILE, missing=""),
        staged_table(assessment.metrics().round(5), folder / METRICS_FILE, missing=""),
    ):
        write_text(folder / REPORT_FILE, html)
    return "\n".join(assessment.findings())


def _with_prompts_held_out(validation: CrossValidation) -> CrossValidation | None:
    """For a pool whose folds are all tested, if its other prompts always leave enough to train on."""
    plan = validation.plan
    if not plan.corpus.pooled or validation.test_folds:
        return None
    folds = make_prompt_folds(plan.essays)
    for corpus in plan.corpora.values():
        sizes = Counter(folds[essay.id] for essay in corpus.essays if essay.id in folds)
        if sizes.total() - max(sizes.values()) < _FEWEST_ESSAYS:
            log.warning("Nearly all the essays are of one prompt, so the model is not evaluated on new prompts.")
            return None
    return CrossValidation(plan, folds, own_folds=False)


def _evaluations(
    plan: TrainingPlan, systems: pd.DataFrame, details: Mapping[str, EssayDetails]
) -> dict[str, Evaluation]:
    """By target."""
    evaluations: dict[str, Evaluation] = {}
    for name, corpus in plan.corpora.items():
        own = systems[systems["target"] == name]
        own, corpus = own.assign(essay_set=POOL) if corpus.pooled else own, corpus.as_trained()
        if scales := {id: corpus.prompts[id].scale for id in corpus.targets if (own["essay_set"] == id).any()}:
            evaluations[name] = Evaluation(plan.kind.name, own, scales, details[name])
    return evaluations


def _predictions(plan: TrainingPlan, systems: pd.DataFrame) -> pd.DataFrame:
    """A row for each tested essay, in the file's order, with the columns that `score` would give it."""
    rows, values = systems[systems["system"] == plan.kind.name].set_index("essay_id"), ["gold", *SCORE_COLUMNS]
    essays = rows[~rows.index.duplicated()]
    essays = essays.loc[[essay.id for essay in plan.essays if essay.id in essays.index]]
    targets = {name: rows.loc[rows["target"] == name, values] for name in plan.corpora}
    table = essays[["essay_set", "fold"]].join(next(iter(targets.values()))).assign(flags=essays["flags"])
    for name, own in targets.items() if len(targets) > 1 else ():
        table = table.join(own.add_suffix(f"_{name}"))
    return table.reset_index()


def read_report(path: Path) -> str:
    """The HTML of a report that `evaluate` wrote."""
    html = read_text(path, _MAX_REPORT_BYTES)
    if "<title>Evaluation of" not in html:
        raise file_error(path, f"this is not an evaluation. Choose the {REPORT_FILE} in an evaluation's folder.")
    return html


def _load_details(files: CorpusFiles, options: EvaluationOptions, plan: TrainingPlan) -> dict[str, EssayDetails]:
    """By target. Raters that the user names go with the target whose gold scores follow theirs most closely."""
    if files.essays.is_dir():
        require(
            not (options.raters or options.subgroups), "A study has no raters or subgroups. Give a table of essays."
        )
        return dict.fromkeys(plan.corpora, EssayDetails())
    details = read_details(files.essays, files.columns, list(plan.corpora), options.raters, options.subgroups)
    if not options.raters or len(details) == 1:
        return details

    def likeness(target: str) -> float:
        gold = pd.Series({essay.id: essay.score for essay in plan.corpora[target].essays}, dtype=float)
        return float(np.nan_to_num(gold.corr(details[target].ratings.mean(axis="columns")), nan=-1))

    rated = max(details, key=likeness)
    log.info(
        "The scores of %s are taken to be for %s, which they follow most closely.", " and ".join(options.raters), rated
    )
    return {name: own if name == rated else EssayDetails(subgroups=own.subgroups) for name, own in details.items()}


def _method(files: CorpusFiles, options: EvaluationOptions, validation: CrossValidation) -> Iterator[str]:
    """What a reviewer needs to repeat the evaluation."""
    plan, count = validation.plan, len(validation.fold_numbers)
    source = f"from {options.folds.name}" if options.folds else "dealt within each prompt in order of score"
    yield f"Each essay was scored by a model that never saw it, its score or its gaze, in {count} folds {source}."
    if options.test_folds:
        yield f"Only fold {', '.join(map(str, options.test_folds))} was tested."
    if validation.with_dev:
        yield "Each run tests on one fold, keeps the fold before it as dev essays, and trains on the others."
    else:
        yield "Each run tests on one fold, with the very model that `gazelab train` makes of the others."
    yield (
        "Weights, cut points and intervals come from dev and out-of-fold predictions only. The cut points give those "
        "predictions the mean and spread of their gold scores. The length-only baseline is a parabola in the square "
        "root of the word count, with cut points fitted likewise."
    )
    inputs = {
        "Essays": files.essays,
        "Trait scores": files.traits,
        "Gaze": files.gaze,
        "Articles": files.articles,
        "Word vectors": files.embeddings or (Path("GloVe 6B") if files.download_embeddings else None),
    }
    encoder = plan.corpus.encoder
    named = {name: path.absolute().name for name, path in inputs.items() if path} | {
        "Target": files.columns.score,
        "Encoder": encoder and f"{Path(encoder.name).name}, checksum {encoder.checksum[:12]}",
        "Gaze readers": ", ".join(files.gaze_readers or ()),
        "Gaze features": ", ".join(files.gaze_features or ()),
        "Seed": str(options.seed),
        "Software": ", ".join(f"{name} {number}" for name, number in versions().items()),
    }
    yield " ".join(f"{name}: {value}." for name, value in named.items() if value)
    for target, corpus in plan.corpora.items():
        corpus = corpus.as_trained()
        for id in corpus.targets:
            is_guessed = id in corpus.inferred
            guessed = ", inferred from the scores (in each run, without the test fold's)" if is_guessed else ""
            yield f"{prompt_title(id, target)}: the scale runs from {corpus.prompts[id].scale}{guessed}."
