"""What a ranker rewards, and what moved one essay's score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.scoring.ranker.ranker import Ranker


@dataclass(frozen=True, eq=False)
class Explanation:
    """`start` and the effects add up to `end`."""

    in_points: bool  # False for a prompt with no marked essay, where they are in the ranker's own unit
    start: float  # what the prompt's average training essay gets
    end: float
    effects: pd.DataFrame  # group, feature, effect; the largest first, and last all the rest together


def strongest(ranker: Ranker, weights: NDArray[np.float64], count: int) -> pd.DataFrame:
    """Columns `group`, `feature` and `weight`: the highest n-grams, as in the paper's Table 5, then the measures
    that weigh most either way."""
    split = len(ranker.features.ngrams)
    columns = [*_highest(weights[:split], count), *(split + _highest(np.abs(weights[split:]), count))]
    rows = [(*ranker.features.name(column), float(weights[column])) for column in columns]
    return pd.DataFrame(rows, columns=["group", "feature", "weight"]).astype({"group": str})


def explain(ranker: Ranker, prompt_id: str, text: str, count: int) -> Explanation:
    """Each measure counts by how far it is from the average essay's, and each n-gram by being there."""
    split, weights = len(ranker.features.ngrams), ranker.weights(prompt_id)
    values = ranker.features.transform([text]).toarray()[0].astype(float)
    start, end, slope = 0.0, float(values @ weights), 1.0
    known = prompt_id in ranker.prompt_ids
    if known:
        task = ranker.task(prompt_id)
        values[split:] -= task.mean_measures
        start, end = task.score_map(np.array([task.mean_standing, end])).tolist()
        slope = task.score_map.slope
    effects = slope * values * weights
    rows = [(*ranker.features.name(column), effects[column]) for column in _highest(np.abs(effects), count)]
    rows.append(("", "everything else", end - start - sum(effect for *_, effect in rows)))
    table = pd.DataFrame(rows, columns=["group", "feature", "effect"]).astype({"group": str})
    return Explanation(known, start, end, table)


def _highest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    order = np.argsort(-values, kind="stable")[:count]
    return order[values[order] > 0]
