"""Train one ranker on the essays of one or more prompts."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gazelab.domain.progress import Progress, Step, silent
from gazelab.scoring.ranker.features import FeatureSpace
from gazelab.scoring.ranker.ranker import Ranker, Task
from gazelab.scoring.ranker.score_map import ScoreMap, on_common_scale
from gazelab.scoring.ranker.settings import RankerSettings
from gazelab.scoring.ranker.tap import Pairs, Tap, sample_pairs
from gazelab.scoring.scorer import TrainingData, gold_scores
from gazelab.scoring.splits import make_folds


@dataclass(frozen=True, eq=False)
class Examples:
    """The training essays as the learner sees them, a row each."""

    prompt_ids: tuple[str, ...]
    tasks: NDArray[np.intp]  # an index into `prompt_ids`
    scores: NDArray[np.float64]  # on the prompt's own scale if constrained, else on the common one
    pairs: Pairs

    @classmethod
    def of(cls, data: TrainingData, settings: RankerSettings, seed: int) -> "Examples":
        ids = tuple(dict.fromkeys(essay.prompt_id for essay in data.train))
        tasks = np.array([ids.index(essay.prompt_id) for essay in data.train])
        scores = gold_scores(data.train)
        total = settings.pairs_per_essay * len(tasks)
        if settings.constrained:
            least = round(total * min(settings.least_share, 1 / len(ids)))
            sizes = zip(ids, np.bincount(tasks), strict=True)
            counts = [max(settings.pairs_per_essay * size, least * (id in data.targets)) for id, size in sizes]
            pools = tasks
        else:
            scales = (data.prompts[essay.prompt_id].scale for essay in data.train)
            scores = np.array([on_common_scale(score, scale) for score, scale in zip(scores, scales, strict=True)])
            pools, counts = np.zeros_like(tasks), [total]
        return cls(ids, tasks, scores, sample_pairs(scores, pools, counts, seed))


def encode(
    data: TrainingData, settings: RankerSettings, progress: Progress = silent
) -> tuple[FeatureSpace, sparse.csr_array]:
    _, prompts = np.unique([essay.prompt_id for essay in data.train], return_inverse=True)
    return FeatureSpace.fit([essay.text for essay in data.train], prompts, data.gaze, settings, progress)


def train_ranker(
    data: TrainingData,
    settings: RankerSettings,
    seed: int,
    progress: Progress = silent,
    encoded: tuple[FeatureSpace, sparse.csr_array] | None = None,
) -> tuple[Ranker, NDArray[np.float64]]:
    """The ranker, and its score for each training essay: held out for the targets', if the settings have folds.

    Rankers that differ only in how they learn can share `encoded`, the result of `encode`.
    """
    examples = Examples.of(data, settings, seed)
    features, rows = encoded or encode(data, settings, progress)
    tap = Tap(rows, examples.tasks if settings.multi_task else None, settings)
    passes, total = itertools.count(), settings.passes * (1 + settings.held_out_folds)

    def each_pass() -> None:
        progress(Step("Learning to rank", next(passes), total))

    weights = tap.learn(examples.pairs, each_pass)
    standing = weights.standing.astype(float)
    if settings.held_out_folds:
        folds = make_folds([e for e in data.train if e.prompt_id in data.targets], seed, settings.held_out_folds)
        fold_of = np.array([folds.get(essay.id, -1) for essay in data.train])
        standing = _held_out(tap, examples, standing, fold_of, each_pass)

    fit_map = ScoreMap.stretched if settings.held_out_folds else ScoreMap.regression
    measures = rows[:, len(features.ngrams) :].toarray()
    tasks, predicted = [], np.empty(len(standing))
    for index, id in enumerate(examples.prompt_ids):
        own = examples.tasks == index
        if settings.constrained:
            score_map = fit_map(standing[own], examples.scores[own])
        else:
            score_map = fit_map(standing, examples.scores).from_common_scale(data.prompts[id].scale)
        tasks.append(Task(id, score_map, float(weights.standing[own].mean()), tuple(measures[own].mean(0).tolist())))
        predicted[own] = score_map(standing[own])
    own_weights = weights.own if settings.multi_task else sparse.csr_array((len(tasks), rows.shape[1]), dtype="f4")
    return Ranker(features, tuple(tasks), weights.shared, own_weights), predicted


def _held_out(
    tap: Tap, examples: Examples, standing: NDArray[np.float64], folds: NDArray[np.intp], each_pass: Callable[[], None]
) -> NDArray[np.float64]:
    """Each essay's standing under weights learned without its pairs. Essays of fold -1 keep theirs.

    Training pushes its own essays apart, so their standings spread further than those of new essays will.
    """
    held_out, sizes = standing.copy(), np.bincount(examples.tasks)
    for fold in range(folds.max() + 1):
        left_out = folds == fold
        without = tap.learn(examples.pairs.without(left_out), each_pass).standing
        # Pairs say nothing of where a prompt's standings lie, so each fold is moved to where the whole model has them.
        shift = np.bincount(examples.tasks, standing - without) / sizes
        held_out[left_out] = (without + shift[examples.tasks])[left_out]
    return held_out
