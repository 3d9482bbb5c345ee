"""Predictions for essays whose scores the scorer did not see: what cut points, weights and intervals are fitted on."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from gazelab.domain.essay import Essay
from gazelab.domain.progress import Progress, Step, silent
from gazelab.scoring.scorer import CrossValidating, Scorer, TrainingData
from gazelab.scoring.splits import make_folds


def fit_and_hold_out(scorer: Scorer, data: TrainingData, seed: int, progress: Progress) -> pd.Series:
    """Fit the scorer, and give by essay id its predictions for the target prompts' dev essays.

    Training essays are predicted too, out of fold, if the scorer can do so cheaply or their prompt has no dev essays.
    """
    without_dev = tuple(id for id in data.targets if not data.dev_of(id))
    raw: dict[str, float] = {}
    if without_dev and not isinstance(scorer, CrossValidating):
        raw = _refitted(scorer, replace(data, targets=without_dev), seed, progress)
    scorer.fit(data, seed, progress)
    if isinstance(scorer, CrossValidating):
        for id in data.targets:
            raw |= zip((essay.id for essay in data.train_of(id)), scorer.out_of_fold(id), strict=True)
    raw |= predictions(scorer, [essay for essay in data.dev if essay.prompt_id in data.targets])
    return pd.Series(raw, dtype=float)


def predictions(scorer: Scorer, essays: Sequence[Essay]) -> dict[str, float]:
    """The unrounded score of each essay id."""
    raw: dict[str, float] = {}
    for id in dict.fromkeys(essay.prompt_id for essay in essays):
        own = [essay for essay in essays if essay.prompt_id == id]
        raw |= zip((essay.id for essay in own), scorer.predict(id, [essay.text for essay in own]), strict=True)
    return raw


def _refitted(unfitted: Scorer, data: TrainingData, seed: int, progress: Progress) -> dict[str, float]:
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
        raw |= predictions(scorer, [essay for essay in data.train if folds.get(essay.id) == number])
    return raw
