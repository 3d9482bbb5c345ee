"""Gather what a scorer is trained on from the user's files."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from gazelab.domain.columns import NO_COLUMN, ColumnMapping
from gazelab.domain.errors import GazelabError, counted, file_error, listing, require
from gazelab.domain.essay import Essay, Prompt, Scale
from gazelab.domain.features import FEATURES, GazeEssay, WordVectors, feature_named
from gazelab.domain.progress import Progress, silent
from gazelab.domain.scorers import POOL, prompt_title
from gazelab.formats.dataset import read_dataset
from gazelab.formats.essays import of_prompts, read_essays, read_prompt_texts, scale_of
from gazelab.formats.vector_download import download_glove
from gazelab.formats.vectors import read_vectors
from gazelab.results.dataset import study_dataset
from gazelab.scoring.pooling import has_small_prompts, scale_conflict, scale_doubt, suits_pooling
from gazelab.scoring.splits import MIN_ESSAYS, Corpus
from gazelab.scoring.tokens import tokenize
from gazelab.store.study import open_study
from gazelab.workflows.train.corpus_files import CorpusFiles
from gazelab.workflows.train.stray_scores import strays, with_scores
from gazelab.workflows.train.targets import TargetScores, read_targets

log = logging.getLogger(__name__)


def load_essays(path: Path, columns: ColumnMapping | None = None) -> list[Essay]:
    """The essays of an essay file, or all those of a study."""
    if not path.is_dir():
        return read_essays(path, columns)
    study = open_study(path)
    return list(study.all_essays)


def load_unscored(path: Path, columns: ColumnMapping | None = None) -> list[Essay]:
    """As `load_essays`, for a job that needs no gold scores, and so never asks which column holds them."""
    return load_essays(path, replace(columns or ColumnMapping(), score=NO_COLUMN))


def load_corpus(files: CorpusFiles) -> Corpus:
    """For an experiment: one target, with each prompt on its own."""
    return next(iter(load_corpora(replace(files, pool_prompts=False)).values()))


def load_corpora(
    files: CorpusFiles, sources: bool = False, fewest: int = MIN_ESSAYS, progress: Progress = silent
) -> dict[str, Corpus]:
    """For each target, by name: the scored essays of the chosen prompts, and the gaze essays of any prompt.

    With `sources`, the scored essays of the file's other prompts come too, to learn from. Of several targets, one is
    not learned for a prompt that has it for under `fewest` essays.
    """
    require(
        not (files.embeddings and files.download_embeddings), "Give --embeddings or --download-embeddings, not both."
    )
    targets = read_targets(files)
    chosen = [_scored(target, files, is_only=len(targets) == 1) for target in targets]
    pooled = _is_pooled(files.pool_prompts, targets, chosen)
    if len(targets) > 1 and not pooled:
        every_prompt = list(_by_prompt([essay for essays in chosen for essay in essays]))
        chosen = [_learnable(target, own, every_prompt, fewest) for target, own in zip(targets, chosen, strict=True)]
    gaze, prompts = _read_gaze(files), _described_prompts(files)
    corpora = {}
    for target, essays in zip(targets, chosen, strict=True):
        ids = tuple(_by_prompt(essays))
        usable = _gaze_essays(gaze, target, ids, files.gaze)
        if sources:
            essays = [*essays, *_sources(target.essays, ids, files.essays)]
        corpus = Corpus(prompts, ids, tuple(essays), tuple(usable), pooled=pooled, remark=target.remark)
        corpora[target.name] = _with_scales(corpus, target, files)
    vectors = _read_vectors(files, list(corpora.values()), progress)
    return {name: replace(corpus, vectors=vectors) for name, corpus in corpora.items()}


def _by_prompt(essays: Sequence[Essay]) -> dict[str, list[Essay]]:
    grouped: dict[str, list[Essay]] = {}
    for essay in essays:
        grouped.setdefault(essay.prompt_id, []).append(essay)
    return grouped


def _scored(target: TargetScores, files: CorpusFiles, is_only: bool) -> list[Essay]:
    """Those of the chosen prompts. One target among several may be missing from whole prompts."""
    essays, path = of_prompts(target.essays, files.prompts, files.essays), target.path
    scored = [essay for essay in essays if essay.score is not None]
    score = "score" if is_only else f"{target.name} score"
    if not scored:
        raise file_error(path, f"no chosen essay has a {score}. Name the column of scores with --target.")
    marked = _by_prompt(scored)
    if is_only and (unmarked := [id for id in files.prompts or () if id not in marked]):
        raise file_error(path, f"no essay of prompt {', '.join(unmarked)} has a score.")
    if unscored := [e.id for e in essays if e.score is None and (is_only or e.prompt_id in marked)]:
        have = f"{counted(len(unscored), 'essay')} {'has' if len(unscored) == 1 else 'have'}"
        fate = "Those are left out." if is_only else "Their other scores are still learned."
        log.warning("%s: %s no %s, such as %s. %s", path, have, score, unscored[0], fate)
    return scored


def _is_pooled(asked: bool | None, targets: Sequence[TargetScores], chosen: Sequence[Sequence[Essay]]) -> bool:
    if asked is False:
        return False
    conflicts = [scale_conflict(_by_prompt(own), t.scales) for t, own in zip(targets, chosen, strict=True)]
    if asked and any(conflicts):
        raise GazelabError(
            f"Prompts can be pooled only if they share a scale, and {next(filter(None, conflicts))}. "
            "Choose some with --prompts or, if they do share one, give it with --scales."
        )
    if asked:
        return True
    essays = _by_prompt(chosen[0])
    if not has_small_prompts(essays):
        return False
    if any(conflicts) or not suits_pooling(essays, targets[0].scales):
        named = [f"for {t.name}, {own}" if t.name else own for t, own in zip(targets, conflicts, strict=True) if own]
        _say_why_apart(named[0] if named else scale_doubt(essays, targets[0].scales))
        return False
    sizes = [len(own) for own in essays.values()]
    log.info(
        "The %d prompts share a scale, and are too small alone, with %d to %d marked essays. So they are pooled into "
        "one scorer; --no-pool-prompts keeps them apart.",
        *(len(sizes), min(sizes), max(sizes)),
    )
    return True


def _say_why_apart(conflict: str) -> None:
    if conflict:
        log.info("The prompts have few essays, but each is learned alone, since %s.", conflict)
    else:
        log.info("Each prompt is learned alone. If they share a scale and a rubric, --pool-prompts may score better.")


def _learnable(target: TargetScores, essays: Sequence[Essay], prompt_ids: Sequence[str], fewest: int) -> list[Essay]:
    grouped = _by_prompt(essays)
    poor = [id for id in prompt_ids if len(own := grouped.get(id, [])) < fewest or len({e.score for e in own}) < 2]
    kept = [essay for essay in essays if essay.prompt_id not in poor]
    cause = f"under {fewest} essays have a score for {target.name}, or all have the same"
    if not kept:
        raise file_error(target.path, f"in every prompt, {cause}. Leave it out of --target.")
    if poor:
        log.warning("%s is not learned for prompt %s: %s.", target.name, listing(poor), cause)
    return kept


def _sources(everything: Sequence[Essay], targets: Sequence[str], path: Path) -> list[Essay]:
    others = [essay for essay in everything if essay.prompt_id not in targets and essay.score is not None]
    scores: dict[str, set[float | None]] = {}
    for essay in others:
        scores.setdefault(essay.prompt_id, set()).add(essay.score)
    if flat := [id for id, own in scores.items() if len(own) < 2]:
        log.warning("%s: nothing is learned from prompt %s, whose scores are all alike.", path, ", ".join(flat))
    return [essay for essay in others if essay.prompt_id not in flat]


def _described_prompts(files: CorpusFiles) -> dict[str, Prompt]:
    """Those that a study holds. Their scale is that of the study's own overall score."""
    studies = [open_study(path) for path in (files.gaze, files.essays) if path and path.is_dir()]
    return {id: prompt for study in studies for id, prompt in study.prompts.items()}


