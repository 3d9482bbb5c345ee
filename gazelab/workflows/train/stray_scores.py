"""Scores that are so unlike the others that they are probably typing mistakes, such as 35 for 3.5."""

from collections.abc import Sequence

import numpy as np

from gazelab.domain.errors import listing
from gazelab.domain.essay import Essay
from gazelab.scoring.scorer import gold_scores

_FEWEST_ESSAYS, _FEWEST_DIFFERENT = 8, 3  # with less, nothing is known of what is usual
_RARE_SHARE = 0.05


def most_strays(essays: Sequence[Essay]) -> int:
    return max(1, int(_RARE_SHARE * len(essays))) if len(essays) >= _FEWEST_ESSAYS else 0


def strays(essays: Sequence[Essay]) -> list[Essay]:
    """The few whose scores lie further from all the usual ones than those lie from each other."""
    scored = [essay for essay in essays if essay.score is not None]
    scores = gold_scores(scored)
    by_oddness = np.argsort(-np.abs(scores - np.median(scores))) if scored else np.arange(0)
    for count in range(most_strays(scored), 0, -1):
        odd, usual = scores[by_oddness[:count]], scores[by_oddness[count:]]
        gaps = np.maximum(odd - usual.max(), usual.min() - odd)
        if gaps.min() > np.ptp(usual) and len(set(usual)) >= _FEWEST_DIFFERENT:
            return [scored[row] for row in sorted(by_oddness[:count].tolist())]
    return []


def with_scores(essays: Sequence[Essay]) -> str:
    return listing([f"essay {essay.id} has {essay.score:g}" for essay in essays], 3)
