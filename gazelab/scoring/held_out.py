"""Predictions for essays whose scores the scorer did not see: what cut points, weights and intervals are fitted on."""

import copy
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.progress import Progress, Step, silent
from gazelab.scoring.scorer import CrossValidating, Scorer, TrainingData, gold_scores
from gazelab.scoring.splits import make_folds


@dataclass(frozen=True, eq=False)
class HeldOut:
    gold: NDArray[np.float64]
    raw: NDArray[np.float64]


def fit_and_hold_out(scorer: Scorer, data: TrainingData, seed: int, progress: Progress) -> dict[str, HeldOut]:
    """Fit the scorer. For each target prompt, predict its dev essays or, with none, its training essays out of fold."""
    without_dev = tuple(id for id in data.targets if not data.dev_of(id))
    if isinstance(scorer, CrossValidating) or not without_dev:
        scorer.fit(data, seed, progress)
        raw = {id: scorer.out_of_fold(id) for id in without_dev if isinstance(scorer, CrossValidating)}
    else:
        raw = _refitted(scorer, replace(data, targets=without_dev), seed, progress)
        scorer.fit(data, seed, progress)
    held_out = {}
    for id in data.targets:
        if dev := data.dev_of(id):
            held_out[id] = HeldOut(gold_scores(dev), scorer.predict(id, [essay.text for essay in dev]))
        else:
            held_out[id] = HeldOut(gold_scores(data.train_of(id)), raw[id])
    return held_out


def _refitted(unfitted: Scorer, data: TrainingData, seed: int, progress: Progress) -> dict[str, NDArray[np.float64]]:
    """Out-of-fold predictions, from a copy of the scorer trained for each fold."""
    folds = make_folds([essay for essay in data.train if essay.prompt_id in data.targets], seed)
    numbers = sorted(set(folds.values()))
    raw: dict[str, float] = {}
    for done, number in enumerate(numbers):
        progress(Step("Cross-validating", done, len(numbers)))
        scorer = copy.deepcopy(unfitted)
        train = tuple(essay for essay in data.train if folds.get(essay.id) != number)
        gaze = tuple(row for row in data.gaze if folds.get(row.essay.id) != number)
        scorer.fit(replace(data, train=train, gaze=gaze), seed, silent)
        for id in data.targets:
            if left_out := [essay for essay in data.train_of(id) if folds[essay.id] == number]:
                predicted = scorer.predict(id, [essay.text for essay in left_out])
                raw |= zip((essay.id for essay in left_out), predicted, strict=True)
    return {id: np.array([raw[essay.id] for essay in data.train_of(id)]) for id in data.targets}