def _with_scales(corpus: Corpus, target: TargetScores, files: CorpusFiles) -> Corpus:
    """With a Prompt for each of its essays: its texts, and this target's scale, declared or else guessed."""
    borrowed = [row.essay for row in corpus.gaze if row.essay.prompt_id not in corpus.targets]
    known, ids = _by_prompt([*target.essays, *borrowed]), list(_by_prompt([*corpus.essays, *borrowed]))
    scales = dict(target.scales)
    for id in ids if target.is_usual else ():
        stored = corpus.prompts.get(id)
        if stored and id not in scales and not any(essay.scores_off(stored.scale) for essay in known[id]):
            log.info("Prompt %s: scale taken from %s as %s.", id, files.gaze, stored.scale)
            scales[id] = stored.scale
    inferred = [id for id in ids if id not in scales]
    if corpus.pooled:
        if shared := next((scales[id] for id in corpus.targets if id in scales), None):
            inferred = [id for id in inferred if id not in corpus.targets]
        else:
            shared = _inferred_scale([essay for id in corpus.targets for essay in known[id]], POOL, target)
        scales |= dict.fromkeys(corpus.targets, shared)
    articles = read_prompt_texts(files.articles) if files.articles else {}
    questions = read_prompt_texts(files.questions) if files.questions else {}
    prompts = {}
    for id in ids:
        scale = scales.get(id) or _inferred_scale(known[id], id, target)
        stored = corpus.prompts.get(id, Prompt(id, scale))
        prompts[id] = Prompt(id, scale, questions.get(id, stored.question), article=articles.get(id, stored.article))
    return replace(corpus, prompts=prompts, inferred=tuple(inferred))


