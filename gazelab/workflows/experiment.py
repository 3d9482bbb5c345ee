"""Run one of the papers' experiments, and save its tables and plots."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gazelab.domain.errors import file_error, require
from gazelab.domain.features import GazeEssay
from gazelab.domain.progress import Progress, silent
from gazelab.experiments.catalogue import experiment_named
from gazelab.experiments.findings import Findings
from gazelab.experiments.jobs import Executor, run_jobs
from gazelab.experiments.plots import write_plot
from gazelab.experiments.setup import Setup
from gazelab.formats.atomic import write_text
from gazelab.formats.essays import of_prompts, read_folds
from gazelab.formats.table_writer import write_table
from gazelab.store.study import open_study
from gazelab.workflows.corpus import load_corpus
from gazelab.workflows.dataset import study_dataset
from gazelab.workflows.experiment_data import ExperimentFiles


@dataclass(frozen=True)
class Choices:
    """A part of an experiment. Whatever is left empty is as the experiment has it."""

    prompts: Sequence[str] = ()
    folds: Sequence[int] = ()
    seeds: Sequence[int] = ()
    reader_subsets: Sequence[Sequence[str]] = ()


def run_experiment(
    name: str,
    files: ExperimentFiles,
    output: Path,
    *,
    choices: Choices | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Findings:
    """Finished runs are kept in `output/jobs`, where every later experiment finds them."""
    experiment, choices = experiment_named(name), choices or Choices()
    if output.exists() and not output.is_dir():
        raise file_error(output, "this is a file. Give a folder for the results.")
    corpus = load_corpus(files.corpus)
    of_prompts(corpus.essays, choices.prompts, files.corpus.essays)
    folds = folds_for(corpus, files.folds, 0)
    known = sorted(set(folds.values()))
    require(set(choices.folds) <= set(known), f"The folds are {', '.join(map(str, known))}.")
    setup = Setup(
        corpus,
        folds,
        partial(run_jobs, folder=output / "jobs", executor=executor, progress=progress),
        tuple(dict.fromkeys(choices.prompts)),
        tuple(dict.fromkeys(choices.folds)),
        tuple(dict.fromkeys(choices.seeds)),
        {", ".join(readers): _gaze_of(readers, files) for readers in choices.reader_subsets},
    )
    findings: Findings = pkgutil.resolve_name(f"gazelab.experiments.{experiment.function}")(setup)
    _save(findings, experiment.name, output)
    return findings


def _gaze_of(readers: Sequence[str], files: ExperimentFiles) -> tuple[GazeEssay, ...]:
    study = files.corpus.gaze
    if not (study and study.is_dir()):
        raise file_error(study or files.corpus.essays, "readers can be chosen only in a study's gaze.")
    return tuple(study_dataset(open_study(study), readers))


def _save(findings: Findings, name: str, output: Path) -> None:
    def path(part: str, suffix: str) -> Path:
        return output / ("-".join(filter(None, (name, part))) + suffix)

    for table in findings.tables:
        write_table(table.frame.round(6), path(table.name, ".csv"), missing="")
    for plot in findings.plots:
        for suffix in (".png", ".pdf"):
            write_plot(plot, path(plot.name, suffix))
    write_text(path("", ".txt"), f"{findings}\n")
