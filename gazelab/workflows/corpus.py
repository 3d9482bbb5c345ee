"""Gather what a scorer is trained on from the user's files."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazelab.domain.errors import file_error
from gazelab.domain.essay import Essay, Prompt
from gazelab.domain.features import GazeEssay
from gazelab.formats.dataset import read_dataset
from gazelab.formats.essays import infer_scale, of_prompts, read_essays, read_prompt_texts, read_scales
from gazelab.formats.vectors import read_vectors
from gazelab.scoring.splits import Corpus
from gazelab.scoring.tokens import tokenize
from gazelab.store.study import open_study
from gazelab.workflows.dataset import study_dataset

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CorpusFiles:
    essays: Path  # an essay file or a study
    prompts: Sequence[str] | None = None  # those to be scored; all of them by default
    gaze: Path | None = None  # a dataset file or a study
    articles: Path | None = None
    embeddings: Path | None = None
    scales: Path | None = None


def load_essays(path: Path) -> list[Essay]:
    """The essays of an essay file, or all those of a study."""
    if not path.is_dir():
        return read_essays(path)
    study = open_study(path)
    return [*study.essays, *study.pool]


def load_corpus(files: CorpusFiles) -> Corpus:
    """The corpus holds the essays of the chosen prompts, and the gaze essays of any prompt."""
    prompts: dict[str, Prompt] = {}
    for path in (files.gaze, files.essays):
        if path and path.is_dir():
            prompts |= open_study(path).prompts
    scales = read_scales(files.scales) if files.scales else {}
    everything = load_essays(files.essays) if files.essays.is_dir() else read_essays(files.essays, scales=scales)
    essays = _scored(of_prompts(everything, files.prompts, files.essays), files.essays)
    targets = tuple(dict.fromkeys(essay.prompt_id for essay in essays))
    gaze = _load_gaze(files.gaze, essays, targets) if files.gaze else []
    articles = read_prompt_texts(files.articles) if files.articles else {}
    known = [*everything, *(row.essay for row in gaze)]
    for id in dict.fromkeys([*targets, *(row.essay.prompt_id for row in gaze)]):
        scale = scales.get(id) or (prompts[id].scale if id in prompts else infer_scale(known, id, files.essays))
        prompt = prompts.get(id, Prompt(id, scale))
        prompts[id] = replace(prompt, scale=scale, article=articles.get(id, prompt.article))
    vectors = None
    if files.embeddings:
        # This only spares memory: a network's vocabulary comes from its training essays alone.
        texts = [*(e.text for e in essays), *(row.essay.displayed_text for row in gaze), *articles.values()]
        vectors = read_vectors(files.embeddings, {token for text in texts for token in tokenize(text)})
    return Corpus(prompts, targets, tuple(essays), tuple(gaze), vectors)


def _scored(essays: list[Essay], path: Path) -> list[Essay]:
    unscored = [essay.id for essay in essays if essay.score is None]
    if len(unscored) == len(essays):
        raise file_error(path, "no essay has a score. Training needs a column such as domain1_score or score.")
    if unscored:
        log.warning("%s: %d essays have no score and are left out, such as %s.", path, len(unscored), unscored[0])
    return [essay for essay in essays if essay.score is not None]


def _load_gaze(path: Path, essays: list[Essay], targets: Sequence[str]) -> list[GazeEssay]:
    """The gaze rows that may be used: one of a prompt being trained must be among its essays."""
    rows = study_dataset(open_study(path)) if path.is_dir() else read_dataset(path)
    ids = {essay.id for essay in essays}
    usable = [row for row in rows if row.essay.prompt_id not in targets or row.essay.id in ids]
    if len(usable) < len(rows):
        log.warning(
            "%s: %d essays are not among the training essays, so their gaze is not used.",
            path,
            len(rows) - len(usable),
        )
    return usable