def _inferred_scale(essays: Sequence[Essay], prompt_id: str, target: TargetScores) -> Scale:
    """Said aloud, because it is a guess."""
    scale = scale_of([essay.score for essay in essays if essay.score is not None], prompt_id, target.path)
    scale = replace(scale, marks=max(essay.marks for essay in essays))
    title = prompt_title(prompt_id, target.name)
    log.info("%s: scale inferred from the scores as %s.", title, scale)
    if odd := strays(essays):
        advice = "Correct that if it is a mistake: it would spoil every score."
        log.warning("%s: %s: %s, far from all the other scores. %s", target.path, title, with_scores(odd), advice)
    return scale


def _read_vectors(files: CorpusFiles, corpora: Sequence[Corpus], progress: Progress) -> WordVectors | None:
    """Only those of the essays' words. This just spares memory: a vocabulary comes from training essays alone."""
    path = download_glove(progress) if files.download_embeddings else files.embeddings
    if path is None:
        return None
    texts: set[str] = set()
    for corpus in corpora:
        texts |= {essay.text for essay in corpus.essays if essay.prompt_id in corpus.targets}
        texts |= {row.essay.displayed_text for row in corpus.gaze}
        texts |= {prompt.article for prompt in corpus.prompts.values()}
    return read_vectors(path, {token for text in texts for token in tokenize(text)})


def _read_gaze(files: CorpusFiles) -> list[GazeEssay]:
    """Of the chosen readers and features."""
    path = files.gaze
    if path is None:
        require(not (files.gaze_readers or files.gaze_features), "To choose readers or features, give --gaze too.")
        require(not files.surprisal, "Surprisal helps to predict gaze, so give --gaze too.")
        return []
    if files.gaze_readers and not path.is_dir():
        raise file_error(path, "a dataset is already averaged over readers. To choose some, give the study as --gaze.")
    rows = study_dataset(open_study(path), files.gaze_readers) if path.is_dir() else read_dataset(path)
    if not files.gaze_features:
        return rows
    chosen = [feature_named(key) for key in files.gaze_features]
    kept = np.array([feature in chosen for feature in FEATURES])
    return [replace(row, bins=np.where(kept, row.bins, np.nan)) for row in rows]


def _gaze_essays(
    rows: Sequence[GazeEssay], target: TargetScores, prompt_ids: Sequence[str], path: Path | None
) -> list[GazeEssay]:
    """The gaze rows that may be used: one of a prompt being trained must be among its scored essays."""
    scores = {(essay.prompt_id, essay.id): essay.score for essay in target.essays if essay.score is not None}
    usable = []
    for row in rows:
        score = scores.get((row.essay.prompt_id, row.essay.id))
        if score is not None:
            usable.append(row if target.is_usual else replace(row, essay=replace(row.essay, score=score)))
        elif row.essay.prompt_id not in prompt_ids and target.is_usual:  # its own score is not a trait's
            usable.append(row)
    if unused := len(rows) - len(usable):
        purpose = f" for {target.name}" if target.name else ""
        log.warning(
            "%s: %d essays are not among the training essays, so their gaze is not used%s.", path, unused, purpose
        )
    return usable
