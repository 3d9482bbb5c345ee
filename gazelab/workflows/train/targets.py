"""Find the scores that are to be learned: in a table of essays, in a table of traits, or in a study."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gazelab.domain.columns import NO_COLUMN, Column
from gazelab.domain.errors import file_error, listing, require
from gazelab.domain.essay import Essay, Scale
from gazelab.domain.gold import gold_column, gold_score
from gazelab.domain.rubric import OVERALL
from gazelab.domain.sources import tracker_kind
from gazelab.domain.study import Study
from gazelab.formats.essay_columns import headers_for, own_header, settled_columns
from gazelab.formats.essays import essay_tables, essays_of, read_essays, read_scales
from gazelab.formats.traits import read_traits
from gazelab.results.ratings import ratings
from gazelab.results.sessions import recorded_sessions
from gazelab.store.study import open_study
from gazelab.workflows.train.corpus_files import CorpusFiles
from gazelab.workflows.train.stray_scores import most_strays, strays, with_scores

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TargetScores:
    name: str  # as its table or rubric spells it; empty for the essays' usual score
    essays: Sequence[Essay]  # all of them, with this score or with none
    path: Path  # where the scores are
    scales: Mapping[str, Scale]  # of the prompts whose scale is declared
    is_usual: bool = False  # the score that gaze datasets and studies hold too, as opposed to a trait
    remark: str = ""  # what a model that learns it must say


def read_targets(files: CorpusFiles) -> list[TargetScores]:
    """`files.scales` is for the first target, and for any other whose scores fit it."""
    scales = read_scales(files.scales) if files.scales else {}
    require(bool(files.columns.score or not files.traits), "Name the column of --traits to learn, with --target.")
    first, *others = _of_study(files) if files.essays.is_dir() else _of_table(files, scales)
    for essay in first.essays:
        if essay.scores_off(scales.get(essay.prompt_id)):
            cause = f"essay {essay.id} scores {essay.score:g}, but prompt {essay.prompt_id} runs from "
            raise file_error(first.path, f"{cause}{scales[essay.prompt_id]} in {files.scales}.")
    names = [target.name for target in (first, *others)]
    require(len(set(names)) == len(names), f"A target is named twice in {files.columns.score}.")
    others = [replace(own, scales={**_fitting(scales, own), **own.scales}) for own in others]
    return [replace(first, scales={**first.scales, **scales}), *others]


def _fitting(scales: Mapping[str, Scale], target: TargetScores) -> dict[str, Scale]:
    """The prompts whose scale holds their scores, which cover half of it and have its step.

    Prompts with the same scale are judged together, since a small one covers little.
    """
    fitting: dict[str, Scale] = {}
    for scale in dict.fromkeys(scales.values()):
        own = [essay for essay in target.essays if scales.get(essay.prompt_id) == scale and essay.score is not None]
        off = [essay for essay in own if essay.scores_off(scale)]
        if len(off) > most_strays(own) or not _covers([e for e in own if not e.scores_off(scale)], scale):
            continue
        cause = f"{target.name} seems to run from {scale}, but {with_scores(off)}."
        if off and strays(own):
            raise file_error(target.path, f"{cause} Correct that, or leave it blank.")
        if off:
            log.warning("%s: %s If that is no mistake, it has a scale of its own.", target.path, cause)
        else:
            fitting |= {id: scale for id in scales if scales[id] == scale}
    return fitting


def _covers(essays: Sequence[Essay], scale: Scale) -> bool:
    scores = [essay.score for essay in essays if essay.score is not None]
    if len(set(scores)) < 2:
        return False
    guess = Scale.infer(scores)
    return guess.step == scale.step and 2 * guess.span >= scale.span


def _names(text: str, known: Sequence[str]) -> list[str]:
    """Commas part the names, unless a column is called just that."""
    names = [text] if text in known else [name.strip() for name in text.split(",") if name.strip()]
    require(bool(names), "Name the scores to learn, as in --target Overall,Syntax.")
    return names


def _of_table(files: CorpusFiles, scales: Mapping[str, Scale]) -> list[TargetScores]:
    path, named = files.essays, files.columns.score or ""
    if not files.traits and "," not in named:
        essays = [replace(essay, fields={}) for essay in read_essays(path, files.columns, scales)]
        return [TargetScores(named, essays, path, {}, is_usual=not named)]
    table = next(essay_tables(path, replace(files.columns, score=NO_COLUMN)))
    columns = settled_columns(table, files.columns, ("id", "prompt", "text"))
    names, targets = _names(named, list(table.cells)), []
    for name in names:
        if files.traits and (len(names) == 1 or not headers_for(table.cells, Column(name))):
            targets.append(_of_traits(files.traits, name, essays_of(table, columns)))
        else:
            header = own_header(table, name)
            essays = essays_of(table, replace(columns, score=header), None if targets else scales)
            targets.append(TargetScores(header, essays, path, {}))
    return targets


def _of_traits(path: Path, name: str, essays: Sequence[Essay]) -> TargetScores:
    scores = read_traits(path, name)
    return TargetScores(name, [replace(essay, score=scores.get(essay.id), fields={}) for essay in essays], path, {})


def _of_study(files: CorpusFiles) -> list[TargetScores]:
    """With no target named, a study that has no overall scores gives all of its criteria."""
    study = open_study(files.essays)
    criteria = list(dict.fromkeys(own.name for prompt in study.prompts.values() for own in prompt.criteria))
    if files.columns.score:
        names = _names(files.columns.score, criteria)
    elif criteria and all(essay.score is None for essay in study.all_essays):
        log.info("The study has no overall scores, so its criteria are learned: %s.", ", ".join(criteria))
        names = criteria
    else:
        return [_overall(study, "")]
    spelling = {name.casefold(): name for name in (OVERALL, *criteria)}
    targets = []
    for name in names:
        name = spelling.get(name.casefold(), name)
        if files.traits and (len(names) == 1 or name not in spelling.values()):
            targets.append(_of_traits(files.traits, name, study.all_essays))
        else:
            target = _overall(study, name) if name == OVERALL else _criterion(study, name, criteria)
            is_marked = any(essay.score is not None for essay in target.essays)
            targets.append(target if is_marked else _by_readers(study, target))
    return targets


def _overall(study: Study, name: str) -> TargetScores:
    scales = {id: prompt.scale for id, prompt in study.prompts.items()}
    return TargetScores(name, [replace(e, fields={}) for e in study.all_essays], study.folder, scales, is_usual=True)


def _criterion(study: Study, name: str, criteria: Sequence[str]) -> TargetScores:
    """One of the rubric's criteria, or any other column that came with the essays."""
    if name not in criteria and not any(gold_column(essay.fields, name) for essay in study.all_essays):
        cause = f"it has no scores called {name}. It has {listing([OVERALL, *criteria], 20)}."
        raise file_error(study.folder, f"{cause} A table of other scores can be given as --traits.")
    scales = {id: own.scale for id, prompt in study.prompts.items() for own in prompt.criteria if own.name == name}
    essays = [replace(essay, score=gold_score(essay, name), fields={}) for essay in study.all_essays]
    for essay in essays:
        if essay.scores_off(scale := scales.get(essay.prompt_id)):
            raise file_error(study.folder, f"essay {essay.id} has {essay.score:g} for {name}, which runs from {scale}.")
    return TargetScores(name, essays, study.folder, scales)


def _by_readers(study: Study, target: TargetScores) -> TargetScores:
    """Where there are no gold scores: the mean of the readers' own, at the nearest point of the scale."""
    given = ratings(study, recorded_sessions(study))
    given = given[given["criterion"] == target.name]
    means = given.groupby("essay_id")["score"].mean()
    made_up = any(tracker_kind(source).runs_unattended for source in set(given["source"]))
    whose = "simulated readers" if made_up else "the readers"
    remark = f"{target.name} had no gold scores, so this model learned the mean of those that {whose} gave."
    essays = [
        replace(essay, score=float(target.scales[essay.prompt_id].nearest(means[essay.id])))
        if essay.id in means.index and essay.prompt_id in target.scales
        else essay
        for essay in target.essays
    ]
    return replace(target, essays=essays, is_usual=False, remark=remark)
